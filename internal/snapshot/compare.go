package snapshot

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"joey/internal/tool"
)

// difference is one path at two moments. What is below a folder has differences of its own.
type difference struct {
	path     string
	from, to entry
}

func byPath(a, b difference) int { return strings.Compare(a.path, b.path) }

// compare returns the differences below a folder, or between two states if the folder is ".". Each folder comes before what it holds.
func (w *work) compare(parent string, from, to []entry) (found []difference, _ error) {
	for len(from)+len(to) > 0 {
		var d difference
		order := len(to) - len(from)
		if len(from) > 0 && len(to) > 0 {
			order = byName(from[0], to[0])
		}
		if order <= 0 {
			d.from, from = from[0], from[1:]
		}
		if order >= 0 {
			d.to, to = to[0], to[1:]
		}
		if d.from == d.to {
			continue
		}
		if d.path = cmp.Or(d.from.name, d.to.name); parent != "." {
			d.path = parent + "/" + d.path
		}
		if !d.from.same(d.to) && d.path != "." {
			found = append(found, d)
		}
		below, err := w.compareBelow(d)
		if err != nil {
			return nil, err
		}
		found = append(found, below...)
	}
	return found, nil
}

func (w *work) compareBelow(d difference) ([]difference, error) {
	if d.unkept() || d.from.kind == d.to.kind && d.from.content == d.to.content {
		return nil, nil
	}
	from, fromErr := w.children(d.from)
	to, toErr := w.children(d.to)
	if err := cmp.Or(fromErr, toErr); err != nil {
		return nil, err
	}
	return w.compare(d.path, from, to)
}

func (d difference) unkept() bool { return d.from.kind == leftOut || d.to.kind == leftOut }

func (d difference) change() PathChange {
	change := PathChange{Path: d.path, Change: "changed", Outside: cmp.Or(d.from.outside, d.to.outside)}
	if d.from.kind == missing {
		change.Change = "added"
	} else if d.to.kind == missing {
		change.Change = "removed"
	}
	return change
}

func outsideOf(differences []difference) (outside string) {
	for _, d := range differences {
		outside = cmp.Or(outside, d.change().Outside)
	}
	return outside
}

// notable drops each folder that only came or went with its files, and puts git's own files last.
func notable(differences []difference) []difference {
	parents := map[string]bool{}
	for _, d := range differences {
		parents[filepath.Dir(d.path)] = true
	}
	var own, gits []difference
	for _, d := range slices.SortedFunc(slices.Values(differences), byPath) {
		switch {
		case parents[d.path] && (d.from.kind == missing || d.to.kind == missing):
		case strings.Contains("/"+d.path, "/.git/"):
			gits = append(gits, d)
		default:
			own = append(own, d)
		}
	}
	return append(own, gits...)
}

// shown are the notable differences that are not closed.
func (w *work) shown(differences []difference) []difference {
	return slices.DeleteFunc(notable(differences), func(d difference) bool { return w.space.Closed(d.path) != nil })
}

// nameSome lists the first few paths for a sentence, and counts the rest, closed ones among them.
func (w *work) nameSome(differences []difference) string {
	const most = 10
	var names []string
	for _, d := range differences {
		if len(names) < most && w.space.Closed(d.path) == nil {
			names = append(names, fmt.Sprintf("%q", tool.Clip(d.path, 200)))
		}
	}
	if len(names) == 0 {
		return "closed files"
	}
	list := strings.Join(names, ", ")
	if rest := len(differences) - len(names); rest > 0 {
		list += fmt.Sprintf(" and %d more", rest)
	}
	return list
}
