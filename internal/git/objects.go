package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/objfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/plumbing/storer"

	"joey/internal/fault"
)

// mostLoose is how many objects are written one to a file. More go into a pack, which needs only one sync.
const mostLoose = 32

var errChanging = &fault.Error{
	Kind:    fault.Conflict,
	Code:    "git_file_changing",
	Message: "A file changed while git was reading it, so nothing was added.",
	Fix:     "Wait for whatever is writing it, and try again.",
}

// streamed is an object whose content is opened only when it is needed.
type streamed struct {
	plumbing.EncodedObject
	hash plumbing.Hash
	kind plumbing.ObjectType
	size int64
	open func() (io.ReadCloser, error)
}

func (o *streamed) Hash() plumbing.Hash            { return o.hash }
func (o *streamed) Type() plumbing.ObjectType      { return o.kind }
func (o *streamed) Size() int64                    { return o.size }
func (o *streamed) Reader() (io.ReadCloser, error) { return o.open() }

// batch is objects on their way into the repository or to a server.
type batch map[plumbing.Hash]plumbing.EncodedObject

// encode adds a tree or a commit.
func (b batch) encode(write func(plumbing.EncodedObject) error) (plumbing.Hash, error) {
	encoded := &plumbing.MemoryObject{}
	err := write(encoded)
	b[encoded.Hash()] = encoded
	return encoded.Hash(), err
}

// batchStore is as much of a store as the pack encoder uses.
type batchStore struct {
	storer.EncodedObjectStorer
	batch batch
}

func (s batchStore) EncodedObject(_ plumbing.ObjectType, hash plumbing.Hash) (plumbing.EncodedObject, error) {
	return s.batch[hash], nil
}

// pack looks for no deltas, which would need the objects in memory.
func (b batch) pack(ctx context.Context, to io.Writer) error {
	hashes := slices.Collect(maps.Keys(b))
	plumbing.HashesSort(hashes)
	_, err := packfile.NewEncoder(watched{to, func(int) error { return ctx.Err() }}, batchStore{batch: b}, false).Encode(hashes, 0)
	return err
}

// watched asks before each write.
type watched struct {
	io.Writer
	allow func(size int) error
}

func (w watched) Write(p []byte) (int, error) {
	if err := w.allow(len(p)); err != nil {
		return 0, err
	}
	return w.Writer.Write(p)
}

func (r *repo) knows(hash plumbing.Hash) bool { return r.store.HasEncodedObject(hash) == nil }

// save writes the objects that are new to disk.
func (r *repo) save(objects batch) error {
	var size int64
	for hash, object := range objects {
		if r.knows(hash) {
			delete(objects, hash)
		} else if err := r.Space.Fits(object.Size()); err != nil {
			return err
		} else if object.Type() == plumbing.BlobObject {
			size += object.Size()
		}
	}
	if err := r.Space.Room(r.ctx, size); err != nil {
		return err
	}
	if len(objects) > mostLoose {
		draft, err := r.draft(func(w io.Writer) error { return objects.pack(r.ctx, w) })
		if err == nil {
			err = r.keepPack(draft, slices.Collect(maps.Keys(objects)))
		}
		if errors.Is(err, errBadPack) && r.ctx.Err() == nil {
			return errChanging
		}
		return err
	}
	for hash, object := range objects {
		draft, err := r.draft(func(w io.Writer) error { return r.deflate(object, w) })
		if err != nil {
			return err
		}
		if err := r.place(draft, fmt.Sprintf("objects/%x/%x", hash[:1], hash[1:])); err != nil {
			return err
		}
	}
	return nil
}

func (r *repo) deflate(object plumbing.EncodedObject, to io.Writer) error {
	loose := objfile.NewWriter(to)
	err := loose.WriteHeader(object.Type(), object.Size())
	if err == nil {
		err = r.pour(object, loose)
	}
	if err = errors.Join(err, loose.Close()); errors.Is(err, objfile.ErrOverflow) || err == nil && loose.Hash() != object.Hash() {
		return errChanging
	}
	return err
}

// pour copies an object's content until the operation is stopped.
func (r *repo) pour(object plumbing.EncodedObject, to io.Writer) error {
	content, err := object.Reader()
	if err != nil {
		return err
	}
	defer func() { _ = content.Close() }()
	if r.buffer == nil {
		r.buffer = make([]byte, 32<<10)
	}
	// A file would copy itself, through a new buffer each time.
	_, err = io.CopyBuffer(watched{to, func(int) error { return r.ctx.Err() }}, struct{ io.Reader }{content}, r.buffer)
	return err
}

// firstBytes is an object's content, or a little more than limit of it. It is never nil.
func (r *repo) firstBytes(object plumbing.EncodedObject, limit int) ([]byte, error) {
	content := bytes.NewBuffer([]byte{})
	if err := r.pour(object, watched{content, func(int) error {
		if content.Len() > limit {
			return io.ErrShortWrite
		}
		return nil
	}}); err != nil && !errors.Is(err, io.ErrShortWrite) {
		return nil, err
	}
	return content.Bytes(), nil
}
