package yamlform_test

import (
	"encoding/json"
	"errors"
	"math"
	"math/big"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"go.uber.org/goleak"

	"github.com/surecall/surecall/internal/typemodel"
	"github.com/surecall/surecall/structured/eval/internal/yamlform"
	"github.com/surecall/surecall/structured/llm"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type (
	Shape  interface{ shape() }
	Circle struct{ Radius int }
	Group  struct{ Inner Shape }
	Pile   struct{ Inner Shape }
	Label  string
	Sides  int
	Extra  struct{ Note string }
)

func (Circle) shape() {}
func (*Group) shape() {}
func (Pile) shape()   {}
func (Label) shape()  {}
func (Sides) shape()  {}

type document struct {
	Version int
	Text    string
	Texts   []string
	Keyed   map[string][]string
	Small   int8
	Count   uint64
	Float   float32
	Floats  []float64
	Flag    *bool
	Pair    [2]int
	Nested  [][]int
	Number  json.Number
	Raw     json.RawMessage
	Big     *big.Int
	Time    time.Time
	Wait    time.Duration
	Addrs   map[netip.Addr]netip.Addr
	ByID    map[int]bool
	Any     any
	Bytes   []byte
	Media   []*llm.Media
	Shapes  []Shape
	Color   string `enum:"red,blue"`
	*Extra
}

var model = func() *typemodel.Type {
	shapes := typemodel.UnionSpec{Interface: reflect.TypeFor[Shape]()}
	for _, v := range []Shape{Circle{}, &Group{}, Pile{}, Label(""), Sides(0)} {
		shapes.Variants = append(shapes.Variants, reflect.TypeOf(v))
	}
	m, err := typemodel.New(reflect.TypeFor[document](), typemodel.Config{Unions: []typemodel.UnionSpec{shapes}})
	if err != nil {
		panic(err)
	}
	return m.Root()
}()

func decode(text []byte, mode yamlform.Mode, files map[string][]byte) (doc document, given []string, err error) {
	decoder := yamlform.Decoder{Mode: mode, ReadMedia: func(name string) (llm.Media, error) {
		return llm.Media{Data: files[name], Name: name, Type: "guessed"}, nil
	}}
	root, err := yamlform.Parse(text, 1)
	if err == nil {
		err = decoder.Decode(root, "", model, &doc)
	}
	return doc, decoder.Given, err
}

func roundTrip(t *testing.T, want document) string {
	t.Helper()
	want.Version = 1
	var encoder yamlform.Encoder
	data, err := encoder.Marshal(model, &want)
	if err != nil {
		t.Fatal(err)
	}
	text := string(data)
	// As Git on Windows would check it out.
	got, _, err := decode([]byte(strings.ReplaceAll(text, "\n", "\r\n")), yamlform.Sparse, encoder.Files)
	if diff := cmp.Diff(want, got, cmpopts.EquateNaNs(), cmpopts.EquateComparable(netip.Addr{}), cmp.AllowUnexported(big.Int{})); err != nil || diff != "" {
		t.Fatalf("%v\n%s\n%s", err, diff, text)
	}
	if strings.Contains(text, " \n") || strings.Contains(text, "\t\n") {
		t.Errorf("an editor could trim:\n%q", text)
	}
	return text
}

func TestEveryKindSurvives(t *testing.T) {
	addr := netip.MustParseAddr("::1")
	roundTrip(t, document{
		Texts: []string{"null", "No", "007", "2026-01-02", "", "a: b", "\xff\x00"},
		Keyed: map[string][]string{"": {}, "<<": {"x"}, "null": {"y"}, "a\nb": {"z"}},
		Small: -128, Count: math.MaxUint64, Float: 0.1, Flag: new(false), Pair: [2]int{0, 2}, Nested: [][]int{{1, 2}, {}},
		Floats: []float64{1e300, 3, math.NaN(), math.Inf(1), math.Inf(-1), 1 << 60},
		Number: "123456789012345678901234567890.10", Raw: json.RawMessage(`{"a":[1.50,null,true,"2"]}`),
		Big:  new(big.Int).Lsh(big.NewInt(1), 200),
		Time: time.Date(2026, 3, 4, 5, 6, 7, 8, time.FixedZone("", 3600)), Wait: 1500 * time.Microsecond,
		Addrs: map[netip.Addr]netip.Addr{addr: addr}, ByID: map[int]bool{-1: true},
		Any:    map[string]any{"id": 12345678, "float": 3.0, "huge": json.Number("99999999999999999999"), "list": []any{nil, "true", true, "1e400", "7"}, "none": map[string]any{}},
		Bytes:  []byte("%PDF-1.7"),
		Media:  []*llm.Media{{Data: []byte{1}}, {URL: "https://example.com/a.png", Type: "image/png", Name: "a"}, nil},
		Shapes: []Shape{Circle{}, &Group{Pile{Circle{1}}}, Label("two\nlines"), Label("x"), Label("null"), Label("3"), Sides(3), nil},
		Extra:  &Extra{},
	})
}

func TestLinesOfTextStayLines(t *testing.T) {
	for text, want := range map[string]string{
		"thé\n\t2.00\n": "Text: |\n  thé\n  \t2.00\n",
		`{"a": 1}`:      "Text: |-\n  {\"a\": 1}\n",
		"tea \r\n 2.00": `Text: "tea \r\n 2.00"` + "\n",
	} {
		if diff := cmp.Diff("Version: 1\n"+want, roundTrip(t, document{Text: text})); diff != "" {
			t.Error(diff)
		}
	}
}

func textSurvives(t *testing.T, s string) {
	doc := document{Text: s, Texts: []string{s, s}, Shapes: []Shape{Pile{Label(strings.ToValidUTF8(s, ""))}}}
	doc.Keyed = map[string][]string{strings.ToValidUTF8(s[:min(len(s), 50)], ""): {s}}
	roundTrip(t, doc)
}

func TestRandomTextsSurvive(t *testing.T) {
	pieces := strings.Split("\n|\n|\n| | |\t|\r|a|b|\"|'|\\|#|:|-|---|...|%|é|😀|\u0085|\u2028|\ufeff|\u00a0|\x00|\x7f|\xff|~|0", "|")
	random := rand.New(rand.NewPCG(1, 2))
	for range 1000 {
		var text strings.Builder
		for range random.IntN(7) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		textSurvives(t, text.String())
	}
}

func FuzzText(f *testing.F) {
	f.Add(" a\n\"b\" \n")
	f.Fuzz(textSurvives)
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte("version: 1\nshapes: [{inner: !Circle {radius: 1}}]\nany: {a: [1e3, !!binary AA==]}\nmedia: [{file: a}]\nraw: 1\nbig: 2\nbyid: {1: true}"))
	f.Fuzz(func(t *testing.T, text []byte) {
		if _, _, err := decode(text, yamlform.Partial, nil); err != nil {
			if located, ok := errors.AsType[*yamlform.Error](err); !ok || located.Line < 1 {
				t.Errorf("no line in %v", err)
			}
		}
	})
}

func TestPartialListsWhatIsGiven(t *testing.T) {
	doc, given, err := decode([]byte("version: 1\nkeyed: {a.b: [x], c: []}\nshapes: [{radius: 2}]\nbyid: {}\nflag: null\ntime: 2026-03-04\ntext: 007\nbytes: !!binary AQ=="), yamlform.Partial, nil)
	want := []string{"Version", `Keyed["a.b"][0]`, "Keyed.c", "Shapes[0].Radius", "ByID", "Flag", "Time", "Text", "Bytes"}
	if diff := cmp.Diff(want, given); err != nil || diff != "" || doc.Text != "007" || doc.Time.Day() != 4 || doc.Bytes[0] != 1 {
		t.Errorf("%v\n%s\n%+v", err, diff, doc)
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"small: 128":                 "int8 holds exactly",
		"small: 1.5":                 "int8 holds exactly",
		"small: 0x10":                "want a number",
		"small: null":                "the value is missing",
		"count: -1":                  "uint64 holds exactly",
		"float: 1e39":                "float32 holds exactly",
		"number: +1":                 "json.Number holds exactly",
		"flag: yes":                  "want true or false",
		"pair: [1]":                  "want 2 members, got 1",
		"time: 03/04/2026":           "want a time",
		"time: ''":                   "want a time",
		"color: green":               "want one of red, blue",
		"keyed: [a]":                 "want a mapping, got a list",
		"text: {a: b}":               "got a mapping; if it is text, quote it",
		"byid: {a: true}":            "bad key",
		"byid: {1: true, 01: false}": `"01" is repeated`,
		"addrs: {'::1': nowhere}":    "ParseAddr",
		"big: many":                  "cannot unmarshal",
		"raw: [!!binary '*']":        "invalid base64",
		"bytes: ''":                  "want the name of a file",
		"media: [{url: [a]}]":        "want a single value",
		"shapes: [!Square {}]":       "no variant Square",
		"shapes: [{inner: a}]":       "2 variants",
		"shapes: [" + strings.Repeat("{inner: ", 60) + "a" + strings.Repeat("}", 60) + "]": "name one with a tag",
	} {
		if _, _, err := decode([]byte("version: 1\n"+text), yamlform.Partial, nil); err == nil || !strings.HasPrefix(err.Error(), "2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, err, want)
		}
	}
}

func TestAnUnlistedVariantIsNotWritten(t *testing.T) {
	if _, err := new(yamlform.Encoder).Marshal(model, &document{Shapes: []Shape{&Circle{}}}); err == nil {
		t.Error("no error")
	}
}

func TestParseNamesTheLineAtFault(t *testing.T) {
	for text, want := range map[string]string{
		"# nothing\n": "1: the file is empty",
		"version: 1\na:\n  b: 1\n  c: 2\n d: 3\n":    "5: did not find expected key",
		"version: 1\na: 1\nb: \x93quoted\x94\nc: 1":  "3: invalid leading UTF-8 octet; save the file as UTF-8",
		"version: 1\r\na:\r\n  b: 1\r\n  b: 2\r\n":   `4: the key "b" is repeated (first on line 3)`,
		"version: 1\na: Total: 5\n":                  "2: mapping values are not allowed in this context; put an ordinary space",
		"a: 1\nversion: 9\n":                         "2: version 9 is newer",
		"version: 1\na: &x [1]\nb: [*x, *x]\nc: 1\n": "3: aliases",
	} {
		if _, err := yamlform.Parse([]byte(text), 1); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestFindGoesAsFarAsItCan(t *testing.T) {
	root, err := yamlform.Parse([]byte("version: 1\na:\n  b: 1\n"), 1)
	if err != nil || yamlform.Find(root, "a", "b").Line != 3 || yamlform.Find(root, "a", "c").Line != 2 {
		t.Errorf("wrong line, or %v", err)
	}
}
