package parse_test

import (
	"encoding/json"
	"fmt"
	"math/big"
	"net/netip"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/surecall/surecall/structured/parse"
	"github.com/surecall/surecall/structured/parse/testdata/types"
	"github.com/surecall/surecall/structured/shape"
)

// kitchen has a field of every kind.
type kitchen struct {
	Int     int                `json:"int,omitempty"`
	Small   int8               `json:"small,omitempty"`
	Medium  uint16             `json:"medium,omitempty"`
	Rune    int32              `json:"rune,omitempty"`
	Large   uint64             `json:"large,omitempty"`
	Level   int                `json:"level,omitempty" enum:"-1,1"`
	Single  float32            `json:"single,omitempty"`
	Number  json.Number        `json:"number,omitempty"`
	Quoted  *float64           `json:"quoted,omitempty,string"`
	Twice   string             `json:"twice,omitempty,string"`
	Text    string             `json:"text,omitempty"`
	Bytes   []byte             `json:"bytes,omitempty"`
	Pair    *[2]string         `json:"pair,omitempty"`
	Time    time.Time          `json:"time,omitzero"`
	Addr    netip.Addr         `json:"addr,omitzero"`
	Big     *big.Int           `json:"big,omitempty"`
	Raw     json.RawMessage    `json:"raw,omitempty"`
	Any     any                `json:"any,omitempty"`
	ByID    map[int8]*kitchen  `json:"by_id,omitempty"`
	ByAddr  map[netip.Addr]int `json:"by_addr,omitempty"`
	Names   map[string]string  `json:"names,omitempty"`
	Counts  map[string]int     `json:"counts,omitempty"`
	List    []kitchen          `json:"list,omitempty"`
	Action  types.Action       `json:"action,omitempty"`
	Nothing []struct{}         `json:"nothing,omitempty"`
	*types.Payer
}

const fullKitchen = `{"int":-9223372036854775808,"small":-128,"medium":65535,"rune":7,"large":18446744073709551615,"level":-1,` +
	`"single":0.1,"number":1.50e3,"quoted":"2.5","twice":"\"a\"","text":"é\n😀","bytes":"aGk=","pair":["a","b"],` +
	`"time":"2026-03-04T05:06:07.5+01:00","addr":"10.0.0.1","big":123456789012345678901234567890,"raw":{"a":[1,null]},` +
	`"any":{"a":[1,"b",null,true,{}]},"by_id":{"-1":{"int":1},"2":null},"by_addr":{"::1":1},"names":{"a":"b"},"counts":{"a":1},` +
	`"list":[{"text":"x"},{"list":[{"int":2}]}],"nothing":[{},{}],"bank":"b","iban":"i"}`

func TestEveryKindOfField(t *testing.T) {
	p := newParser[kitchen](t, parse.Without(parse.AllRepairs))
	outcomes(t, p, fullKitchen, fullKitchen)
	outcomes(t, newParser[kitchen](t),
		`{"small":128}`, "mismatch at small",
		`{"small":-129}`, "mismatch at small",
		`{"medium":-1}`, "mismatch at medium",
		`{"large":18446744073709551616}`, "mismatch at large",
		`{"int":1.5e1,"medium":-0}`, `{"int":15}`,
		`{"level":2}`, "mismatch at level",
		`{"single":1e39}`, "mismatch at single",
		`{"number":"$1,234.50"}`, `{"number":1234.50}`,
		`{"number":true}`, "mismatch at number",
		`{"quoted":2,"twice":"a"}`, `{"quoted":"2","twice":"\"a\""}`,
		`{"quoted":"null"}`, `{}`,
		`{"bytes":[104,105]}`, `{"bytes":"aGk="}`,
		`{"bytes":"!"}`, "mismatch at bytes",
		`{"pair":["a"]}`, "mismatch at pair",
		`{"pair":["a","b","c"]}`, "mismatch at pair",
		`{"time":20260304}`, "mismatch at time",
		`{"big":"x"}`, "mismatch at big",
		`{'text':'a','raw':'b'}`, `{"text":"a","raw":"b"}`,
		`{"raw":{a:[1,None,True,False,],}}`, `{"raw":{"a":[1,null,true,false]}}`,
		`{"raw":null}`, `{"raw":null}`,
		`{"any":[.5, 007, 1.2.3, a b]}`, `{"any":[0.5,"007","1.2.3","a b"]}`,
		`{"any":NaN}`, "mismatch at any",
		`{"any":1e999}`, "mismatch at any",
		`{"by_id":{"1":{},"01":{"int":1}}}`, "ambiguous at by_id[*]",
		`{"by_id":{"300":{}}}`, "mismatch at by_id[*]",
		`{"list":"none"}`, "mismatch at list",
		`{"bank":"b"}`, "missing at iban",
		`{"int":1,"bank":null,"iban":null}`, `{"int":1}`,
		`{"bank":"b","iban":null}`, "missing at iban",
	)
}

// optional is written as null when it is unset; strict is not.
type (
	optional struct{ Value *int }
	strict   struct{ Value int }
)

func (o optional) MarshalJSON() ([]byte, error)     { return json.Marshal(o.Value) }
func (o *optional) UnmarshalJSON(text []byte) error { return json.Unmarshal(text, &o.Value) }
func (s *strict) UnmarshalJSON(text []byte) error   { return json.Unmarshal(text, &s.Value) }

func TestNullReachesOnlyUnmarshalersThatWriteIt(t *testing.T) {
	outcomes(t, newParser[[]optional](t), `[1,null]`, `[1,null]`)
	outcomes(t, newParser[[]strict](t), `[1,null]`, "missing at [1]")
}

func TestMoreThan64Fields(t *testing.T) {
	var fields []reflect.StructField
	var members []string
	for i := range 70 {
		fields = append(fields, reflect.StructField{Name: fmt.Sprint("F", i), Type: reflect.TypeFor[int]()})
		members = append(members, fmt.Sprintf(`"F%d":%[1]d`, i))
	}
	type wide any
	p := newParser[wide](t, shape.Union[wide](reflect.Zero(reflect.StructOf(fields)).Interface()))
	all := strings.Join(members, ",")
	outcomes(t, p, "{"+all+"}", "{"+all+"}", "{"+strings.Join(members[:69], ",")+"}", "missing at F69", "{"+all+`,"F68":0}`, "ambiguous at F68")
}

func TestUnionsWithoutATag(t *testing.T) {
	type (
		expr any
		neg  struct{ Neg expr }
		pair struct {
			Neg  expr
			Also int
		}
	)
	p := newParser[[]expr](t, shape.Union[expr](0, "", neg{}, pair{}))
	deep := "[" + strings.Repeat(`{"Neg":`, 200) + "1" + strings.Repeat(`,"Also":2}`, 200) + "]"
	outcomes(t, p,
		`[1,"1",{"Neg":"a"},{"Neg":1,"Also":2}]`, `[1,"1",{"Neg":"a"},{"Neg":1,"Also":2}]`,
		deep, deep, // would take for ever if each variant were read anew
		`[{"Neg":1,"Also":2,"x":3}]`, "ambiguous at [0]",
		`[true]`, "mismatch at [0]",
	)
}

func TestJSONTestSuite(t *testing.T) {
	files, _ := filepath.Glob("../../../shared/suites/json/y_*.json")
	if len(files) == 0 {
		t.Skip("no ../shared/suites/json beside the repository")
	}
	p := newParser[any](t)
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		var want any
		if err := json.Unmarshal(data, &want); err != nil {
			t.Fatal(err)
		}
		res, err := p.Parse(string(data))
		switch name := filepath.Base(file); {
		case name == "y_object_duplicated_key.json":
			outcomes(t, p, string(data), "ambiguous at [*]")
		case err != nil || !reflect.DeepEqual(res.Value, want) || len(res.Repairs) > 0 && !strings.Contains(name, "duplicated"):
			t.Errorf("%s: got %#v with repairs %v and error %v, want %#v", name, res.Value, res.Repairs, err, want)
		}
	}
}
