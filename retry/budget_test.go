package retry_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/surecall/surecall/retry"
)

func budgetAfter(t *testing.T, cfg retry.BudgetConfig, calls int) *retry.Budget {
	t.Helper()
	b, err := retry.NewBudget(cfg)
	if err != nil {
		t.Fatal(err)
	}
	for range calls {
		b.RecordCall()
	}
	return b
}

func drainBudget(b *retry.Budget) (retries int) {
	for b.AllowRetry() {
		retries++
	}
	return retries
}

func TestBudgetAllowsTheLargerOfRatioAndFloor(t *testing.T) {
	for _, tt := range []struct {
		cfg         retry.BudgetConfig
		calls, want int
	}{
		{retry.BudgetConfig{}, 0, 10},
		{retry.BudgetConfig{}, 100, 10},
		{retry.BudgetConfig{}, 1009, 100},
		{retry.BudgetConfig{Ratio: 0.29}, 100, 29},
		{retry.BudgetConfig{Ratio: 2, MinRetries: 1}, 3, 6},
	} {
		synctest.Test(t, func(t *testing.T) {
			if got := drainBudget(budgetAfter(t, tt.cfg, tt.calls)); got != tt.want {
				t.Errorf("%+v after %d calls: %d retries, want %d", tt.cfg, tt.calls, got, tt.want)
			}
		})
	}
}

func TestBudgetForgetsCallsAndRetries(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := budgetAfter(t, retry.BudgetConfig{Window: time.Minute}, 1000)
		time.Sleep(50 * time.Second)
		if got := drainBudget(b); got != 100 {
			t.Errorf("inside the window: %d retries, want 100", got)
		}
		time.Sleep(10 * time.Second)
		if b.AllowRetry() {
			t.Error("a retry was allowed while the spent ones are still in the window")
		}
		time.Sleep(time.Minute)
		if got := drainBudget(b); got != 10 {
			t.Errorf("after the window: %d retries, want the floor of 10", got)
		}
	})
}

func TestBudgetIsExactUnderContention(t *testing.T) {
	b := budgetAfter(t, retry.BudgetConfig{Window: time.Hour}, 0)
	var retries atomic.Int64
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			for range 1000 {
				b.RecordCall()
				if b.AllowRetry() {
					retries.Add(1)
				}
			}
		})
	}
	wg.Wait()
	if got := int(retries.Load()) + drainBudget(b); got != 800 {
		t.Errorf("%d retries for 8000 calls, want 800", got)
	}
}

func TestBudgetConfigNamesEveryMistake(t *testing.T) {
	for _, ratio := range []float64{-1, math.NaN(), math.Inf(1)} {
		_, err := retry.NewBudget(retry.BudgetConfig{Ratio: ratio, MinRetries: -1, Window: -1})
		for _, field := range []string{"Ratio", "MinRetries", "Window"} {
			if err == nil || !strings.Contains(err.Error(), field+" is") {
				t.Errorf("ratio %v: error %v does not name %s", ratio, err, field)
			}
		}
	}
}

func ExampleNewBudget() {
	budget, err := retry.NewBudget(retry.BudgetConfig{Ratio: 0.2, Window: time.Minute})
	if err != nil {
		panic(err)
	}
	policy := retry.Policy{Retries: 2, Backoff: retry.Constant(0), Budget: budget}

	calls := 0
	for range 500 {
		_, _ = retry.Do(context.Background(), policy, func(context.Context) (string, error) {
			calls++
			return "", errors.New("service unavailable")
		})
	}
	fmt.Println(budget)
	fmt.Println(calls, "calls")
	// Output:
	// retries up to 20% of calls, at least 10, per 1m0s
	// 600 calls
}
