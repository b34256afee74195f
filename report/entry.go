package report

import "time"

// An entry is an attempt as a report stores it. Reports are returned by value,
// and most attempts need only a third of an Attempt's size.
type entry struct {
	offset, duration    time.Duration
	err                 error
	fallback, validator string
	whole               *Attempt // set instead, if the fields above cannot say it all
}

// unmeasured is the duration of an entry whose attempt is Unmeasured.
const unmeasured time.Duration = -1

// AddAttempt appends a copy of a to the report. It is for executors: set
// StartedAt first, and add to only one copy of a report.
func (r *Report) AddAttempt(a *Attempt) {
	e := &r.first
	if r.count > 0 {
		if r.rest == nil {
			r.rest = make([]entry, 0, 2)
		}
		r.rest = append(r.rest, entry{})
		e = &r.rest[len(r.rest)-1]
	}
	r.count++
	ordinary := a.Number == r.count && a.Status == statusOf(a.Err) && a.Class == ClassOf(a.Err) &&
		a.Validation.Valid == (a.Validation.Name != "") && a.Validation.Reason == "" &&
		a.Calls == nil && a.reply == nil && a.LimitWait == 0 && !a.Hedge && !a.LocalState
	if !ordinary {
		e.whole = new(*a)
		return
	}
	if a.StartedAt != r.StartedAt { // identity is enough here, and cheaper than Equal
		e.offset = a.StartedAt.Sub(r.StartedAt)
	}
	e.duration, e.err, e.fallback, e.validator = a.Duration, a.Err, a.Fallback, a.Validation.Name
	if a.Unmeasured {
		e.duration = unmeasured
	}
}

func (r *Report) attempt(i int) Attempt {
	e := &r.first
	if i > 0 {
		e = &r.rest[i-1]
	}
	if e.whole != nil {
		return *e.whole
	}
	return Attempt{
		Number: i + 1, Status: statusOf(e.err), Class: ClassOf(e.err), Err: e.err, Fallback: e.fallback,
		StartedAt: r.StartedAt.Add(e.offset), Duration: max(e.duration, 0), Unmeasured: e.duration == unmeasured,
		Validation: Verdict{Name: e.validator, Valid: e.validator != ""},
	}
}

func statusOf(err error) Status {
	if err != nil {
		return Failed
	}
	return Succeeded
}
