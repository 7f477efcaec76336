package git

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"

	"joey/internal/workspace"
)

// longestDiff is the length past which no further file is compared.
const longestDiff = 256 << 10

// DiffOptions say what to compare. The default is the last commit with the folder, new files included.
type DiffOptions struct {
	// File is a file or folder, from the path on.
	File string
	// Staged compares the last commit with the index.
	Staged bool
	// Commit compares that commit with the one before it.
	Commit string
}

// Diff returns a unified diff.
func (s *Service) Diff(ctx context.Context, path string, options DiffOptions) (string, error) {
	var diff strings.Builder
	err := s.look(ctx, path, func(r *repo) error {
		from, err := s.Space.Clean(path)
		if err != nil {
			return err
		}
		wanted, err := s.Below(r.folder, from, []string{options.File})
		if err != nil {
			return err
		}
		c := comparison{repo: r}
		if options.Commit != "" {
			err = c.ofCommit(options.Commit)
		} else {
			err = c.ofWork(options.Staged)
		}
		if err != nil {
			return err
		}
		if options.File != "" && !c.includes(wanted) {
			return noMatch(options.File)
		}
		for _, name := range differing(c.before, c.after) {
			if !covers(wanted, name) || r.closed(name) != nil {
				continue
			}
			if diff.Len() > longestDiff {
				diff.WriteString("\\ More files differ. Ask for one by name\n")
				break
			}
			text, err := c.file(name)
			if err != nil {
				return err
			}
			diff.WriteString(text)
		}
		return nil
	})
	return diff.String(), err
}

type comparison struct {
	*repo
	before, after listing
	// edits are the files of after whose content is in the folder. They have no hash.
	edits map[string]edit
}

func (c *comparison) ofCommit(revision string) error {
	hash, err := c.resolve(revision)
	if err != nil {
		return err
	}
	commit, err := object.GetCommit(c.store, hash)
	if err != nil {
		return err
	}
	if c.before, err = c.files(append(c.parents(commit), plumbing.ZeroHash)[0]); err != nil {
		return err
	}
	c.after, err = c.files(hash)
	return err
}

func (c *comparison) ofWork(onlyStaged bool) error {
	_, commit, err := c.head()
	if err != nil {
		return err
	}
	if c.before, err = c.files(commit); err != nil {
		return err
	}
	stage, err := c.readStage()
	if err != nil {
		return err
	}
	if c.after = stage.files(); onlyStaged {
		return nil
	}
	c.edits, err = c.scan(stage)
	for name, edit := range c.edits {
		if edit.state == Deleted {
			delete(c.after, name)
		} else if !edit.info.Mode.IsDir() {
			c.after[name] = version{mode: c.mode(edit.info, c.after[name].mode)}
		}
	}
	return err
}

// includes tells a file that is unchanged from one that is not there to compare.
func (c *comparison) includes(wanted []string) bool {
	names := slices.AppendSeq(slices.AppendSeq(slices.Collect(maps.Keys(c.before)), maps.Keys(c.after)), maps.Keys(c.edits))
	return slices.ContainsFunc(names, func(name string) bool { return covers(wanted, name) })
}

func (c *comparison) file(name string) (string, error) {
	from, to := c.before[name], c.after[name]
	before, err := c.start(name, from)
	if err != nil {
		return "", err
	}
	after, err := c.start(name, to)
	if err != nil {
		return "", err
	}
	text := workspace.Diff(name, before, after)
	switch {
	case text == "" && len(after) > workspace.DiffLimit: // Only their starts are alike.
		text = workspace.Diff(name, []byte{}, after)
	case from.exists() && to.exists() && from.mode != to.mode:
		if text == "" {
			text = fmt.Sprintf("--- a/%[1]s\n+++ b/%[1]s\n", strings.ReplaceAll(name, "\n", `\n`))
		}
		text += fmt.Sprintf("\\ The mode changes from %o to %o\n", uint32(from.mode), uint32(to.mode))
	}
	return text, nil
}

// start is enough of a version to compare it, or to know that it is too large. It is nil for none.
func (c *comparison) start(name string, v version) (_ []byte, err error) {
	var blob plumbing.EncodedObject
	switch {
	case !v.exists():
		return nil, nil
	case v.mode == filemode.Submodule:
		return fmt.Appendf(nil, "Subproject commit %s\n", v.hash), nil
	case v.hash.IsZero():
		blob, err = c.normalised(name, c.onDisk(name, c.edits[name].info), c.before[name].hash)
	default:
		blob, err = c.store.EncodedObject(plumbing.BlobObject, v.hash)
	}
	if err != nil {
		return nil, err
	}
	return c.firstBytes(blob, workspace.DiffLimit)
}
