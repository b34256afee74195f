package surecalltest_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/retry"
	"github.com/surecall/surecall/surecalltest"
	"github.com/surecall/surecall/validate"
)

func ExampleNewScript() {
	model := surecalltest.NewScript[string, string]().
		Fail(report.WithClass(errors.New("slow down"), report.RateLimited)).
		Return("").
		Return("Paris").After(time.Millisecond)

	exec := builder.New[string](model.Do).
		WithRetry(retry.Policy{Retries: 2, Backoff: retry.Constant(0)}).
		WithValidation(validate.New("non_empty", func(s string) bool { return s != "" }, "reply is empty")).
		MustBuild()

	answer, err := exec.Do(context.Background(), "Capital of France?")
	fmt.Println(answer, err, len(model.Calls()))
	// Output: Paris <nil> 3
}

func ExampleInject() {
	price := func(context.Context, string) (int, error) { return 250, nil }

	flaky := surecalltest.Inject(price, surecalltest.Faults[int]{
		Seed:         1,
		ErrorRate:    0.2,
		BadValueRate: 0.1,
		BadValue:     func(cents int) int { return -cents },
	})
	exec := builder.New[int](flaky).
		WithRetry(retry.Policy{Retries: 8, Backoff: retry.Constant(0)}).
		WithValidation(validate.New("positive", func(cents int) bool { return cents > 0 }, "price is not positive")).
		MustBuild()

	right := 0
	for range 100 {
		if cents, err := exec.Do(context.Background(), "tea"); err == nil && cents == 250 {
			right++
		}
	}
	fmt.Println(right, "of 100 are right")
	// Output: 100 of 100 are right
}

func TestBackupAnswersWhenThePrimaryHangs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		primary := surecalltest.NewScript[string, string]().Hang()
		backup := surecalltest.NewScript[string, string]().Return("Paris").After(2 * time.Second)
		exec := builder.New[string](primary.Do).WithTimeout(time.Minute).WithFallback("backup", backup.Do).MustBuild()

		start := time.Now()
		answer, err := exec.Do(t.Context(), "Capital of France?")
		if took := time.Since(start); err != nil || answer != "Paris" || took != 62*time.Second {
			t.Errorf("got %q, %v after %v", answer, err, took)
		}
	})
}
