package jsonschema

import (
	"cmp"
	"fmt"
	"math/big"
	"path"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6/kind"
)

func (v *violation) message() string {
	text, keyword, _ := v.describe()
	return text + " (" + keyword + ")"
}

// describe words a violation from the schema alone: the engines' own messages
// quote the value. member extends the path where the fault is one member's.
func (v *violation) describe() (text, keyword, member string) {
	if keywords := v.KeywordPath(); len(keywords) > 0 {
		keyword = keywords[0]
	}
	switch k := v.ErrorKind.(type) {
	case *kind.Required:
		return "is missing", keyword, keySegment(k.Missing[0])
	case *kind.Dependency:
		return fmt.Sprintf("is missing, though %q is present", k.Prop), "dependencies", keySegment(k.Missing[0])
	case *kind.DependentRequired:
		return fmt.Sprintf("is missing, though %q is present", k.Prop), keyword, keySegment(k.Missing[0])
	case *kind.AdditionalProperties:
		return "is not allowed", keyword, unnamedKey
	case *kind.PropertyNames:
		return "has a name that is not allowed", keyword, unnamedKey
	case *kind.Not:
		return "matches a schema that it must not", "not", ""
	case *kind.FalseSchema:
		if keyword = path.Base(v.location); !slices.Contains(closingKeywords, keyword) {
			keyword = "false"
		}
		return "is not allowed", keyword, ""
	}
	return v.requirement(), cmp.Or(keyword, "$ref"), ""
}

// closingKeywords are those commonly set to false to forbid further members or items.
var closingKeywords = []string{"items", "unevaluatedItems", "unevaluatedProperties"}

func (v *violation) requirement() string {
	switch k := v.ErrorKind.(type) {
	case *kind.Type:
		return fmt.Sprintf("must be %s, not %s", strings.Join(k.Want, " or "), k.Got)
	case *kind.Enum:
		return "must be one of the listed values"
	case *kind.Const:
		return "must be the stated value"
	case *kind.Format:
		return "must be a valid " + k.Want
	case *kind.Pattern:
		return "must match the pattern"
	case *kind.Minimum:
		return "must be at least " + brief(k.Want)
	case *kind.Maximum:
		return "must be at most " + brief(k.Want)
	case *kind.ExclusiveMinimum:
		return "must be greater than " + brief(k.Want)
	case *kind.ExclusiveMaximum:
		return "must be less than " + brief(k.Want)
	case *kind.MultipleOf:
		return "must be a multiple of " + brief(k.Want)
	case *kind.MinLength:
		return count("at least", k.Want, "character")
	case *kind.MaxLength:
		return count("at most", k.Want, "character")
	case *kind.MinItems:
		return count("at least", k.Want, "item")
	case *kind.MaxItems:
		return count("at most", k.Want, "item")
	case *kind.MinProperties:
		return count("at least", k.Want, "member")
	case *kind.MaxProperties:
		return count("at most", k.Want, "member")
	case *kind.Contains:
		return count("at least", 1, "matching item")
	case *kind.MinContains:
		return count("at least", k.Want, "matching item")
	case *kind.MaxContains:
		return count("at most", k.Want, "matching item")
	case *kind.AdditionalItems:
		return "has more items than the schema lists"
	case *kind.UniqueItems:
		return fmt.Sprintf("items %d and %d are equal", k.Duplicates[0], k.Duplicates[1])
	case *kind.OneOf:
		if len(k.Subschemas) > 0 {
			return "matches more than one alternative"
		}
	}
	return "matches none of the alternatives"
}

func count(bound string, n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("must have %s %d %s", bound, n, noun)
}

// brief spells a bound, in exponent form if it is very long.
func brief(bound *big.Rat) string {
	if text := decimal(bound); len(text) <= 40 {
		return string(text)
	}
	return new(big.Float).SetRat(bound).Text('g', 17)
}
