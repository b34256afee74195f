package parse

import "slices"

// fieldSet holds indexes of fields.
type fieldSet struct {
	low  uint64
	high []bool // from 64 on
}

func (s *fieldSet) reset(size int) {
	s.low = 0
	if size > 64 {
		s.high = append(s.high[:0], make([]bool, size-64)...)
	}
}

func (s *fieldSet) add(i int) {
	if i < 64 {
		s.low |= 1 << uint(i)
	} else {
		s.high[i-64] = true
	}
}

func (s *fieldSet) remove(i int) {
	if i < 64 {
		s.low &^= 1 << uint(i)
	} else {
		s.high[i-64] = false
	}
}

func (s *fieldSet) clone() fieldSet { return fieldSet{s.low, slices.Clone(s.high)} }

func (s *fieldSet) has(i int) bool {
	if i < 64 {
		return s.low&(1<<uint(i)) != 0
	}
	return s.high[i-64]
}
