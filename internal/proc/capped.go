package proc

import (
	"bytes"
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
	if c.Dropped() == 0 {
		return strings.ToValidUTF8(string(c.head)+string(c.tail), "\uFFFD")
	}
	// A word that is cut in two could be part of a secret, which redaction would not know.
	const wordEnds, longestWord = " \t\r\n\",", 4 << 10
	head, tail := c.head, c.tail[len(c.tail)-c.Limit/2:]
	if end := bytes.LastIndexAny(head, wordEnds); end >= 0 && len(head)-end < longestWord {
		head = head[:end+1]
	}
	if start := bytes.IndexAny(tail, wordEnds); start >= 0 && start < min(longestWord, len(tail)-1) {
		tail = tail[start:]
	}
	return strings.ToValidUTF8(fmt.Sprintf("%s\n[%d bytes left out]\n%s", head, c.total-len(head)-len(tail), tail), "\uFFFD")
}
