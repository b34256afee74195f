package eval

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/surecall/surecall/internal/typemodel"
	"github.com/surecall/surecall/report"
	"github.com/surecall/surecall/structured/eval/internal/yamlform"
	"github.com/surecall/surecall/structured/llm"
	"github.com/surecall/surecall/structured/shape"
	"github.com/surecall/surecall/validate"
)

const caseVersion = 1

// caseFile is a case as it is stored. The nodes are read by the suite's types.
type caseFile struct {
	Version     int           `json:"version"`
	Name        string        `json:"name"`
	Description string        `json:"description"`
	Tags        []string      `json:"tags"`
	Captured    *capturedFrom `json:"captured"`
	Input       *yaml.Node    `json:"input"`
	Expect      expectFile    `json:"expect"`
	Reply       *string       `json:"reply"`
	Stop        llm.Stop      `json:"stop"`
}

type capturedFrom struct {
	Operation string       `json:"operation"`
	Class     report.Class `json:"class"`
	Rules     []string     `json:"rules"`
}

type expectFile struct {
	Value         *yaml.Node    `json:"value"`
	Fields        *yaml.Node    `json:"fields"`
	Tolerance     float64       `json:"tolerance"`
	Outcome       report.Class  `json:"outcome"`
	Rule          string        `json:"rule"`
	Assert        []string      `json:"assert"`
	Check         []string      `json:"check"`
	MaxLatency    time.Duration `json:"max_latency"`
	ReviewLatency time.Duration `json:"review_latency"`
}

// stopUnknown is a file's word for the zero Stop: most replies are complete.
const stopUnknown llm.Stop = "unknown"

var caseFormat, _ = modelOf[caseFile](nil)

func modelOf[V any](opts []shape.Option) (*typemodel.Type, error) {
	described, err := shape.Of[V](opts...)
	if err != nil {
		return nil, err
	}
	return rootOf(described), nil
}

func rootOf(s *shape.Shape) *typemodel.Type { return (*typemodel.Model)(s).Root() }

// caseReader turns the text of case files into cases.
type caseReader[In, T any] struct {
	input, output *typemodel.Type
	validators    []validate.Validator[T]
	readMedia     func(name string) (llm.Media, error)
}

// read leaves the line of the case's name in its source.
func (r *caseReader[In, T]) read(data []byte) (c Case[In, T], err error) {
	root, err := yamlform.Parse(data, caseVersion)
	if err != nil {
		return c, err
	}
	var file caseFile
	decoder := yamlform.Decoder{ReadMedia: r.readMedia}
	if err := decoder.Decode(root, "", caseFormat, &file); err != nil {
		return c, err
	}
	c = Case[In, T]{
		Name: file.Name, Description: file.Description, Tags: file.Tags,
		source:   fmt.Sprint(yamlform.Find(root, "name").Line),
		ruledOut: file.Captured != nil && file.Captured.Class != report.Parse,
	}
	if file.Input != nil {
		err = decoder.Decode(file.Input, "input", r.input, &c.Input)
	} else if reflect.TypeFor[In]().Size() > 0 {
		err = yamlform.Errorf(root, `the key "input" is missing`)
	}
	if err != nil {
		return c, err
	}
	if c.Reply, err = file.reply(root); err != nil {
		return c, err
	}
	c.Expect, err = r.expect(&file.Expect, root)
	return c, err
}

func (f *caseFile) reply(root *yaml.Node) (*llm.Reply, error) {
	stops := []llm.Stop{llm.StopComplete, llm.StopTokenLimit, llm.StopRefusal, stopUnknown}
	switch stop := cmp.Or(f.Stop, llm.StopComplete); {
	case !slices.Contains(stops, stop):
		return nil, yamlform.Errorf(yamlform.Find(root, "stop"), "stop: want one of %v, got %q", stops, stop)
	case f.Reply == nil && f.Stop != "":
		return nil, yamlform.Errorf(yamlform.Find(root, "stop"), "stop: there is no reply")
	case f.Reply == nil:
		return nil, nil
	case stop == stopUnknown:
		return &llm.Reply{Text: *f.Reply}, nil
	default:
		return &llm.Reply{Text: *f.Reply, Stop: stop}, nil
	}
}

func (r *caseReader[In, T]) expect(f *expectFile, root *yaml.Node) (e Expect[T], err error) {
	fail := func(key, format string, args ...any) (Expect[T], error) {
		return e, yamlform.Errorf(yamlform.Find(root, "expect", key), "expect: "+format, args...)
	}
	e = Expect[T]{Tolerance: f.Tolerance, Outcome: f.Outcome, Rule: f.Rule, MaxLatency: f.MaxLatency, ReviewLatency: f.ReviewLatency}
	if outcomes := append(report.Classes(), Clean); f.Outcome != "" && !slices.Contains(outcomes, f.Outcome) {
		return fail("outcome", "unknown outcome %q; the outcomes are %v", f.Outcome, outcomes)
	}
	if f.Value != nil && f.Fields != nil {
		return fail("fields", "give value or fields, not both")
	}
	if node := cmp.Or(f.Value, f.Fields); node != nil {
		name, decoder := "expect.value", yamlform.Decoder{Mode: yamlform.Whole, ReadMedia: r.readMedia}
		if f.Fields != nil {
			name, decoder.Mode = "expect.fields", yamlform.Partial
		}
		e.Value = new(T)
		if err := decoder.Decode(node, name, r.output, e.Value); err != nil {
			return e, err
		}
		if e.Fields = decoder.Given; f.Fields != nil && len(e.Fields) == 0 {
			return fail("fields", "fields is empty, so any value would pass")
		}
	}
	if e.Assert, err = r.lookUp(f.Assert); err != nil {
		return fail("assert", "%v", err)
	}
	if e.Check, err = r.lookUp(f.Check); err != nil {
		return fail("check", "%v", err)
	}
	if key, err := e.mistake(r.output); err != nil {
		return fail(key, "%v", err)
	}
	return e, nil
}

func (r *caseReader[In, T]) lookUp(wanted []string) (found []validate.Validator[T], _ error) {
	for _, name := range wanted {
		i := slices.IndexFunc(r.validators, func(v validate.Validator[T]) bool { return v.Name() == name })
		if i < 0 {
			return nil, fmt.Errorf("no validator is named %q; Suite.Validators has [%s]", name, names(r.validators))
		}
		found = append(found, r.validators[i])
	}
	return found, nil
}
