package snapshot

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"joey/internal/store"
	"joey/internal/store/db"
	"joey/internal/workspace"
)

// anchor is a path, or the first above it that is not a folder now, and so would have to change with it.
func (w *work) anchor(path string) string {
	for _, parent := range above(path) {
		// Any other error is from above a root.
		if info, err := w.space.Stat(parent); workspace.IsMissing(err) || err == nil && !info.Mode.IsDir() {
			return parent
		}
	}
	return path
}

// scope returns the fewest paths that cover all that a change to these may touch.
func (w *work) scope(paths []string) []string {
	anchors := make([]string, len(paths))
	for i, path := range paths {
		anchors[i] = w.anchor(path)
	}
	return outermost(anchors)
}

// outermost returns, in order, the paths that lie within no other.
func outermost(paths []string) (tops []string) {
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	for _, path := range paths {
		if !slices.ContainsFunc(append(above(path), "."), func(top string) bool {
			_, given := slices.BinarySearch(paths, top)
			return given && top != path && workspace.Within(path, top)
		}) {
			tops = append(tops, path)
		}
	}
	return tops
}

// scan stores what is at the paths of a scope. It reads only the files that differ from an earlier state, or else from the last scan of the workspace.
// It leaves out a file that is over the quota, unless that lies within one of the whole paths, where "." does not count.
func (w *work) scan(paths, whole []string, earlier state) (state, error) {
	now := make(state, len(paths))
	for i, path := range paths {
		if w.anchor(path) == path {
			var err error
			if now[i], err = w.scanPath(path, whole, earlier); err != nil {
				return nil, err
			}
		}
		now[i].name = path
	}
	return now, nil
}

func (w *work) scanPath(path string, whole []string, earlier state) (entry, error) {
	const attempts = 5
	for attempt := 1; ; attempt++ {
		info, err := w.space.Stat(path)
		if workspace.IsMissing(err) {
			return entry{}, nil
		} else if err != nil {
			return entry{}, err
		}
		known := named(earlier, path)
		if known.kind != folder && info.Mode.IsDir() {
			last, err := w.db.Read.LastScan(w.ctx)
			if err != nil {
				return entry{}, err
			}
			known, _, _ = w.find(decode(last.State), path) // Without it, the scan is only slower.
		}
		known.name = ""
		s := &scanner{work: w, whole: whole, began: time.Now(), levels: []level{{known: []entry{known}}}}
		if known.kind == folder {
			s.sums = w.survey(path)
		}
		// A folder may go while it is being read.
		if err = w.space.Walk(w.ctx, path, s.visit); workspace.IsMissing(err) && attempt < attempts {
			continue
		}
		for err == nil && len(s.levels) > 1 {
			err = s.leave()
		}
		return named(s.levels[0].entries, ""), err
	}
}

// remember lets later scans build on one that covered the whole workspace.
func remember(now state) []store.Change {
	root := named(now, ".")
	if root.kind != folder {
		return nil
	}
	return []store.Change{func(ctx context.Context, q *db.Queries) error { return q.SetLastScan(ctx, encode(state{root})) }}
}

// scanner holds only the folders that it is in, however large the tree. The first level takes the top, under no name.
type scanner struct {
	*work
	whole  []string
	began  time.Time
	levels []level
	sums   map[string]uint64
}

type level struct {
	self entry
	// prefix starts the path of each of its entries.
	prefix string
	// known is nil unless the folder's earlier entries could be read.
	known, entries []entry
}

func (s *scanner) visit(node *workspace.Node) error {
	for !strings.HasPrefix(node.Path, s.levels[len(s.levels)-1].prefix) {
		if err := s.leave(); err != nil {
			return err
		}
	}
	if isSkipped(node) {
		return nil
	}
	parent, isTop := &s.levels[len(s.levels)-1], len(s.levels) == 1
	e := seen(node.Path[len(parent.prefix):], node.Info)
	if isTop {
		e.name = ""
	}
	known := named(parent.known, e.name)
	unchanged := known.hasContent() && known.stamp() == e.stamp() && node.Err == nil
	// The top folder is always entered, which shows whether what was stored is still there.
	if unchanged && (known.kind != folder || !isTop && s.sums != nil && s.sums[node.Path] == known.stamps) {
		parent.entries = append(parent.entries, known)
		return fs.SkipDir
	}

	err := s.take(node, &e)
	if errors.Is(err, errUnreadable) {
		if errors.Is(err, fs.ErrNotExist) || workspace.IsMissing(err) {
			return nil
		}
		e.kind, e.content, e.size, e.files, e.omitted = leftOut, hash{}, node.Size, 0, 1
	} else if err != nil {
		return err
	}
	if e.outside = known.outside; !unchanged {
		if e.outside, err = s.space.Mark(s.ctx, node.Path, node.Info); err != nil {
			return err
		}
	}
	if e.kind == leftOut || s.tooRecent(node.Changed) {
		e.inode, e.changed = 0, 0
	}
	if e.kind != folder {
		parent.entries = append(parent.entries, e)
		return nil
	}
	inside := level{self: e, prefix: node.Path + "/"}
	if node.Path == "." {
		inside.prefix = ""
	}
	inside.self.content = known.content
	inside.known, _ = s.children(known) // Without them, the scan is only slower.
	inside.entries = make([]entry, 0, len(inside.known))
	s.levels = append(s.levels, inside)
	return nil
}

// tooRecent reports whether a file could change again and keep its time, since the clock has yet to tick.
func (s *scanner) tooRecent(changed time.Time) bool {
	grain := 20 * time.Millisecond
	if changed.Nanosecond()%int(10*time.Millisecond) == 0 { // As on a memory card.
		grain = 2 * time.Second
	}
	return s.began.Sub(changed) < grain
}

func (s *scanner) keepsWhole(path string) bool {
	return slices.ContainsFunc(s.whole, func(top string) bool { return top != "." && workspace.Within(path, top) })
}

// take sets an entry's kind, and stores a file's or a link's content.
func (s *scanner) take(node *workspace.Node, e *entry) (err error) {
	switch {
	case node.Err != nil:
		return errors.Join(errUnreadable, node.Err)
	case node.Mode.IsDir():
		e.kind = folder
	case node.Mode&fs.ModeSymlink != 0:
		target, targetErr := node.Target()
		if targetErr != nil {
			return errors.Join(errUnreadable, targetErr)
		}
		e.kind = link
		e.content, e.size, err = s.put(strings.NewReader(target), int64(len(target)))
	case s.space.Fits(node.Size) != nil && !s.keepsWhole(node.Path):
		return errUnreadable
	default:
		content, openErr := node.Open()
		if openErr != nil {
			return errors.Join(errUnreadable, openErr)
		}
		defer func() { _ = content.Close() }()
		e.kind = file
		e.content, e.size, err = s.put(content, node.Size)
	}
	return err
}

// leave stores the innermost folder, unless it is as it was.
func (s *scanner) leave() (err error) {
	last := len(s.levels) - 1
	done := s.levels[last]
	for _, e := range done.entries {
		done.self.files, done.self.omitted = done.self.files+e.files, done.self.omitted+e.omitted
		if done.self.stamps += e.stamp() + e.stamps; e.kind != leftOut {
			done.self.size += e.size
		}
	}
	if done.known == nil || !slices.Equal(done.known, done.entries) {
		data := encode(done.entries)
		done.self.content, _, err = s.put(bytes.NewReader(data), int64(len(data)))
	}
	s.levels = s.levels[:last]
	s.levels[last-1].entries = append(s.levels[last-1].entries, done.self)
	return err
}
