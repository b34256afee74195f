package jsonschema_test

import (
	"encoding/json"
	"errors"
	"math"
	"math/big"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/surecall/surecall/adapters/jsonschema"
)

type link struct {
	Next *link `json:"next,omitempty"`
}

// family has cycles only where encoding/json does not look.
type family struct {
	Name   string  `json:"name"`
	Parent *family `json:"-"`
	self   *family
	Ring   ring `json:"ring"`
}

type ring struct{ Next *ring }

func (*ring) MarshalJSON() ([]byte, error) { return []byte(`"ring"`), nil }

type marshaler func() ([]byte, error)

func (m marshaler) MarshalJSON() ([]byte, error) { return m() }

func TestGoValuesAreJudgedAsTheirJSON(t *testing.T) {
	f := &family{Name: "<a>"}
	f.Parent, f.self, f.Ring.Next = f, f, &f.Ring
	onBothEngines(t, func(t *testing.T, draft string) {
		for _, value := range []any{
			nil, true, 3, -1.5, 1e21, float32(0.1), uint64(math.MaxUint64), "a", `{"text":"is a string"}`, "bad\xffbyte",
			[]byte("hi"), [2]byte{1, 2}, []any(nil), map[string]any(nil), (*link)(nil), []any{}, json.Number("1.0"), json.Number(""),
			map[string]any{"a": []any{1, 2.5, nil}, "b": []string{"x"}}, map[string]any{"k\xff": 1}, map[int]string{1: "a"},
			time.Unix(0, 0).UTC(), netip.MustParseAddr("127.0.0.1"), new(big.Int).Lsh(big.NewInt(1), 100), f,
			link{&link{}}, struct{ Raw json.RawMessage }{json.RawMessage(`{"a": 1}`)}, json.RawMessage(`{"a": 1}`),
		} {
			text, err := json.Marshal(value)
			if err != nil {
				t.Fatal(err)
			}
			if got := mustNew(t, schemaOf(draft, `"const":`+string(text))).Validate(value); !got.Valid() {
				t.Errorf("%T is not %s: %s", value, text, got.Reason())
			}
			wantFailure(t, mustNew(t, schemaOf(draft, `"not":{"const":`+string(text)+`}`)).Validate(value), "(not)")
		}
	})
}

func TestValuesThatAreNotJSONFail(t *testing.T) {
	cyclicMap, cyclicSlice, cyclicLink := map[string]any{}, []any{nil}, &link{}
	cyclicMap["a"], cyclicMap["b"], cyclicSlice[0], cyclicLink.Next = cyclicMap, cyclicMap, cyclicSlice, cyclicLink
	var cyclicPointer any
	cyclicPointer = &cyclicPointer
	var chain *link
	for range 100_000 {
		chain = &link{chain}
	}
	type pair struct{ Left, Right any }
	var sharedSlices, sharedStructs any
	for range 60 {
		sharedSlices, sharedStructs = []any{sharedSlices, sharedSlices}, &pair{sharedStructs, sharedStructs}
	}
	onBothEngines(t, func(t *testing.T, draft string) {
		v := mustNew(t, schemaOf(draft, `"title":"anything"`), jsonschema.WithMaxBytes(100_000))
		for want, values := range map[string][]any{
			"cyclic, nested more than 256 levels deep, or larger than 100000 bytes (limit)": {
				cyclicMap, cyclicSlice, cyclicLink, cyclicPointer, chain,
				sharedSlices, sharedStructs, make([]struct{}, math.MaxInt), []json.RawMessage{make([]byte, 200_000)},
			},
			"ends before the value": {json.RawMessage(nil)}, // an empty body is not null
			"NaN":                   {math.NaN(), []any{math.Inf(1)}, []float32{float32(math.NaN())}, struct{ F float64 }{math.Inf(-1)}},
			"holds a chan int":      {make(chan int), map[string]any{"a": make(chan int)}},
			"holds a func()":        {struct{ F func() }{}},
			"cannot be marshalled": {
				complex(1, 2), map[bool]int{true: 1}, json.Number("secret"), json.Number("1/2"),
				marshaler(func() ([]byte, error) { return nil, errors.New("secret") }),
				marshaler(func() ([]byte, error) { return []byte("secret"), nil }),
				marshaler(func() ([]byte, error) { panic("secret") }),
			},
			"repeats a key": {marshaler(func() ([]byte, error) { return []byte(`{"secret":1,"secret":2}`), nil })},
		} {
			for _, value := range values {
				got := v.Validate(value)
				if wantFailure(t, got, want); strings.Contains(got.Reason(), "secret") {
					t.Errorf("%q quotes the value", got.Reason())
				}
			}
		}
	})
}

func TestText(t *testing.T) {
	onBothEngines(t, func(t *testing.T, draft string) {
		// As a Windows editor saves it.
		v, err := jsonschema.NewText([]byte("\uFEFF" + string(schemaOf(draft, "\r\n\"type\":\"object\"\r\n")) + "\r\n"))
		if err != nil {
			t.Fatal(err)
		}
		wantValid(t, v.Validate("\uFEFF{\r\n\t\"a\": [1, \"\\u00e9\"]\r\n}\r\n"))
		for text, want := range map[string]string{
			`"{}"`:               "must be object, not string",
			`{} junk`:            "text follows the value, at byte 3",
			`{}{}`:               "text follows the value",
			``:                   "ends before the value does",
			`{"a":"cut`:          "ends before the value does",
			`{"a":[1,`:           "ends before the value does",
			`{"a":1,"\u0061":2}`: "repeats a key, at byte 7",
			`{"a":1,}`:           "expected a key",
			`{"a":1 "b":2}`:      "expected a comma",
			`{"a":[1 2]}`:        "expected a comma",
			`{"a" 1}`:            "expected a colon",
			`{"a":NaN}`:          "expected a value",
			`{"a":01}`:           "number is malformed",
			`{"\x":1}`:           "bad escape",
			"{\"a\":\"\n\"}":     "control character",
			"{\"a\":\"\xe9\"}":   "not UTF-8",
		} {
			wantFailure(t, v.Validate(text), want)
		}
	})
}
