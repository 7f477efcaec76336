package git

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
)

var errBadPack = errors.New("the pack is damaged or incomplete")

// keepPack indexes a draft and, if it has all that is wanted, makes it part of the repository.
func (r *repo) keepPack(draft string, wanted []plumbing.Hash) error {
	file, err := r.dot.Open(draft)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	indexer := packIndexer{repo: r, scanner: packfile.NewScanner(file), onOffset: map[int64][]*packed{}, onHash: map[plumbing.Hash][]*packed{}}
	contents, err := indexer.index()
	if err != nil {
		return fmt.Errorf("%w: %w", errBadPack, err)
	}
	for _, hash := range wanted {
		if found, _ := contents.Contains(hash); !found {
			return errBadPack
		}
	}
	listing, err := r.draft(func(w io.Writer) error {
		_, err := idxfile.NewEncoder(w).Encode(contents)
		return err
	})
	if err != nil {
		return err
	}
	defer r.store.Reindex()
	// A pack without its index would make the repository unreadable.
	name := fmt.Sprintf("objects/pack/pack-%x", contents.PackfileChecksum)
	if err := r.place(listing, name+".idx"); err != nil {
		return err
	}
	return r.place(draft, name+".pack")
}

// packed is one object of a pack. A delta has no hash until it is resolved.
type packed struct {
	offset int64
	crc    uint32
	kind   plumbing.ObjectType
	hash   plumbing.Hash
}

// packIndexer holds an object in memory only if it is a delta or the base of one, and only within the quota
// for a file. go-git's parser holds each, whatever its size, beside a cache of 96 MB.
type packIndexer struct {
	*repo
	scanner *packfile.Scanner
	objects []*packed
	// The deltas that wait, by how they name their base.
	onOffset map[int64][]*packed
	onHash   map[plumbing.Hash][]*packed
}

func (p *packIndexer) index() (*idxfile.MemoryIndex, error) {
	_, count, err := p.scanner.Header()
	for ; err == nil && count > 0; count-- {
		err = p.scan()
	}
	if err != nil {
		return nil, err
	}
	checksum, err := p.scanner.Checksum()
	if err != nil {
		return nil, err
	}
	for _, object := range p.objects {
		if !object.kind.IsDelta() {
			if err := p.resolveOn(object); err != nil {
				return nil, err
			}
		}
	}
	var writer idxfile.Writer
	for _, object := range p.objects {
		if object.hash.IsZero() {
			return nil, packfile.ErrReferenceDeltaNotFound
		}
		writer.Add(object.hash, uint64(object.offset), object.crc)
	}
	if err := writer.OnFooter(checksum); err != nil {
		return nil, err
	}
	return writer.Index()
}

func (p *packIndexer) scan() error {
	header, err := p.scanner.NextObjectHeader()
	if err != nil {
		return err
	}
	if err := errors.Join(p.ctx.Err(), p.Space.Fits(header.Length)); err != nil {
		return err
	}
	object, hasher := &packed{offset: header.Offset, kind: header.Type}, plumbing.NewHasher(header.Type, header.Length)
	size, crc, err := p.scanner.NextObject(hasher)
	switch {
	case err != nil:
		return err
	case size != header.Length || !header.Type.Valid():
		return packfile.ErrInvalidObject
	case header.Type == plumbing.OFSDeltaObject:
		p.onOffset[header.OffsetReference] = append(p.onOffset[header.OffsetReference], object)
	case header.Type == plumbing.REFDeltaObject:
		p.onHash[header.Reference] = append(p.onHash[header.Reference], object)
	default:
		object.hash = hasher.Sum()
	}
	object.crc, p.objects = crc, append(p.objects, object)
	return nil
}

// resolveOn resolves the deltas that build on an object, and those that build on them.
func (p *packIndexer) resolveOn(root *packed) error {
	type step struct {
		delta *packed
		base  []byte
	}
	var steps []step
	follow := func(base *packed, content []byte) {
		for _, delta := range slices.Concat(p.onOffset[base.offset], p.onHash[base.hash]) {
			steps = append(steps, step{delta, content})
		}
		delete(p.onOffset, base.offset)
		delete(p.onHash, base.hash)
	}
	if len(p.onOffset[root.offset])+len(p.onHash[root.hash]) == 0 {
		return nil
	}
	content, err := p.inflate(root)
	if err != nil {
		return err
	}
	for follow(root, content); len(steps) > 0; {
		next := steps[len(steps)-1]
		steps = slices.Delete(steps, len(steps)-1, len(steps)) // This also lets go of the base.
		delta, err := p.inflate(next.delta)
		if err != nil {
			return err
		}
		// A delta starts with the sizes of its base and of its result.
		_, used := binary.Uvarint(delta)
		size, _ := binary.Uvarint(delta[max(used, 0):])
		if err := errors.Join(p.ctx.Err(), p.Space.Fits(int64(min(size, 1<<62)))); err != nil {
			return err
		}
		if content, err = packfile.PatchDelta(next.base, delta); err != nil {
			return err
		}
		next.delta.hash = plumbing.ComputeHash(root.kind, content)
		follow(next.delta, content)
	}
	return nil
}

func (p *packIndexer) inflate(object *packed) ([]byte, error) {
	header, err := p.scanner.SeekObjectHeader(object.offset)
	if err != nil {
		return nil, err
	}
	content := bytes.NewBuffer(make([]byte, 0, header.Length))
	_, _, err = p.scanner.NextObject(content)
	return content.Bytes(), err
}
