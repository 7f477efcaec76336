package backup

import (
	"cmp"
	"context"
	"io"
	"os"
	"runtime"

	"golang.org/x/sync/errgroup"

	"joey/internal/export"
)

// Restoring is how a file is restored.
type Restoring struct {
	Passphrase string
	// Outside, if set, marks all that it brings as this kind of outside text, whatever the file says.
	Outside string
}

// Restore merges a backup, or a plain export, into what is here.
func (s *Service) Restore(ctx context.Context, file *io.SectionReader, how Restoring) (*RestoreReport, error) {
	end, err := s.begin()
	if err != nil {
		return nil, err
	}
	defer end()
	return s.restore(ctx, file, how)
}

// RestoreStream is Restore for a file that can be read only once. Its size is negative if it is not known.
func (s *Service) RestoreStream(ctx context.Context, from io.Reader, size int64, how Restoring) (*RestoreReport, error) {
	return s.withCopy(ctx, from, size, func(file *io.SectionReader) (*RestoreReport, error) { return s.restore(ctx, file, how) })
}

// Preview makes the checks of RestoreStream and says what it would do, without doing it.
func (s *Service) Preview(ctx context.Context, from io.Reader, size int64, how Restoring) (*RestoreReport, error) {
	return s.withCopy(ctx, from, size, func(file *io.SectionReader) (*RestoreReport, error) {
		checked, err := s.check(ctx, file, how)
		if err != nil {
			return nil, err
		}
		return checked.report(), nil
	})
}

// withCopy keeps a stream in a file that has no name, so that nothing can change it and a kill leaves none of it behind.
func (s *Service) withCopy(ctx context.Context, from io.Reader, size int64, use func(*io.SectionReader) (*RestoreReport, error)) (*RestoreReport, error) {
	end, err := s.begin()
	if err != nil {
		return nil, err
	}
	defer end()
	file, err := os.CreateTemp(s.options.Dir, "restoring-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	if err := cmp.Or(os.Remove(file.Name()), s.roomOnDisk(size)); err != nil {
		return nil, err
	}
	if size, err = io.Copy(file, s.enter(ctx, "receiving", max(size, 0)).counting(from)); err != nil {
		return nil, err
	}
	return use(io.NewSectionReader(file, 0, size))
}

// checked is a restore that has found nothing wrong, and has written nothing.
type checked struct {
	*contents
	steps []step
	// size is the bytes of the files that are to be written.
	size int64
	data export.ImportReport
}

func (s *Service) check(ctx context.Context, file *io.SectionReader, how Restoring) (_ *checked, err error) {
	s.enter(ctx, "checking", 0)
	c := &checked{}
	if c.contents, err = open(ctx, file, how.Passphrase); err != nil {
		return nil, err
	}
	if c.steps, err = plan(ctx, s.options.Workspace, c.contents); err != nil {
		return nil, err
	}
	const block = 4096
	var slack int64
	for _, next := range c.steps {
		if next.isDue() {
			c.size, slack = c.size+next.size, slack+block
		}
	}
	// The document is copied, and then stored with its index and a log of both.
	const documentCopies = 3
	if err := cmp.Or(s.roomInQuota(ctx, c.size), s.roomOnDisk(c.size+slack+documentCopies*c.documentSize)); err != nil {
		return nil, err
	}

	progress := s.enter(ctx, "checking", c.size+c.documentSize)
	if err := readThrough(ctx, c.steps, progress); err != nil {
		return nil, err
	}
	return c, reading(c.document, func(document io.Reader) (err error) {
		c.data, err = s.options.Exports.Check(ctx, progress.counting(document), export.Options{Secrets: c.secrets, Outside: how.Outside})
		return err
	})
}

// readThrough has the files that are due checked against their sizes and checksums.
func readThrough(ctx context.Context, steps []step, progress *stage) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, next := range steps {
		if next.isDue() && next.isFile() && running.Err() == nil {
			group.Go(func() error {
				return reading(next.open, func(content io.Reader) error {
					_, err := io.Copy(io.Discard, progress.counting(content))
					return err
				})
			})
		}
	}
	return cmp.Or(group.Wait(), context.Cause(ctx))
}

func (s *step) isDue() bool { return s.target != "" && !s.there }

func (s *Service) restore(ctx context.Context, file *io.SectionReader, how Restoring) (*RestoreReport, error) {
	c, err := s.check(ctx, file, how)
	if err != nil {
		return nil, err
	}
	if err := s.unpack(ctx, c, how.Outside); err != nil {
		return nil, err
	}
	progress := s.enter(ctx, "merging", c.documentSize)
	if err := reading(c.document, func(document io.Reader) (err error) {
		c.data, err = s.options.Exports.Import(ctx, progress.counting(document), export.Options{Secrets: c.secrets, Outside: how.Outside})
		return err
	}); err != nil {
		return nil, err
	}
	return c.report(), nil
}
