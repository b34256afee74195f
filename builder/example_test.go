package builder_test

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/fallback"
	"github.com/surecall/surecall/idempotency"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/validate"
)

func generate(context.Context, string) (string, error)          { return "", nil }
func generateElsewhere(context.Context, string) (string, error) { return "Paris", nil }

func ExampleNew() {
	ctx := context.Background()

	nonEmpty := validate.New("non_empty", func(s string) bool { return s != "" }, "reply is empty")

	exec := builder.New[string](generate).
		WithRetries(2).
		WithTimeout(10*time.Second).
		WithValidation(nonEmpty).
		WithFallback("backup", generateElsewhere).
		MustBuild()

	res, err := exec.Run(ctx, "What is the capital of France?")
	if err != nil {
		fmt.Println(report.ClassOf(err)) // timeout, validation, rate_limited, ...
		return
	}
	fmt.Println(res.Value, res.Report.AttemptCount(), res.NeedsReview())
	// Output: Paris 4 false
}

func ExampleExecutor_Do() {
	exec := builder.New[string](generateElsewhere).WithChecks(validate.Length(10, 100)).MustBuild()

	text, err := exec.Do(context.Background(), "Describe the capital of France.")
	if review, ok := err.(*validate.ReviewError); ok {
		fmt.Println(text, "needs review:", review.Flags[0].Reason())
	}
	// Output: Paris needs review: must have 10 to 100 characters
}

func ExampleExecutor_String() {
	exec := builder.New[string](generate).Named("answer").WithRetries(2).WithTimeout(time.Minute).
		WithValidation(validate.NotBlank()).WithFallback("backup", generateElsewhere).MustBuild()
	fmt.Println(exec)
	// Output:
	// answer
	//   retry          up to 2 after 100ms growing 2x to 10s with jitter; provider delays up to 1m0s
	//   timeout        1m0s
	//   validation     not_blank
	//   fallback       backup, timeout 1m0s
}

func ExampleBuilder_Build() {
	_, err := builder.New[string](generate).WithRetries(-1).WithFallback("backup", nil).Build()
	fmt.Println(err)
	// Output:
	// builder: cannot build operation:
	// WithRetries: the number must not be negative
	// WithFallback: fallback 1 ("backup"): the function is nil
}

func ExampleBuilder_WithFallbackChain() {
	exec := builder.New[string](generate).
		WithValidation(validate.NotBlank()).
		WithFallbackChain(fallback.Chain[string, string]{
			Candidates: []fallback.Candidate[string, string]{{Name: "local", Call: generateElsewhere, Timeout: time.Minute}},
			On:         func(err error) bool { return report.ClassOf(err) != report.Request },
		}).
		MustBuild()

	res, _ := exec.Run(context.Background(), "prompt")
	accepted, _ := res.Report.Accepted()
	fmt.Println(res.Value, "from", accepted.Fallback)
	// Output: Paris from local
}

func ExampleExecutionError() {
	_, err := builder.New[string](generate).WithValidation(validate.NotBlank()).MustBuild().Do(context.Background(), "prompt")

	if failure, ok := errors.AsType[*builder.ExecutionError](err); ok {
		fmt.Println(report.ClassOf(err), failure.Report.StopReason)
	}
	// Output: validation retries_exhausted
}

func ExampleThen() {
	read := builder.New[string](func(_ context.Context, page []byte) (string, error) { return string(page), nil }).
		WithValidation(validate.NotBlank()).MustBuild()
	count := builder.New[int](func(_ context.Context, text string) (int, error) { return strconv.Atoi(text) }).
		WithValidation(validate.Range(0, 100)).MustBuild()

	pipeline := builder.Then(read.Do, count.Do)
	fmt.Println(pipeline(context.Background(), []byte("42")))
	// Output: 42 <nil>
}

func ExampleNoInput() {
	version := func(context.Context) (string, error) { return "v3", nil }
	exec := builder.New[string](builder.NoInput(version)).WithRetries(2).MustBuild()
	fmt.Println(exec.Do(context.Background(), struct{}{}))
	// Output: v3 <nil>
}

func ExamplePreset_Derive() {
	patient := builder.InteractiveModel().Derive("patient", func(p *builder.Preset) {
		p.Timeout, p.TotalTimeout = time.Minute, 3*time.Minute
	})
	exec := builder.New[string](generateElsewhere).WithPreset(patient).WithRetries(1).MustBuild()

	fmt.Println(exec.Do(context.Background(), "prompt"))
	// Output: Paris <nil>
}

func ExamplePreset_Load() {
	preset, err := builder.HTTPRead().Load([]byte(`{"name": "catalog", "timeout": "250ms", "retry": {"retries": 1}}`))
	fmt.Println(preset.Timeout, preset.Retry.Retries, preset.Retry.MaxWait, err)

	_, err = builder.Preset{}.Load([]byte(`{"retry": {"max_wait": 5}}`))
	fmt.Println(err)
	// Output:
	// 250ms 1 10s <nil>
	// preset: retry.max_wait: want a duration with its unit, such as "250ms" or "2m"
}

func ExampleBuilder_WithIdempotency_cache() {
	lookUp := generateElsewhere
	cached := builder.New[string](lookUp).
		WithRetries(2).
		WithIdempotency(idempotency.Policy[string]{Key: func(id string) string { return id }, TTL: time.Minute, Repeatable: true}).
		MustBuild()

	for range 2 {
		res, _ := cached.Run(context.Background(), "FR")
		fmt.Println(res.Value, res.Report.Idempotency)
	}
	// Output:
	// Paris executed
	// Paris replayed
}
