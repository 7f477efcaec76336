package backup

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"compress/flate"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"time"

	"joey/internal/export"
	"joey/internal/fault"
	"joey/internal/workspace"
)

// BackupSummary is what went into a backup.
type BackupSummary struct { //nolint:revive // The API's types share one set of names.
	CreatedAt time.Time  `json:"created_at"`
	Size      int64      `json:"size" doc:"Of the backup, in bytes"`
	Encrypted bool       `json:"encrypted" doc:"Only then does it hold the secrets"`
	Files     int        `json:"files"`
	Closed    int        `json:"closed" doc:"How many closed paths were left out"`
	LeftOut   NotedPaths `json:"left_out"`
}

// Write streams a backup. With a passphrase it is encrypted, and holds the secrets too.
func (s *Service) Write(ctx context.Context, out io.Writer, passphrase string) (*BackupSummary, error) {
	if err := CheckPassphrase(passphrase); err != nil && passphrase != "" {
		return nil, err
	}
	end, err := s.begin()
	if err != nil {
		return nil, err
	}
	defer end()
	extent, _ := s.options.Workspace.Measure(ctx, ".") // Without it, progress has no total.
	p := &packer{
		ctx: ctx, space: s.options.Workspace, progress: s.enter(ctx, "packing", extent.Size+s.options.Store.Size()),
		summary: &BackupSummary{CreatedAt: s.options.Now().Truncate(time.Second), Encrypted: passphrase != ""},
		namer:   namer{taken: map[string]int{}, folders: map[string]string{}}, buffer: make([]byte, 32<<10),
	}
	written := &stage{ctx: ctx}
	buffered := bufio.NewWriterSize(io.MultiWriter(written, out), 64<<10)
	var plain io.WriteCloser = unclosed{buffered}
	if p.summary.Encrypted {
		if plain, err = encrypt(buffered, passphrase); err != nil {
			return nil, err
		}
	}
	if err := p.pack(plain, s.options.Exports); err != nil {
		return nil, err
	}
	if err := cmp.Or(plain.Close(), buffered.Flush()); err != nil {
		return nil, err
	}
	p.summary.Size = written.done.Load()
	s.last.Store(p.summary)
	return p.summary, nil
}

type unclosed struct{ io.Writer }

func (unclosed) Close() error { return nil }

type packer struct {
	ctx      context.Context
	space    *workspace.Workspace
	progress *stage
	summary  *BackupSummary
	zip      *zip.Writer
	namer    namer
	listing  bytes.Buffer
	listed   int
	buffer   []byte
}

func (p *packer) pack(out io.Writer, exports *export.Service) error {
	p.zip = zip.NewWriter(out)
	// The fastest level takes a fraction of the battery, and photos are no smaller at any other.
	deflater, _ := flate.NewWriter(nil, flate.BestSpeed)
	p.zip.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		deflater.Reset(w)
		return deflater, nil
	})
	document, err := p.create(exportName, 0o600, p.summary.CreatedAt)
	if err != nil {
		return err
	}
	if err := exports.Write(p.ctx, io.MultiWriter(p.progress, document), export.Options{Secrets: p.summary.Encrypted}); err != nil {
		return err
	}
	if err := cmp.Or(p.list(heading{listingVersion, p.summary.CreatedAt}), p.space.Walk(p.ctx, ".", p.visit)); err != nil {
		return err
	}
	listing, err := p.create(listingName, 0o600, p.summary.CreatedAt)
	if err == nil {
		_, err = p.listing.WriteTo(listing)
	}
	if err != nil {
		return err
	}
	return p.zip.Close()
}

func (p *packer) create(name string, mode fs.FileMode, modified time.Time) (io.Writer, error) {
	header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: modified}
	if header.SetMode(mode); mode.IsDir() {
		header.Name += "/"
	}
	return p.zip.CreateHeader(header)
}

func (p *packer) list(line any) error {
	err := json.NewEncoder(&p.listing).Encode(line)
	// Better no backup than one that a restore would refuse.
	if p.listed++; p.listed > maxEntries || p.listing.Len() > maxListingBytes {
		return &fault.Error{
			Kind:    fault.TooLarge,
			Code:    "backup_too_many_files",
			Message: fmt.Sprintf("The workspace has more files and folders than the %d that a backup holds.", maxEntries),
			Fix:     "Delete what can be fetched again, such as node_modules.",
		}
	}
	return err
}

func isScratch(node *workspace.Node) bool {
	name := filepath.Base(node.Path)
	if node.Mode.IsDir() {
		return node.Path == workspace.Temp || name == "__pycache__"
	}
	unfinished, _ := filepath.Match(Unfinished, name)
	return unfinished || node.Mode&fs.ModeIrregular != 0 && node.Err == nil
}

func (p *packer) visit(node *workspace.Node) (err error) {
	switch {
	case node.Path == ".":
		return node.Err
	case isScratch(node):
		return fs.SkipDir
	case p.space.Closed(node.Path) != nil:
		p.summary.Closed++
		return fs.SkipDir
	}
	next := item{Path: rawText(node.Path), Folder: node.Mode.IsDir(), Mode: node.Mode.Perm(), Modified: node.Modified.UTC()}
	if next.Outside, err = p.space.Mark(p.ctx, node.Path, node.Info); err != nil {
		return err
	}
	if node.Mode.IsRegular() && namesBackup(node.Path) {
		next.LeftOut = IsBackup
	} else if err = p.store(node, &next); errors.Is(err, errUnreadable) {
		if workspace.IsMissing(p.space.Exists(node.Path)) { // It was removed a moment ago.
			return fs.SkipDir
		}
		next.LeftOut = Unreadable
	} else if err != nil {
		return err
	}
	if next.LeftOut != "" {
		p.summary.LeftOut.add(NotedPath{Path: node.Path, Why: next.LeftOut})
	} else if !next.Folder {
		p.summary.Files++
	}
	if year := next.Modified.Year(); year < 0 || year > 9999 { // JSON has no such time.
		next.Modified = time.Time{}
	}
	return p.list(next)
}

var errUnreadable = errors.New("it cannot be read")

// readable tells a file that fails from a backup that cannot be written.
type readable struct{ io.Reader }

func (r readable) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = errUnreadable
	}
	return n, err
}

// store puts a node in the ZIP, and completes its item.
func (p *packer) store(node *workspace.Node, next *item) error {
	var content io.Reader
	switch {
	case node.Err != nil:
		return errUnreadable
	case node.Mode&fs.ModeSymlink != 0:
		target, err := node.Target()
		if err != nil {
			return errUnreadable
		}
		next.Link, content = rawText(target), bytes.NewBufferString(target)
	case !next.Folder:
		file, err := node.Open()
		if err != nil {
			return errUnreadable
		}
		defer func() { _ = file.Close() }()
		// A file that is replaced meanwhile has its own size, and may have its own mark.
		if now, err := p.space.Stat(node.Path); err == nil && now.Version() != node.Version() {
			mark, err := p.space.Mark(p.ctx, node.Path, now)
			if err != nil {
				return err
			}
			next.Outside = cmp.Or(next.Outside, mark)
		}
		info, err := file.Stat()
		if err != nil {
			return errUnreadable
		}
		content = io.LimitReader(file, info.Size()) // A log may grow for ever.
	}
	name := p.namer.name(node.Path, next.Folder)
	if name != node.Path {
		next.Stored = name
	}
	entry, err := p.create(filesFolder+"/"+name, node.Mode, node.Modified)
	if err == nil && content != nil {
		_, err = io.CopyBuffer(entry, p.progress.counting(readable{content}), p.buffer)
	}
	return err
}
