package proc

import (
	"fmt"
	"strings"
)

// Capped keeps the start and the end of a stream: a build names its error last.
type Capped struct {
	Limit      int
	total      int
	head, tail []byte
}

func (c *Capped) Write(p []byte) (int, error) {
	c.total += len(p)
	half := c.Limit / 2
	room := min(half-len(c.head), len(p))
	c.head, c.tail = append(c.head, p[:room]...), append(c.tail, p[room:]...)
	if len(c.tail) > 2*half {
		c.tail = append(c.tail[:0], c.tail[len(c.tail)-half:]...)
	}
	return len(p), nil
}

// Dropped is how many bytes of the middle are gone.
func (c *Capped) Dropped() int { return max(c.total-c.Limit/2*2, 0) }

func (c *Capped) String() string {
	text := string(c.head) + string(c.tail)
	if dropped := c.Dropped(); dropped > 0 {
		text = fmt.Sprintf("%s\n[%d bytes left out]\n%s", c.head, dropped, c.tail[len(c.tail)-c.Limit/2:])
	}
	return strings.ToValidUTF8(text, "\uFFFD")
}
