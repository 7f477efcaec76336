package background

import (
	"bytes"
	"strings"
	"sync"
)

// MaxOutput is how much of the end of a command's output is kept, in bytes.
const MaxOutput = 64 << 10

// tail keeps the end of a stream.
type tail struct {
	mu    sync.Mutex
	kept  []byte
	total int64
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.total += int64(len(p))
	if t.kept = append(t.kept, p...); len(t.kept) > 2*MaxOutput {
		t.kept = append(t.kept[:0], t.kept[len(t.kept)-MaxOutput:]...)
	}
	return len(p), nil
}

// last returns up to limit bytes, and how many came before them.
func (t *tail) last(limit int) (text string, leftOut int64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	end := t.kept[max(len(t.kept)-min(limit, MaxOutput), 0):]
	// A word that is cut in two could be the end of a secret, which redaction would not know.
	if int64(len(end)) < t.total {
		start := bytes.IndexByte(end, '\n')
		if start < 0 || start == len(end)-1 {
			start = bytes.IndexAny(end, " \r\",")
		}
		end = end[start+1:]
	}
	return strings.ToValidUTF8(string(end), "\uFFFD"), t.total - int64(len(end))
}
