package option_test

import (
	"testing"

	"go.uber.org/goleak"

	"github.com/surecall/surecall/internal/option"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestApplyTakesItsOwnOptionsInOrder(t *testing.T) {
	add := func(s string) option.Option { return option.New(func(c *string) { *c += s }) }
	var text string
	rest := option.Apply(&text, []option.Option{add("a"), nil, option.New(func(c *int) { *c = 7 }), add("b")})
	if text != "ab" || len(rest) != 1 {
		t.Fatalf("got %q and %d other options, want ab and 1", text, len(rest))
	}
	var n int
	if rest = option.Apply(&n, rest); n != 7 || rest != nil {
		t.Errorf("got %d and %d other options, want 7 and none", n, len(rest))
	}
}
