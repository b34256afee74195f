package slot_test

import (
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"github.com/surecall/surecall/internal/slot"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type record struct {
	Flag bool
	Name string
	Next *record
}

func TestSlotsReachFieldsAndPointers(t *testing.T) {
	typ := slot.TypeOf(reflect.TypeFor[record]())
	var r record
	next := slot.Of(&r).At(reflect.TypeFor[record]().Field(2).Offset)
	if _, ok := next.Target(); ok {
		t.Error("a nil pointer has a target")
	}
	next.PointTo(typ.New())
	target, _ := next.Target()
	slot.As[record](target).Flag = true
	typ.Value(target).Field(1).SetString("a")
	if diff := cmp.Diff(record{Next: &record{true, "a", nil}}, r); diff != "" || typ.Pointer(target) != any(r.Next) {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// FuzzBox fills interfaces with values of each layout, beside plain conversions.
func FuzzBox(f *testing.F) {
	f.Add(uint8(200), "a")
	f.Fuzz(func(t *testing.T, count uint8, text string) {
		followBoxes[any](t, count, func(i int) string { return text + strconv.Itoa(i) })
		followBoxes[any](t, count, func(i int) uint8 { return uint8(i) })
		followBoxes[any](t, count, func(i int) [100]int { return [100]int{99: i} })
		followBoxes[any](t, count, func(int) struct{} { return struct{}{} })
		followBoxes[any](t, count, func(i int) map[string]int { return map[string]int{text: i} })
		followBoxes[any](t, count, func(i int) struct{ P *int } { return struct{ P *int }{&i} })
		followBoxes[fmt.Stringer](t, count, func(i int) record { return record{Name: strconv.Itoa(i), Next: &record{Name: text}} })
		followBoxes[fmt.Stringer](t, count, func(i int) *record { return &record{Name: strconv.Itoa(i)} })
	})
}

func (r record) String() string { return r.Name }

func followBoxes[I, V any](t *testing.T, count uint8, value func(int) V) {
	box, batch := slot.NewBox(reflect.TypeFor[I](), reflect.TypeFor[V]()), slot.Batch{}
	got, want := make([]I, count), make([]I, count)
	for i := range got {
		at := box.New(&batch)
		if !reflect.ValueOf(slot.As[V](at)).Elem().IsZero() {
			t.Fatalf("a new value is %v", *slot.As[V](at))
		}
		*slot.As[V](at), want[i] = value(i), any(value(i)).(I)
		box.Store(slot.Of(&got[i]), at)
	}
	runtime.GC()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

// FuzzList runs operations on lists of several types, beside plain slices.
func FuzzList(f *testing.F) {
	f.Add([]byte{3, 0, 0, 3, 0, 0, 0, 0, 4, 0, 5, 1, 8 + 3, 2, 0, 0, 3})
	f.Fuzz(func(t *testing.T, ops []byte) {
		ops = ops[:min(len(ops), 200)]
		followOps(t, ops, func(i int) record { return record{true, strconv.Itoa(i), &record{Name: "next"}} })
		followOps(t, ops, func(i int) string { return strconv.Itoa(1000 + i) })
		followOps(t, ops, func(i int) any { return strconv.Itoa(i) })
		followOps(t, ops, func(i int) [3]byte { return [3]byte{byte(i), 1, 2} })
		followOps(t, ops, func(i int) float64 { return float64(i) + 0.5 })
		followOps(t, ops, func(int) struct{} { return struct{}{} })
	})
}

func followOps[E any](t *testing.T, ops []byte, member func(int) E) {
	typ := slot.TypeOf(reflect.TypeFor[[]E]())
	list, model, shared, collected := slot.NewList(typ), []E{}, false, false
	var got, want [][]E
	for i, op := range ops {
		var out []E
		switch op % 8 {
		case 1:
			if len(model) > 0 && !shared {
				list.Pop()
				model = model[:len(model)-1]
			}
		case 2:
			if shared {
				list, shared = slot.NewList(typ), false
			}
			list.Reset()
			model = model[:0]
		case 3:
			spare := int(op / 8 % 2)
			list.CopyTo(slot.Of(&out), spare)
			got, want = append(got, out), append(want, append(slices.Clone(model), make([]E, spare)...))
		case 4:
			if shared = true; len(model) > 0 {
				list.ShareWith(slot.Of(&out))
				got, want = append(got, out), append(want, slices.Clone(model))
			}
		case 5:
			if !collected {
				runtime.GC()
				collected = true
			}
		default:
			at := slot.As[E](list.Push())
			if !reflect.ValueOf(at).Elem().IsZero() {
				t.Fatalf("a new member holds %v", *at)
			}
			*at, model = member(i), append(model, member(i))
		}
		if list.Len() != len(model) {
			t.Fatalf("Len() = %d, want %d", list.Len(), len(model))
		}
	}
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}
