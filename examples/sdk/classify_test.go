package sdk

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/structured/llm"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var wait = http.Header{"Retry-After": {"2"}}

func tooManyRequests(body string) error {
	return &OpenAIError{&http.Response{StatusCode: http.StatusTooManyRequests, Header: wait, Body: io.NopCloser(strings.NewReader(body))}}
}

func TestClassify(t *testing.T) {
	midStream := &StreamError{}
	midStream.Event.Data = []byte(`{"error":{"code":"content_filter","message":"SECRET"}}`)
	retryInfo := []map[string]any{{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "26s"}}
	for i, tt := range []struct {
		classify func(error) error
		err      error
		class    report.Class
		delay    time.Duration
	}{
		{ClassifyOpenAI, tooManyRequests("SECRET"), report.RateLimited, 2 * time.Second},
		{ClassifyOpenAI, tooManyRequests(`{"error":{"code":"insufficient_quota"}}`), report.Request, 2 * time.Second},
		{ClassifyOpenAI, midStream, report.Refusal, 0},
		{ClassifyAnthropic, &AnthropicError{529, &http.Response{Header: wait}, `{"error":{"message":"SECRET"}}`}, report.Provider, 2 * time.Second},
		{ClassifyAnthropic, &AnthropicError{200, nil, `{"type":"error","error":{"type":"rate_limit_error"}}`}, report.RateLimited, 0},
		{ClassifyGenAI, GenAIError{429, "RESOURCE_EXHAUSTED", "SECRET", retryInfo}, report.RateLimited, 26 * time.Second},
	} {
		got := tt.classify(fmt.Errorf("wrapped: %w", tt.err))
		if report.ClassOf(got) != tt.class || report.DelayOf(got) != tt.delay || strings.Contains(got.Error(), "SECRET") {
			t.Errorf("case %d: got %v, of class %s", i, got, report.ClassOf(got))
		}
		if tt.classify(nil) != nil || tt.classify(io.EOF) != io.EOF {
			t.Errorf("case %d: other errors were changed", i)
		}
	}
}

// callSDK stands in for a call of an SDK whose account is out of credit.
func callSDK(context.Context, any) (text string, err error) {
	return "", tooManyRequests(`{"error":{"code":"insufficient_quota"}}`)
}

func Example() {
	generate := func(ctx context.Context, prompt string) (string, error) {
		text, err := callSDK(ctx, prompt)
		return text, ClassifyOpenAI(err)
	}
	exec := builder.New[string](generate).WithRetries(2).MustBuild()

	res, err := exec.Run(context.Background(), "Hello")
	fmt.Println(report.ClassOf(err), res.Report.AttemptCount())
	// Output: request 1
}

type sdkClient struct{}

func (sdkClient) Complete(ctx context.Context, req llm.Request) (llm.Reply, error) {
	text, err := callSDK(ctx, req.Messages)
	// Also set Stop from the SDK's finish reason, and Usage from its counts.
	return llm.Reply{Text: text, Provider: "openai", Model: "my-model"}, ClassifyOpenAI(err)
}

func Example_client() {
	count := llm.Must(llm.New[int, string]("count", "How many {{.}}?"))
	_, err := count.On(sdkClient{})(context.Background(), "planets")
	fmt.Println(report.ClassOf(err))
	// Output: request
}
