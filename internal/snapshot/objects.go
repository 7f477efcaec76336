package snapshot

import (
	"crypto/sha256"
	"database/sql"
	"errors"
	digests "hash"
	"io"
	"io/fs"
	"os"
	"strings"

	"joey/internal/fault"
	"joey/internal/store/db"
	"joey/internal/workspace"
)

var errDamaged = &fault.Error{
	Code:    "history_damaged",
	Message: "The kept copy is missing from the history folder, or is damaged.",
	Fix:     "Try another snapshot. To make room, delete snapshots or lower workspace.history_mb, and leave that folder alone.",
}

func (w *work) locate(sum hash) (db.Object, error) {
	if object, ok := w.fresh[sum]; ok {
		return object, nil
	}
	return w.db.Read.GetObject(w.ctx, sum[:])
}

// checked is an object that fails at its end unless it is whole. It outlives the work that opened it.
type checked struct {
	io.Closer
	content *io.SectionReader
	digest  digests.Hash
	want    hash
	left    int64
}

// Read holds back the last bytes of a damaged object, so that it never passes for whole.
func (c *checked) Read(into []byte) (int, error) {
	n, err := c.content.Read(into)
	c.digest.Write(into[:n])
	if c.left -= int64(n); (c.left == 0 || err == io.EOF) && hash(c.digest.Sum(nil)) != c.want {
		return 0, errDamaged
	}
	return n, err
}

func (w *work) open(sum hash) (*checked, error) {
	object, err := w.locate(sum)
	var pack *os.File
	if err == nil {
		pack, err = os.Open(w.packPath(object.Pack))
	}
	if errors.Is(err, sql.ErrNoRows) || errors.Is(err, fs.ErrNotExist) {
		return nil, errDamaged
	} else if err != nil {
		return nil, err
	}
	return &checked{Closer: pack, content: io.NewSectionReader(pack, object.Start, object.Size), digest: sha256.New(), want: sum, left: object.Size}, nil
}

func (w *work) read(sum hash) ([]byte, error) {
	object, err := w.open(sum)
	if err != nil {
		return nil, err
	}
	defer func() { _ = object.Close() }()
	data := make([]byte, object.left)
	_, err = io.ReadFull(object, data)
	return data, err
}

// children are none, unless the entry is a folder.
func (w *work) children(e entry) ([]entry, error) {
	if e.kind != folder {
		return nil, nil
	}
	data, err := w.read(e.content)
	if err != nil {
		return nil, err
	}
	return decode(data), w.ctx.Err()
}

// find returns what a state has at a path, and whether it covers that path at all.
func (w *work) find(s state, path string) (_ entry, covered bool, err error) {
	for _, top := range append([]string{"."}, append(above(path), path)...) {
		found := named(s, top)
		if found.name == "" || !workspace.Within(path, top) {
			continue
		} else if top == path {
			return found, true, nil
		}
		for name := range strings.SplitSeq(strings.TrimPrefix(path, top+"/"), "/") {
			if found.kind == leftOut && found.mode.IsDir() {
				break // Nothing is known of what is in it.
			} else if found.kind != folder {
				return entry{}, true, nil
			}
			entries, known := w.folders[found.content]
			if !known {
				if entries, err = w.children(found); err != nil {
					return entry{}, true, err
				}
				w.folders[found.content] = entries
			}
			found = named(entries, name)
		}
		return found, true, nil
	}
	return entry{}, false, nil
}
