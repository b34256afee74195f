package jsonform_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"log/slog"
	"net/netip"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"github.com/surecall/surecall/internal/jsonform"
	"github.com/surecall/surecall/internal/typemodel"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type Size string

func (Size) Enum() []string { return []string{"small", `12" <large>`} }

type (
	Address struct {
		City string `json:"city"`
	}
	Item struct {
		Name string `json:"name" desc:"as printed\r\n\"total\": number\u2028}"`
		Size Size   `json:"size"`
	}
	Order struct {
		From    Address  `json:"from" desc:"the shop"`
		To      *Address `json:"to"`
		Items   []Item   `json:"items"`
		Largest *Size    `json:"largest"`
		Note    string   `json:"note,omitempty" enum:"gift,rush"`
	}
	Scalars struct {
		Flag   bool
		Small  int8
		Count  uint
		Exact  json.Number
		When   time.Time
		Wait   time.Duration
		Blob   []byte
		Point  [2]float64
		Host   netip.Addr
		Level  slog.Level
		Choice slog.Level `enum:"INFO,WARN"`
		ID     *int64     `json:",string"`
		Stars  int        `json:",string" enum:"1,2"`
		None   struct{}
	}
	Contact struct{ Phone, Email string }
	Loose   struct {
		Scores map[string]float64
		ByYear map[uint16]*string
		BySize map[Size]bool
		Extra  any
		Raw    json.RawMessage `json:",omitempty"`
		*Contact
	}
	Tree struct {
		Label    string `json:"label"`
		Children []Tree `json:"children"`
	}
	Expr interface{}
	Sum  struct {
		Op    string `json:"op" enum:"sum"`
		Terms []Expr `json:"terms"`
	}
	Nested map[string][]Nested
)

func model(t *testing.T, root reflect.Type) *typemodel.Type {
	t.Helper()
	m, err := typemodel.New(root, typemodel.Config{Unions: []typemodel.UnionSpec{{
		Interface: reflect.TypeFor[Expr](),
		Variants:  []reflect.Type{reflect.TypeFor[*Sum](), reflect.TypeFor[float64]()},
	}}})
	if err != nil {
		t.Fatal(err)
	}
	return m.Root()
}

func of[T any](t *testing.T) *typemodel.Type { return model(t, reflect.TypeFor[T]()) }

func samples(t *testing.T) map[string]*typemodel.Type {
	return map[string]*typemodel.Type{
		"order": of[Order](t), "scalars": of[Scalars](t), "loose": of[Loose](t), "tree": of[Tree](t),
		"forest": of[[]Tree](t), "union": of[*Expr](t), "nested": of[Nested](t),
	}
}

func indented(t *testing.T, schema []byte) string {
	var buf bytes.Buffer
	if err := json.Indent(&buf, schema, "", "  "); err != nil {
		t.Fatalf("%v in %s", err, schema)
	}
	return buf.String()
}

func TestGolden(t *testing.T) {
	for name, root := range samples(t) {
		t.Run(name, func(t *testing.T) {
			schema, err := jsonform.Strict(root)
			strict := fmt.Sprint(err)
			if err == nil {
				strict = indented(t, schema)
			}
			got := fmt.Sprintf("-- format --\n%s\n-- schema --\n%s\n-- strict --\n%s\n", jsonform.Format(root), indented(t, jsonform.Schema(root)), strict)
			file := filepath.Join("testdata", name+".golden")
			if *update {
				if err := os.WriteFile(file, []byte(got), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			want, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(strings.ReplaceAll(string(want), "\r\n", "\n"), got); diff != "" {
				t.Errorf("run with -update if this is intended (-want +got):\n%s", diff)
			}
		})
	}
}

func TestNamesAreDistinct(t *testing.T) {
	type outer = Address
	type address struct{ Street string }
	type 名 struct{ N int }
	format := jsonform.Format(of[struct {
		A, B outer
		C, D address
		E, F 名
		G, H struct{ X bool }
	}](t))
	for _, name := range []string{"Address", "Address2", "Value", "Value2"} {
		if strings.Count(format, "where "+name+" = ") != 1 {
			t.Errorf("%s is not defined once in:\n%s", name, format)
		}
	}
}

func TestSharedTypesAreWrittenOnce(t *testing.T) {
	root := reflect.TypeFor[int]()
	for range 12 {
		root = reflect.StructOf([]reflect.StructField{{Name: "L", Type: root}, {Name: "R", Type: root}})
	}
	m := model(t, root)
	if format, schema := len(jsonform.Format(m)), len(jsonform.Schema(m)); format > 1000 || schema > 3000 {
		t.Errorf("twelve types take %d bytes as a format and %d as a schema", format, schema)
	}
}
