package main

import (
	"cmp"
	"fmt"
	"io"
	"runtime"
	"strings"

	"github.com/prometheus/procfs"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// figure is what one program scored in one row. Less is better; for a claim, the value counts faults.
type figure struct {
	value float64
	// note follows the value, and words stand in its place.
	note, words string
}

type unit struct {
	format string
	size   float64
}

var (
	inWords  = unit{}
	inCount  = unit{"%.0f", 1}
	inTimes  = unit{"%.2f×", 1}
	inBytes  = unit{"%.0f B", 1}
	inKB     = unit{"%.1f KB", 1e3}
	inMB     = unit{"%.1f MB", 1e6}
	inMiB    = unit{"%.1f MiB", 1 << 20}
	inMillis = unit{"%.2f ms", 1e6}
)

func (u unit) show(f figure) string {
	if f.words != "" {
		return f.words
	}
	text := message.NewPrinter(language.English).Sprintf(u.format, f.value/u.size)
	if f.note != "" {
		text += " (" + f.note + ")"
	}
	return text
}

type target struct {
	text  string
	limit float64
	// relative limits are shares of the peer's figure.
	relative bool
}

func atMost(limit float64, text string) *target { return &target{text: text, limit: limit} }
func ofPeer(share float64, text string) *target { return &target{text, share, true} }
func claim(text string) *target                 { return atMost(0, text) }

type verdict string

const (
	holds    verdict = "holds"
	misses   verdict = "**misses**"
	unjudged verdict = "not judged: needs `-peer`"
	failed   verdict = "**not measured**"
)

// judge takes Joey's figure, and then the peer's if there is one.
func (t *target) judge(figures []figure) verdict {
	if t == nil {
		return ""
	}
	limit := t.limit
	if t.relative {
		if len(figures) < 2 {
			return unjudged
		}
		limit *= figures[1].value
	}
	if figures[0].value <= limit {
		return holds
	}
	return misses
}

// cells are Joey's figure, the peer's and their ratio.
func (r row) cells(figures []figure) (cells [3]string) {
	for i, f := range figures {
		cells[i] = r.unit.show(f)
	}
	if len(figures) == 2 && figures[1].words == "" && figures[1].value > 0 {
		cells[2] = fmt.Sprintf("%.3f×", figures[0].value/figures[1].value)
	}
	return cells
}

// report prints each row as soon as it is measured.
func report(out io.Writer, l *lab, chosen []row) error {
	line := func(name string, cells [3]string, goal string, v verdict) {
		figures := cells[:2*len(l.programs)-1]
		_, _ = fmt.Fprintf(out, "| %s | %s | %s | %s |\n", name, strings.Join(figures, " | "), goal, v)
	}
	_, _ = fmt.Fprintf(out, "Measured on %s, against an instant model on loopback. Times are medians of %d (start: of %d).\n\n", hardware(), samples, starts)
	line("Row", [3]string{"Joey", "PicoClaw", "Ratio"}, "Target", "Verdict")
	line("---", [3]string{"---", "---", "---"}, "---", "---")

	var problems []string
	for _, r := range chosen {
		programs, goal := l.programs[:1], ""
		if r.target != nil {
			programs, goal = l.programs, r.target.text
		}
		figures, err := r.measure(l, programs)
		l.stopDaemons()
		if l.ctx.Err() != nil {
			return l.ctx.Err()
		}
		if err != nil {
			line(r.name, [3]string{}, goal, failed)
			problems = append(problems, fmt.Sprintf("%s: %v", r.name, err))
			continue
		}
		v := r.target.judge(figures)
		line(r.name, r.cells(figures), goal, v)
		if v == misses {
			problems = append(problems, r.name+": the target is missed")
		}
	}
	if len(problems) > 0 {
		return fmt.Errorf("%d of %d rows failed\n%s", len(problems), len(chosen), strings.Join(problems, "\n"))
	}
	return nil
}

func hardware() string {
	var name, memory string
	if system, err := procfs.NewDefaultFS(); err == nil {
		if cpus, _ := system.CPUInfo(); len(cpus) > 0 {
			name = cpus[0].ModelName
		}
		if info, _ := system.Meminfo(); info.MemTotalBytes != nil {
			memory = fmt.Sprintf("%.1f GiB, ", float64(*info.MemTotalBytes)/(1<<30))
		}
	}
	return fmt.Sprintf("%s (%d cores, %s%s/%s)", cmp.Or(name, "an unnamed processor"), runtime.NumCPU(), memory, runtime.GOOS, runtime.GOARCH)
}
