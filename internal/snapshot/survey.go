package snapshot

import (
	"encoding/binary"
	"io/fs"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sync/errgroup"

	"joey/internal/workspace"
)

// seen is an entry with what the file system says of it, and no more.
func seen(name string, info workspace.Info) entry {
	e := entry{name: name, mode: info.Mode, modified: info.Modified.UnixNano(), inode: info.Inode, changed: info.Changed.UnixNano()}
	if !info.Mode.IsDir() {
		e.size, e.files = info.Size, 1
	}
	return e
}

// isSkipped is true of a pipe, a socket or a device.
func isSkipped(node *workspace.Node) bool { return node.Mode&fs.ModeIrregular != 0 && node.Err == nil }

// stamp differs whenever an entry may have changed. It leaves out what is below a folder.
func (e entry) stamp() uint64 {
	data := make([]byte, 0, 128)
	if !e.mode.IsDir() {
		data = binary.LittleEndian.AppendUint64(data, uint64(e.size))
	}
	for _, number := range [...]uint64{uint64(e.mode), uint64(e.modified), e.inode, uint64(e.changed)} {
		data = binary.LittleEndian.AppendUint64(data, number)
	}
	return xxhash.Sum64(append(data, e.name...))
}

// surveyor sums the stamps below each folder, reading no file and nothing stored.
// A scan then enters only the folders whose sum has changed.
type surveyor struct {
	*work
	walkers errgroup.Group
	// deepest is the last depth at which a folder is likely to be worth a walker of its own.
	deepest int

	sumsMu sync.Mutex
	sums   map[string]uint64
}

// survey returns nil if it cannot tell.
func (w *work) survey(top string) map[string]uint64 {
	const mostWalkers, depths = 4, 3
	s := &surveyor{work: w, deepest: strings.Count(top, "/") + depths, sums: map[string]uint64{}}
	s.walkers.SetLimit(min(runtime.GOMAXPROCS(0), mostWalkers))
	s.walkers.Go(func() error { return s.walk(top) })
	if s.walkers.Wait() != nil {
		return nil
	}
	return s.sums
}

func (s *surveyor) walk(top string) error {
	direct := map[string]uint64{}
	err := s.space.Walk(s.ctx, top, func(node *workspace.Node) error {
		path := node.Path
		if path == top || isSkipped(node) {
			return nil
		}
		parent, name := filepath.Split(path)
		direct[parent] += seen(name, node.Info).stamp()
		if node.Mode.IsDir() && strings.Count(path, "/") < s.deepest && s.walkers.TryGo(func() error { return s.walk(path) }) {
			return fs.SkipDir
		}
		return nil
	})
	s.sumsMu.Lock()
	defer s.sumsMu.Unlock()
	for parent, sum := range direct {
		for _, folder := range above(parent) {
			s.sums[folder] += sum
		}
	}
	return err
}
