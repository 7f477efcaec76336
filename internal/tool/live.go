package tool

import (
	"bytes"
	"strings"
	"sync"
	"time"
)

const (
	// livePiece is the most that is shown at once. Of more, the end is shown.
	livePiece = 4 << 10
	livePause = 100 * time.Millisecond
	// liveSlowing is how many bytes shown add a second to the pause, since a turn keeps its events in memory.
	liveSlowing = 16 << 10
)

// live passes on what a running call prints, as whole lines, so that no secret is split past redaction.
type live struct {
	redact func(string) string
	show   func(text string)

	mu      sync.Mutex
	waiting []byte
	// behind means that the start of what waits has been dropped.
	behind bool
	shown  int
	timer  *time.Timer
	ended  bool
}

func (l *live) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.waiting)+len(p) > livePiece {
		kept := max(livePiece-len(p), 0)
		l.waiting, l.behind = append(l.waiting[:0], l.waiting[len(l.waiting)-kept:]...), true
	}
	l.waiting = append(l.waiting, p[max(len(p)-livePiece, 0):]...)
	if l.timer == nil && !l.ended {
		l.timer = time.AfterFunc(livePause+time.Duration(l.shown)*time.Second/liveSlowing, l.flush)
	}
	return len(p), nil
}

func (l *live) flush() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.timer = nil
	end := bytes.LastIndexAny(l.waiting, "\r\n") + 1
	if end == 0 || l.ended {
		return
	}
	text := string(l.waiting[:end])
	if l.behind {
		text = "…" + text[strings.IndexAny(text, "\r\n"):]
	}
	l.waiting, l.behind, l.shown = append(l.waiting[:0], l.waiting[end:]...), false, l.shown+len(text)
	l.show(l.redact(strings.ToValidUTF8(text, "\uFFFD")))
}

// end drops what still waits, which the result holds.
func (l *live) end() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.ended = true; l.timer != nil {
		l.timer.Stop()
	}
}
