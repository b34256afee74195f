package llm

import (
	"context"

	"github.com/surecall/surecall/internal/calllog"
	"github.com/surecall/surecall/report"
)

func init() { calllog.Wanted = true }

// RecordCall adds a model call to the report of the attempt that ctx belongs to,
// and of the executors around it. A [Function] does this itself; it is for
// operations that call a model in their own way. The reply is kept for
// [report.Attempt.RawReply] and never printed.
func RecordCall(ctx context.Context, call report.ModelCall, reply string) {
	calllog.Record(ctx, call, reply)
}
