package jsonschema

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	engine "github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
)

// schemaError rewords an error of the engine's compiler as one line.
func schemaError(err error) error {
	text := err.Error()
	if load, ok := errors.AsType[*engine.LoadURLError](err); ok {
		text = fmt.Sprintf("%s: %v", load.URL, load.Err)
	}
	if invalid, ok := errors.AsType[*engine.SchemaValidationError](err); ok {
		if cause, ok := errors.AsType[*engine.ValidationError](invalid.Err); ok {
			text = metaschemaFault(invalid.URL, cause)
		}
	}
	return errors.New("bad schema: " + tidy(text))
}

// metaschemaFault may quote the schema, unlike a reason: a pattern is best found by its text.
func metaschemaFault(location string, err *engine.ValidationError) string {
	if names := refusedNames(err); len(names) > 0 { // the engine's path for these is unreliable
		return fmt.Sprintf("%s: the key %q is not a valid pattern or name", location, slices.Min(names))
	}
	v := firstViolation(err)
	for _, token := range v.path {
		location = childLocation(location, token)
	}
	text := location + ": " + v.message()
	if format, ok := v.ErrorKind.(*kind.Format); ok {
		text += ": " + format.Err.Error()
	}
	return text
}

func refusedNames(err *engine.ValidationError) (names []string) {
	if k, ok := err.ErrorKind.(*kind.PropertyNames); ok {
		return []string{k.Property}
	}
	for _, cause := range err.Causes {
		names = append(names, refusedNames(cause)...)
	}
	return names
}

var urlSecrets = regexp.MustCompile(`(://)[^\s/"@]*@|(\w)\?[^\s"#]*=[^\s"#]*`)

// tidy removes our own base URL from text, and the credentials and query of any other.
func tidy(text string) string {
	text = strings.NewReplacer(mainURL+": ", "", mainURL, "", baseURL, "").Replace(text)
	return urlSecrets.ReplaceAllString(text, "$1$2")
}
