package parse

import (
	"encoding"
	"encoding/base64"
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"github.com/surecall/surecall/internal/slot"
	"github.com/surecall/surecall/internal/spelling"
	"github.com/surecall/surecall/internal/typemodel"
)

// fitToken stores the token, which is not null, as a value of n.
func (d *decoder) fitToken(n *node, at slot.Slot) bool {
	t := &d.tok
	switch n.kind {
	case typemodel.String:
		return d.fitString(n, at)
	case typemodel.Float:
		return (t.kind == tokNumber || d.asNumber(n)) && d.fitFloat(n, at)
	case typemodel.Int, typemodel.Uint:
		return (t.kind == tokNumber || d.asNumber(n)) && d.fitInteger(n, at)
	case typemodel.Number:
		if t.kind != tokNumber && !d.asNumber(n) {
			return false
		}
		*slot.As[string](at) = d.keep()
		return true
	case typemodel.Bool:
		return d.fitBool(n, at)
	}
	if n.enum != nil && !d.asMember(n.enum) || t.kind != tokString && !d.asString(n) {
		return false
	}
	switch n.kind {
	case typemodel.Time:
		return d.fitTime(n, slot.As[time.Time](at))
	case typemodel.Bytes:
		decoded, err := base64.StdEncoding.DecodeString(t.text)
		*slot.As[[]byte](at) = decoded
		return err == nil || d.mismatch(n, t.start)
	}
	return d.fitByMethod(n, at)
}

func (d *decoder) fitString(n *node, at slot.Slot) bool {
	if n.enum != nil && !d.asMember(n.enum) || d.tok.kind != tokString && !d.asString(n) {
		return false
	}
	*slot.As[string](at) = d.keep()
	return true
}

// fitByMethod hands the token to a type that reads itself.
func (d *decoder) fitByMethod(n *node, at slot.Slot) bool {
	var err error
	if n.kind == typemodel.Text {
		err = n.Pointer(at).(encoding.TextUnmarshaler).UnmarshalText([]byte(d.tok.text))
	} else {
		err = n.Pointer(at).(json.Unmarshaler).UnmarshalJSON([]byte(d.tok.json()))
	}
	return err == nil || d.refused(n, d.tok.start, err)
}

// asString checks that a token without quotes can stand for its own text.
func (d *decoder) asString(n *node) bool {
	switch t := &d.tok; {
	case n.kind == typemodel.Unmarshaler || n.kind == typemodel.Raw:
	case t.kind == tokNumber && d.top.repaired&(1<<fixMissingComma) != 0 && d.top.inList() && d.text[t.start-1] == ' ' && isDigit(d.text[t.start-2]):
		return d.fail(Ambiguous, t.start, "digits with a space between them are one string or two")
	case t.kind == tokNumber:
		d.repair(fixNumberAsString)
	case t.kind != tokBare || n.kind == typemodel.Bytes:
		return d.mismatch(n, t.start)
	case isPlaceholder(t.text) || isNotANumber(t.text) || strings.Trim(t.text, "?_-–—") == "":
		return d.fail(Mismatch, t.start, "want a value, not the name of a type or a placeholder")
	}
	return true
}

// asMember turns the token into the enum member that it spells.
func (d *decoder) asMember(enum *names) bool {
	i := enum.find(d.tok.text)
	if i < 0 || d.tok.kind > tokBare {
		switch i = enum.pick(d.tok.text); i {
		case notFound:
			return d.fail(Mismatch, d.tok.start, "want "+enum.choice())
		case several:
			return d.fail(Ambiguous, d.tok.start, "the value could be more than one member of the enum")
		}
		d.repair(fixEnumSpelling)
	}
	d.tok.kind, d.tok.owned, d.tok.text = tokString, true, enum.exact[i]
	return true
}

func (d *decoder) fitBool(n *node, at slot.Slot) bool {
	t := &d.tok
	value := t.kind == tokTrue
	if !value && t.kind != tokFalse {
		word := trimSpace(t.text)
		value = strings.EqualFold(word, "true") || strings.EqualFold(word, "yes")
		if !value && !strings.EqualFold(word, "false") && !strings.EqualFold(word, "no") {
			return d.mismatch(n, t.start)
		}
		d.repair(fixBoolSpelling)
	}
	*slot.As[bool](at) = value
	return n.enum == nil || n.enum.find(strconv.FormatBool(value)) >= 0 || d.mismatch(n, t.start)
}

func (d *decoder) fitTime(n *node, at *time.Time) bool {
	if at.UnmarshalText([]byte(d.tok.text)) == nil {
		return true
	}
	var err error
	if d.tok.kind == tokNumber {
		err = spelling.ErrInvalid // 20260304 is also a count of seconds
	} else {
		*at, err = spelling.Date(d.tok.text, d.dateOrder)
	}
	switch err {
	case nil:
		d.repair(fixDateFormat)
		return true
	case spelling.ErrAmbiguous:
		return d.fail(Ambiguous, d.tok.start, "the date has more than one reading; want RFC 3339, or see DayFirst and MonthFirst")
	}
	return d.mismatch(n, d.tok.start)
}

// isNotANumber reports whether bare text is how a language prints a float that JSON lacks.
func isNotANumber(text string) bool {
	switch strings.TrimLeft(text, "+-") {
	case "NaN", "nan", "Infinity", "inf":
		return true
	}
	return false
}
