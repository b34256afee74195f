package parse

import (
	"errors"
	"fmt"

	"github.com/surecall/surecall/internal/option"
	"github.com/surecall/surecall/internal/spelling"
)

// Option is a setting for [New]. The options of package shape are Options too.
type Option = option.Option

const (
	defaultSizeLimit  = 16 << 20
	defaultDepthLimit = 256
	// greatestDepthLimit is encoding/json's limit, and keeps the stack small.
	greatestDepthLimit = 10000
)

type settings struct {
	sizeLimit, depthLimit int
	off                   Family
	decimalMark           byte
	dateOrder             spelling.Order
	rules                 []rule
	errs                  []error
}

func newSettings(opts []Option) (*settings, error) {
	s := &settings{sizeLimit: defaultSizeLimit, depthLimit: defaultDepthLimit}
	option.Apply(s, opts)
	return s, errors.Join(s.errs...)
}

func (s *settings) require(ok bool, format string, args ...any) {
	if !ok {
		s.errs = append(s.errs, fmt.Errorf("parse: "+format, args...))
	}
}

// Without turns families of repairs off. A reply that needs one of them is
// refused. With [AllRepairs], only JSON that fits the type exactly is read.
func Without(families ...Family) Option {
	var off Family
	for _, f := range families {
		off |= f
	}
	return option.New(func(s *settings) { s.off |= off })
}

// DecimalMark says whether '.' or ',' is the decimal mark in text such as
// "1,234" or "€1.234", which is otherwise ambiguous. It changes neither a JSON
// number nor text that has one reading, such as "12,50".
func DecimalMark(mark rune) Option {
	return option.New(func(s *settings) {
		s.require(mark == '.' || mark == ',', "DecimalMark(%q): want '.' or ','", mark)
		s.decimalMark = byte(mark)
	})
}

// DayFirst reads 03/04/2026, which is otherwise ambiguous, as 3 April.
func DayFirst() Option {
	return option.New(func(s *settings) { s.dateOrder = spelling.DayFirst })
}

// MonthFirst reads 03/04/2026, which is otherwise ambiguous, as 4 March.
func MonthFirst() Option {
	return option.New(func(s *settings) { s.dateOrder = spelling.MonthFirst })
}

// MaxBytes sets the length of the longest reply. The default is 16 MiB.
func MaxBytes(n int) Option {
	return option.New(func(s *settings) {
		s.require(n > 0, "MaxBytes(%d): want a positive size", n)
		s.sizeLimit = n
	})
}

// MaxDepth sets how deep objects and lists may nest, up to 10,000. The default is 256.
func MaxDepth(n int) Option {
	return option.New(func(s *settings) {
		s.require(n > 0 && n <= greatestDepthLimit, "MaxDepth(%d): want 1 to %d", n, greatestDepthLimit)
		s.depthLimit = n
	})
}
