package snapshot

import (
	"cmp"
	"slices"
	"strings"

	"joey/internal/store/db"
)

// spareRepositories looks after those with later work, which may need what is to be removed without having changed
// any of its paths. What git has stored stays, and removing the repository's HEAD is a conflict.
func (w *work) spareRepositories(p *undoPlan, records []db.UndoRecord, now state) error {
	removals := map[string][]string{}
	for path, step := range p.steps {
		if repository, inside, _ := strings.Cut("/"+path, "/.git/"); step.to.kind == missing && (inside == "HEAD" || strings.HasPrefix(inside, "objects/")) {
			dot := (repository + "/.git")[1:]
			removals[dot] = append(removals[dot], path)
		}
	}
	for dot, paths := range removals {
		if whole, err := w.restoresWhole(p, records, now, dot); err != nil {
			return err
		} else if whole {
			continue
		}
		for _, path := range paths {
			if path == dot+"/HEAD" {
				p.conflicts = append(p.conflicts, path)
			} else {
				delete(p.steps, path)
			}
		}
	}
	return nil
}

// restoresWhole reports whether a plan puts all that is in a folder back as it was before the records.
func (w *work) restoresWhole(p *undoPlan, records []db.UndoRecord, now state, path string) (bool, error) {
	for _, record := range records {
		before, covered, errBefore := w.find(decode(record.StateBefore), path)
		present, _, errNow := w.find(now, path)
		if err := cmp.Or(errBefore, errNow); err != nil {
			return false, err
		} else if covered {
			changes, err := w.compareBelow(difference{path, present, before})
			return !slices.ContainsFunc(changes, func(d difference) bool { return p.steps[d.path].path == "" }), err
		}
	}
	return true, nil
}
