package parse_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/surecall/surecall/structured/parse"
	"github.com/surecall/surecall/structured/parse/testdata/types"
	"github.com/surecall/surecall/structured/shape"
)

// corpusCase is a line of testdata/*.jsonl. The cases are model-written and
// model-labelled, from the rules and not from the parser's output.
type corpusCase struct {
	ID, Type, Input string
	// Option is "whole" or a key of corpusOptions.
	Option string
	// Want is the value; absent, null and empty members are alike.
	Want json.RawMessage
	// Error is a kind, several joined by "|", or "any". With Want, either
	// outcome is right and any other value is wrong.
	Error string
}

var corpusOptions = map[string]parse.Option{
	"decimal-comma": parse.DecimalMark(','),
	"decimal-point": parse.DecimalMark('.'),
	"day-first":     parse.DayFirst(),
	"month-first":   parse.MonthFirst(),
}

var corpusUnions = []parse.Option{
	shape.Union[types.Action](types.Search{}, types.Reply{}, types.Transfer{}),
	shape.Union[types.Figure](types.Circle{}, types.Square{}),
}

var corpusTypes = map[string]func(*testing.T, string) propParser{
	"Action":   corpusParser[types.Action],
	"Actions":  corpusParser[[]types.Action],
	"Any":      corpusParser[any],
	"Bool":     corpusParser[bool],
	"ByYear":   corpusParser[map[int]string],
	"Category": corpusParser[types.Category],
	"Code":     corpusParser[types.Code],
	"Counts":   corpusParser[map[types.Category]int],
	"Event":    corpusParser[types.Event],
	"Figure":   corpusParser[types.Figure],
	"Float":    corpusParser[float64],
	"Floats":   corpusParser[[]float64],
	"Grade":    corpusParser[types.Grade],
	"Int":      corpusParser[int64],
	"Ints":     corpusParser[[]int],
	"Invoice":  corpusParser[types.Invoice],
	"Labels":   corpusParser[map[string]string],
	"Matrix":   corpusParser[[][]int],
	"Notes":    corpusParser[types.Notes],
	"People":   corpusParser[[]types.Person],
	"Person":   corpusParser[types.Person],
	"Receipt":  corpusParser[types.Receipt],
	"Scores":   corpusParser[map[string]float64],
	"String":   corpusParser[string],
	"Strings":  corpusParser[[]string],
	"Ticket":   corpusParser[types.Ticket],
	"Tree":     corpusParser[types.Tree],
}

// propParser is a parser of any type.
type propParser struct {
	parse func(text string) (any, []parse.Repair, error)
	shape *shape.Shape
}

func corpusParser[T any](t *testing.T, option string) propParser {
	return corpusParserWith[T](t, option == "whole", corpusOptions[option])
}

func corpusParserWith[T any](t *testing.T, whole bool, opts ...parse.Option) propParser {
	p, err := parse.New[T](append(opts, corpusUnions...)...)
	if err != nil {
		t.Fatal(err)
	}
	read := p.Parse
	if whole {
		read = p.ParseWhole
	}
	return propParser{shape: p.Shape(), parse: func(text string) (any, []parse.Repair, error) {
		res, err := read(text)
		return res.Value, res.Repairs, err
	}}
}

// eachCorpusCase runs f as a subtest for every case, with the case's parser.
func eachCorpusCase(t *testing.T, f func(*testing.T, corpusCase, propParser)) {
	files, _ := filepath.Glob("testdata/*.jsonl")
	if len(files) == 0 {
		t.Fatal("no cases in testdata")
	}
	parsers := map[[2]string]propParser{}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for line := range bytes.Lines(data) {
			var c corpusCase
			if err := json.Unmarshal(line, &c); err != nil || c.Want == nil && c.Error == "" {
				t.Fatalf("%s: a case needs want or error: %s (%v)", file, line, err)
			}
			key := [2]string{c.Type, c.Option}
			if parsers[key].parse == nil {
				parsers[key] = corpusTypes[c.Type](t, c.Option)
			}
			t.Run(strings.TrimSuffix(filepath.Base(file), ".jsonl")+"/"+c.ID, func(t *testing.T) { f(t, c, parsers[key]) })
		}
	}
}

func TestCorpus(t *testing.T) {
	eachCorpusCase(t, func(t *testing.T, c corpusCase, p propParser) {
		value, repairs, err := p.parse(c.Input)
		if problem := c.judge(value, err); problem != "" {
			t.Errorf("%s %q: %s", c.Type, c.Input, problem)
		}
		if err == nil && len(repairs) == 0 && !json.Valid([]byte(c.Input)) {
			t.Errorf("%s %q: no repair is recorded", c.Type, c.Input)
		}
	})
}

// judge returns what is wrong with an outcome, or "".
func (c corpusCase) judge(value any, err error) string {
	if err == nil {
		got, _ := json.Marshal(value)
		if c.Want == nil {
			return fmt.Sprintf("wrong value %s, want the error %s", got, c.Error)
		}
		if !cmp.Equal(corpusForm(got), corpusForm(c.Want)) {
			return fmt.Sprintf("wrong value %s, want %s", got, c.Want)
		}
		return ""
	}
	refusal, ok := errors.AsType[*parse.Error](err)
	switch {
	case !ok || refusal.Raw != c.Input || refusal.Offset < 0 || refusal.Offset > len(c.Input):
		return fmt.Sprintf("malformed error %#v", err)
	case c.Error == "":
		return fmt.Sprintf("needless refusal: %v", err)
	case c.Error != "any" && !slices.Contains(strings.Split(c.Error, "|"), string(refusal.Kind)):
		return fmt.Sprintf("wrong kind, want %s: %v", c.Error, err)
	}
	return ""
}

// corpusForm decodes JSON for comparison: numbers are exact, and null and
// empty members are left out of objects.
func corpusForm(text []byte) any {
	dec := json.NewDecoder(bytes.NewReader(text))
	dec.UseNumber()
	var value any
	if err := dec.Decode(&value); err != nil {
		return err.Error()
	}
	return corpusPrune(value)
}

func corpusPrune(value any) any {
	switch v := value.(type) {
	case json.Number:
		exact, _ := new(big.Rat).SetString(string(v))
		return json.Number(exact.RatString())
	case []any:
		for i := range v {
			v[i] = corpusPrune(v[i])
		}
		if len(v) == 0 {
			return nil
		}
	case map[string]any:
		for key := range v {
			if v[key] = corpusPrune(v[key]); v[key] == nil {
				delete(v, key)
			}
		}
		if len(v) == 0 {
			return nil
		}
	}
	return value
}
