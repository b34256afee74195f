package deadline_test

import (
	"context"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/surecall/surecall/internal/deadline"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type forecast time.Time

func (f forecast) Forecast() (time.Time, bool) { return time.Time(f), !time.Time(f).IsZero() }

func TestOf(t *testing.T) {
	var never time.Time
	soon, late := time.Now().Add(time.Hour), time.Now().Add(2*time.Hour)
	for _, tc := range []struct{ own, forecast, want time.Time }{
		{never, never, never}, {soon, never, soon}, {never, soon, soon}, {soon, late, soon}, {late, soon, soon},
	} {
		ctx := context.WithValue(t.Context(), deadline.Key{}, forecast(tc.forecast))
		if !tc.own.IsZero() {
			var cancel context.CancelFunc
			ctx, cancel = context.WithDeadline(ctx, tc.own)
			defer cancel()
		}
		if got, ok := deadline.Of(ctx); !got.Equal(tc.want) || ok == tc.want.IsZero() {
			t.Errorf("%+v: got %v, %v", tc, got, ok)
		}
		if _, ok := deadline.Of(context.WithoutCancel(ctx)); ok {
			t.Errorf("%+v: a detached context has a deadline", tc)
		}
	}
}
