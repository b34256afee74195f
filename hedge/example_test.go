package hedge_test

import (
	"context"
	"fmt"
	"time"

	"github.com/surecall/surecall/builder"
	"github.com/surecall/surecall/hedge"
)

func Example() {
	search := func(_ context.Context, query string) (string, error) { return "results for " + query, nil }

	exec := builder.New[string](search).
		WithHedge(hedge.Policy{Delay: 150 * time.Millisecond}).
		MustBuild()

	fmt.Println(exec.Do(context.Background(), "tea"))
	// Output: results for tea <nil>
}

func ExampleDo() {
	ctx := context.Background()
	read := func(ctx context.Context, leg int) (string, error) {
		if leg == 0 { // this replica is stuck
			<-ctx.Done()
			fmt.Println("leg 0 lost:", hedge.Lost(ctx))
			return "", ctx.Err()
		}
		return "from the second replica", nil
	}

	policy := hedge.Policy{Delay: 20 * time.Millisecond}
	value, err := hedge.Do(ctx, policy, read, nil)
	fmt.Println(value, err)
	fmt.Println(policy)
	// Output:
	// leg 0 lost: true
	// from the second replica <nil>
	// hedge after 20ms, up to 1 time(s)
}
