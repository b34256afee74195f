package wire_test

import (
	"encoding/json"
	"errors"
	"math"
	"math/big"
	"math/rand"
	"net/netip"
	"net/url"
	"reflect"
	"strings"
	"sync"
	"testing"
	"testing/quick"
	"time"

	"go.uber.org/goleak"

	"github.com/surecall/surecall/idempotency/internal/wire"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func encode[T any](t testing.TB, v T) string {
	t.Helper()
	w, err := wire.For[T]()
	if err != nil {
		t.Fatal(err)
	}
	data, err := w.Append(nil, reflect.ValueOf(&v).Elem())
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func decode[T any](data string) (v T, err error) {
	w, err := wire.For[T]()
	if err == nil {
		_, err = w.Decode(data, reflect.ValueOf(&v).Elem())
	}
	return v, err
}

func failure[T any](_ T, err error) error { return err }

func survives[T any](t *testing.T, want T) {
	t.Helper()
	data := encode(t, want)
	if got, err := decode[T](data); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, %v; want %#v", got, err, want)
	}
	for n := range min(len(data), 200) {
		if _, err := decode[T](data[:n]); err == nil {
			t.Errorf("%T: %d of %d bytes were accepted", want, n, len(data))
		}
	}
}

type tree struct {
	Name string
	Kids []*tree
}

type base struct{ ID int }

// redacted prints one thing and holds another.
type redacted string

func (redacted) MarshalText() ([]byte, error) { return []byte("***"), nil }
func (*redacted) UnmarshalText([]byte) error  { return nil }

// sealed is reachable only through its JSON methods, and knows its own pointer type.
type sealed struct {
	Next *sealed
	text string
}

var errSealed = errors.New("sealed")

func (s sealed) MarshalJSON() ([]byte, error) {
	if s.text == "bad" {
		return nil, errSealed
	}
	return json.Marshal(s.text)
}
func (s *sealed) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &s.text) }

type printOnly struct{ text string }

func (p printOnly) MarshalText() ([]byte, error) { return []byte(p.text[:1]), nil }

type mixed struct {
	B bool
	I int64
	U uint16
	F float32
	S string
	Y []byte
	A [3]byte
	L [2][]int8
	P **string
	M map[[2]int]map[string]*float64
}

func TestValuesSurvive(t *testing.T) {
	survives(t, "\xff not UTF-8")
	survives(t, []float64{math.Inf(-1), math.SmallestNonzeroFloat64})
	survives(t, []int64{math.MinInt64, math.MaxInt64})
	survives(t, [][]int{nil, {}})
	survives(t, [][]byte{nil, {}})
	survives(t, []map[string]bool{nil, {}, {"": false}})
	survives(t, []**int{nil, new(*int), new(new(0))})
	survives(t, make([]struct{}, 3))
	survives(t, tree{"a", []*tree{nil, {Name: "b"}}})
	survives(t, redacted("secret"))
	survives(t, map[string]sealed{"k": {text: "v"}})
	survives(t, []*sealed{{text: "v"}})
	survives(t, struct {
		base
		time.Time
		_ func()
	}{base: base{1}, Time: time.Date(2026, 1, 2, 3, 4, 5, 6, time.UTC)})
	survives(t, big.NewInt(math.MaxInt64))
	survives(t, netip.MustParseAddr("192.0.2.1"))
	survives(t, url.URL{Scheme: "https", User: url.User("u"), Host: "example.com"})
	if got, err := decode[float64](encode(t, math.NaN())); err != nil || !math.IsNaN(got) {
		t.Errorf("NaN became %v, %v", got, err)
	}
}

func TestRandomValuesSurviveAndEncodeAlike(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	for range 50 {
		v, _ := quick.Value(reflect.TypeFor[mixed](), random)
		want := v.Interface().(mixed)
		survives(t, want)
		first := encode(t, want)
		if encode(t, want) != first {
			t.Fatalf("two encodings of %+v", want)
		}
	}
}

func TestFormatIsFixed(t *testing.T) {
	type record struct {
		Z, Unset string
		A        []*int
		M        map[uint]bool
		F        float32
	}
	got := encode(t, record{Z: "z", A: []*int{nil, new(-2)}, M: map[uint]bool{2: false, 1: true}, F: 2})
	want := "o\x01Al\x02npi\x03\x01Ff\x80\x80\x80\x80\x80\x80\x80\x80\x40\x01Mm\x02u\x01b\x01u\x02b\x00\x01Zs\x01z\x00"
	if got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

// halfKept is refused inside keeper, whose marshaler covers for it, and must
// still be refused when it turns up again.
type halfKept struct {
	Self *halfKept
	Any  any
}

type keeper struct{ H halfKept }

func (keeper) MarshalText() ([]byte, error) { return nil, nil }
func (*keeper) UnmarshalText([]byte) error  { return nil }

func TestLossyTypesAreRefused(t *testing.T) {
	type hidden struct {
		Skipped int `json:"-"`
	}
	type promoted struct {
		time.Time
		Note any
	}
	for want, err := range map[string]error{
		"is of kind interface":          failure(wire.For[any]()),
		"[] is of kind interface":       failure(wire.For[map[string]any]()),
		"[key] is of kind interface":    failure(wire.For[map[any]int]()),
		"is of kind func":               failure(wire.For[[]func()]()),
		"is of kind chan":               failure(wire.For[*chan int]()),
		`[].Skipped is tagged json:"-"`: failure(wire.For[[]hidden]()),
		"printOnly.text is unexported":  failure(wire.For[printOnly]()),
		".base is unexported":           failure(wire.For[struct{ *base }]()),
		".sealed is unexported":         failure(wire.For[struct{ sealed }]()),
		".mu is unexported":             failure(wire.For[struct{ Mu sync.Mutex }]()),
		"Note is of kind interface":     failure(wire.For[promoted]()),
		".P.Any is of kind interface": failure(wire.For[struct {
			K keeper
			P *halfKept
		}]()),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestChangedTypesAreRefused(t *testing.T) {
	for reason, err := range map[string]error{
		"renamed field":  failure(decode[struct{ Sum int }](encode(t, struct{ Total int }{1}))),
		"other kind":     failure(decode[string](encode(t, 1))),
		"narrower int":   failure(decode[int8](encode(t, 300))),
		"narrower uint":  failure(decode[uint8](encode(t, uint(300)))),
		"narrower float": failure(decode[float32](encode(t, 0.1))),
		"shorter array":  failure(decode[[1]int](encode(t, [2]int{}))),
		"shorter bytes":  failure(decode[[1]byte](encode(t, [2]byte{}))),
		"other methods":  failure(decode[time.Time](encode(t, sealed{text: "v"}))),
		"endless depth":  failure(decode[tree](strings.Repeat("o\x04Kidsl\x01p", 5000))),
	} {
		if err == nil {
			t.Errorf("%s: accepted", reason)
		}
	}
	type grown struct{ Added, Total int }
	if got, err := decode[grown](encode(t, struct{ Total int }{1})); err != nil || got != (grown{0, 1}) {
		t.Errorf("an added field: %+v, %v", got, err)
	}
}

func TestEncodingFailures(t *testing.T) {
	cycle := &tree{}
	cycle.Kids = []*tree{cycle, cycle}
	w, _ := wire.For[*tree]()
	if _, err := w.Append(nil, reflect.ValueOf(&cycle).Elem()); err == nil {
		t.Error("a cycle was encoded")
	}
	w, _ = wire.For[map[sealed]sealed]()
	for _, m := range []map[sealed]sealed{{{text: "bad"}: {}}, {{}: {text: "bad"}}} {
		if _, err := w.Append(nil, reflect.ValueOf(&m).Elem()); !errors.Is(err, errSealed) {
			t.Errorf("got %v, want the marshaler's error", err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(encode(f, mixed{S: "s", Y: []byte{1}, A: [3]byte{1}, P: new(new("p")), M: map[[2]int]map[string]*float64{{1}: {"k": nil}}}))
	f.Fuzz(func(t *testing.T, data string) {
		v, err := decode[mixed](data)
		if err != nil {
			return
		}
		first := encode(t, v)
		if again, err := decode[mixed](first); err != nil || encode(t, again) != first {
			t.Errorf("%q does not survive: %v", first, err)
		}
	})
}
