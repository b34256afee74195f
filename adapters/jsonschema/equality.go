package jsonschema

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	engine "github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
)

// uniqueItems replaces the engine's, whose hash ignores signs and where arrays
// end, so that a list of such items takes quadratic time.
type uniqueItems struct{}

// Validate compares ever longer prefixes of the items' canonical forms and
// drops the items that stand alone. One large item among small ones is so never
// read whole, however many enclosing arrays must be unique too.
func (uniqueItems) Validate(ctx *engine.ValidatorContext, value any) {
	array, _ := value.([]any)
	pending := make([]int, len(array))
	for i := range pending {
		pending[i] = i
	}
	for form := (canonical{budget: 256}); len(pending) > 1; form.budget *= 4 {
		first := make(map[string]int, len(pending))
		alike := map[int]bool{}
		for _, i := range pending {
			form.bytes = form.bytes[:0]
			whole := form.write(array[i])
			switch j, seen := first[string(form.bytes)]; {
			case !seen:
				first[string(form.bytes)] = i
			case whole:
				ctx.AddError(&kind.UniqueItems{Duplicates: [2]int{j, i}})
				return
			default:
				alike[i], alike[j] = true, true
			}
		}
		pending = slices.DeleteFunc(pending, func(i int) bool { return !alike[i] })
	}
}

// longEnum is the length past which an enum is looked up. The engine would
// scan it, parsing both numbers anew for each comparison.
const longEnum = 16

type enumSet struct {
	forms   map[string]bool
	longest int
}

func newEnumSet(values []any) enumSet {
	set := enumSet{forms: make(map[string]bool, len(values))}
	for _, value := range values {
		form := canonical{budget: math.MaxInt}
		form.write(value)
		set.forms[string(form.bytes)] = true
		set.longest = max(set.longest, len(form.bytes))
	}
	return set
}

func (set enumSet) Validate(ctx *engine.ValidatorContext, value any) {
	form := canonical{budget: set.longest}
	if !form.write(value) || !set.forms[string(form.bytes)] {
		ctx.AddError(&kind.Enum{})
	}
}

// canonical spells values so that exactly the equal ones are spelled alike.
type canonical struct {
	bytes  []byte
	budget int
}

// head writes a tag and a length, and reports whether that many more bytes fit the budget.
func (c *canonical) head(tag byte, length int) bool {
	c.bytes = binary.AppendUvarint(append(c.bytes, tag), uint64(length))
	return len(c.bytes)+length <= c.budget
}

func (c *canonical) text(tag byte, s string) bool {
	fits := c.head(tag, len(s))
	if fits {
		c.bytes = append(c.bytes, s...)
	}
	return fits
}

// write appends value, or as much as fits, and reports whether all of it did.
func (c *canonical) write(value any) bool {
	switch v := value.(type) {
	case nil:
		return c.text('0', "")
	case bool:
		return c.text('b', strconv.FormatBool(v))
	case string:
		return c.text('s', v)
	case []any:
		return c.head('a', len(v)) && !slices.ContainsFunc(v, func(item any) bool { return !c.write(item) })
	case map[string]any:
		return c.head('o', len(v)) &&
			!slices.ContainsFunc(sortedKeys(v), func(key string) bool { return !c.text('s', key) || !c.write(v[key]) })
	}
	number := fmt.Sprint(value)
	if strings.ContainsAny(number, ".eE") || number == "-0" {
		r, _ := new(big.Rat).SetString(number)
		number = r.RatString()
	}
	return c.text('n', number)
}
