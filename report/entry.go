package report

import "time"

// An entry is an attempt as a report stores it. Most need only a third of an
// Attempt's size.
type entry struct {
	success
	offset   time.Duration
	err      error
	fallback string
	whole    *Attempt // set instead, if the fields above cannot say it all
}

// A success is all that there is to say of a first attempt that went well.
type success struct {
	duration  time.Duration
	validator string
}

// unmeasured is the duration of an entry whose attempt is Unmeasured.
const unmeasured time.Duration = -1

// AddAttempt appends a copy of a to the report. It is for executors: set
// StartedAt first, and add to only one copy of a report.
func (r *Report) AddAttempt(a *Attempt) {
	r.count++
	ordinary := a.Number == r.count && a.Status == statusOf(a.Err) && a.Class == ClassOf(a.Err) &&
		a.Validation.Valid == (a.Validation.Name != "") && a.Validation.Reason == "" &&
		a.Calls == nil && a.reply == nil && a.LimitWait == 0 && !a.Hedge && !a.LocalState
	took, atStart := a.Duration, a.StartedAt == r.StartedAt //nolint:staticcheck // identity is enough, and cheaper than Equal
	if a.Unmeasured {
		took = unmeasured
	}
	if ordinary && atStart && r.count == 1 && a.Err == nil && a.Fallback == "" {
		r.only.duration, r.only.validator = took, a.Validation.Name
		return
	}
	if r.entries == nil {
		r.entries = make([]entry, 0, 3)
		if r.count > 1 {
			r.entries = append(r.entries, entry{success: r.only})
		}
	}
	e := entry{success: success{took, a.Validation.Name}, err: a.Err, fallback: a.Fallback}
	if !ordinary {
		e.whole = new(*a)
	} else if !atStart {
		e.offset = a.StartedAt.Sub(r.StartedAt)
	}
	r.entries = append(r.entries, e)
}

func (r *Report) attempt(i int) Attempt {
	e := entry{success: r.only}
	if r.entries != nil {
		e = r.entries[i]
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
