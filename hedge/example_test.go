package hedge_test

import (
	"context"
	"fmt"
	"time"

	"github.com/surecall/surecall/hedge"
)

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
