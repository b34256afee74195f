package parse

import "strings"

// arena makes many short strings with few allocations. One of them keeps at
// most a block in memory.
type arena struct{ block strings.Builder }

const blockSize = 4 << 10

// join returns a copy of head followed by tail.
func (a *arena) join(head []byte, tail string) string {
	size, block := len(head)+len(tail), &a.block
	switch {
	case size > blockSize/8:
		block = new(strings.Builder)
		block.Grow(size)
	case block.Cap()-block.Len() < size:
		block.Reset()
		block.Grow(blockSize)
	}
	if len(head) > 0 {
		block.Write(head)
	}
	block.WriteString(tail)
	return block.String()[block.Len()-size:]
}
