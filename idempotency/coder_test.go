package idempotency_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/surecall/surecall/idempotency"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/validate"
)

var jsonCodec = idempotency.Codec{Marshal: json.Marshal, Unmarshal: json.Unmarshal}

type receipt struct {
	Lines []string
	Taxes map[string]int
}

func TestEachCallerGetsItsOwnValueAndFlags(t *testing.T) {
	fresh := func() *receipt { return &receipt{[]string{"tea"}, map[string]int{"vat": 2}} }
	for name, tc := range map[string]struct {
		codec   idempotency.Codec
		flagged bool
		flags   []validate.Result
	}{
		"clean":              {},
		"flagged":            {flagged: true, flags: []validate.Result{validate.Failure("a", ": odd"), validate.Failure("b", "low").At("[2]").At("Lines")}},
		"flagged, own codec": {codec: jsonCodec, flagged: true, flags: []validate.Result{validate.Failure("a", "odd")}},
	} {
		bubble(t, name, func(t *testing.T) {
			g := newGroup[*receipt](t, policy{Codec: tc.codec})
			call := func() {
				res, err := g.Do(t.Context(), one, func(context.Context, order) (*receipt, error) {
					time.Sleep(time.Second)
					if r := fresh(); tc.flagged {
						return r, &validate.ReviewError{Value: r, Flags: append([]validate.Result(nil), tc.flags...)}
					}
					return fresh(), nil
				})
				if diff := cmp.Diff(fresh(), res.Value); diff != "" {
					t.Errorf("%s: %s", res.Source, diff)
					return
				}
				review, flagged := err.(*validate.ReviewError)
				if flagged != tc.flagged || !flagged && err != nil {
					t.Errorf("%s: %v", res.Source, err)
				} else if flagged {
					same := cmp.Comparer(func(a, b validate.Result) bool { return a.String() == b.String() && a.Path() == b.Path() })
					if review.Value != res.Value || !cmp.Equal(tc.flags, review.Flags, same) {
						t.Errorf("%s: %v", res.Source, review)
					}
					clear(review.Flags)
				}
				res.Value.Lines[0], res.Value.Taxes["vat"] = "changed", 0
			}
			go call()
			go call()
			call()
			synctest.Wait()
			call()
			call()
		})
	}
}

func TestWrappedFlagIsAFailure(t *testing.T) {
	g, s := newGroup[string](t, policy{}), &service{err: fmt.Errorf("stage: %w", &validate.ReviewError{})}
	for range 2 {
		if res, err := g.Do(t.Context(), one, s.call); res.Value != "" || report.ClassOf(err) != report.Review {
			t.Errorf("got %+v, %v", res, err)
		}
	}
	s.wantCalls(t, 2)
}

func TestValueThatCannotBeStored(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		broken := idempotency.Codec{Marshal: func(any) ([]byte, error) { return nil, errDeclined }, Unmarshal: json.Unmarshal}
		g, s := newGroup[string](t, policy{Codec: broken}), &service{takes: time.Second}
		first, second := start(g, 0, one, s.call), start(g, 0, one, s.call)
		if o := (<-first).want(t, report.Executed, nil); !errors.Is(o.Unrecorded, errDeclined) {
			t.Errorf("Unrecorded = %v", o.Unrecorded)
		}
		(<-second).want(t, report.Joined, idempotency.ErrUnknownOutcome)
		(<-start(g, 0, one, s.call)).want(t, "", idempotency.ErrUnknownOutcome)
		s.wantCalls(t, 1)
	})
}

// stored is a store in which every key is done, with this value.
type stored struct {
	idempotency.Store
	value string
}

func (s stored) Claim(_ context.Context, c idempotency.Claim) (idempotency.Record, error) {
	return idempotency.Record{State: idempotency.Done, Fingerprint: c.Fingerprint, Value: s.value}, nil
}

func TestUnreadableValueIsRefused(t *testing.T) {
	for value, readable := range map[string]bool{
		"1w.s\x06secret": true, "": false, "1w": false, "2w.s\x06secret": false, `1u."secret"`: false,
		"1w.s\x07secret": false, "1w.s\x05secret": false, "1w.i\x02": false, "1w!s\x06secret": false,
	} {
		s := &service{}
		res, err := newGroup[string](t, policy{Store: stored{value: value}}).Do(t.Context(), one, s.call)
		if readable && (res.Value != "secret" || err != nil) ||
			!readable && (res != idempotency.Result[string]{} || !errors.Is(err, idempotency.ErrUnavailable) || strings.Contains(err.Error(), "secret")) {
			t.Errorf("%q: got %+v, %v", value, res, err)
		}
		s.wantCalls(t, 0)
	}
}
