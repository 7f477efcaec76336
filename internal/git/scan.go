package git

import (
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/index"

	"joey/internal/workspace"
)

// edit is a file in the folder that is not as the index has it.
type edit struct {
	state State
	// info is zero for a file that is gone.
	info workspace.Info
}

// scanner compares the folder with the index. It reads only files that look different and have the same size.
type scanner struct {
	*repo
	stage *stage
	// tracked has each file of the index, and each folder above one, with whether the walk has yet to come to it.
	tracked map[string]bool
	// ignores has the patterns for each folder entered, and nil for one that is itself ignored.
	ignores map[string]*patterns
	edits   map[string]edit
}

// scan leaves out what is closed. A repository inside this one is untracked, with a slash after its name.
func (r *repo) scan(s *stage) (map[string]edit, error) {
	excludes, err := r.excludes()
	if err != nil {
		return nil, err
	}
	c := scanner{repo: r, stage: s, tracked: make(map[string]bool, len(s.entries)), ignores: map[string]*patterns{}, edits: map[string]edit{}}
	for name := range s.entries {
		c.tracked[name] = true
		for folder, _ := path.Split(name); folder != "" && !c.tracked[folder]; folder, _ = path.Split(folder[:len(folder)-1]) {
			c.tracked[folder] = true
		}
	}
	if err := r.Space.Walk(r.ctx, r.folder, func(node *workspace.Node) error {
		if node.Path == r.folder {
			return c.enter("", &excludes, node)
		}
		return c.visit(strings.TrimPrefix(node.Path, r.folder+"/"), node)
	}); err != nil {
		return nil, err
	}
	for name := range s.entries {
		if c.tracked[name] {
			c.add(name, edit{state: Deleted})
		}
	}
	return c.edits, nil
}

func (c *scanner) add(name string, found edit) {
	if c.closed(name) == nil {
		c.edits[name] = found
	}
}

func (c *scanner) enter(folder string, above *patterns, node *workspace.Node) error {
	if node.Err != nil {
		// What cannot be seen has not been deleted.
		for name := range c.stage.entries {
			c.tracked[name] = c.tracked[name] && !strings.HasPrefix(name, folder)
		}
		return nil //nolint:nilerr // Git too goes on without it.
	}
	if above == nil {
		return nil
	}
	content, err := c.rules(folder + ".gitignore")
	c.ignores[folder] = new(above.with(folder, content))
	return err
}

func (c *scanner) visit(name string, node *workspace.Node) error {
	folder, base := path.Split(name)
	entry, ignores := c.stage.entries[name], c.ignores[folder]
	ignored := func() bool { return ignores == nil || ignores.match(name, node.Mode.IsDir()) }
	switch {
	case !safeName(base):
		return fs.SkipDir
	case node.Mode.IsDir() && entry != nil && entry.Mode == filemode.Submodule:
		c.tracked[name] = false
		return fs.SkipDir
	case node.Mode.IsDir() && c.tracked[name+"/"]:
		if ignored() {
			ignores = nil
		}
		return c.enter(name+"/", ignores, node)
	case node.Mode.IsDir() && ignored():
		return fs.SkipDir
	case node.Mode.IsDir() && c.Space.Exists(node.Path+"/"+Dir) == nil:
		c.add(name+"/", edit{Untracked, node.Info})
		return fs.SkipDir
	case node.Mode.IsDir():
		return c.enter(name+"/", ignores, node)
	case node.Mode&fs.ModeIrregular != 0:
		c.tracked[name] = false
		return nil
	case entry == nil:
		if !ignored() {
			c.add(name, edit{Untracked, node.Info})
		}
		return nil
	}
	c.tracked[name] = false
	return c.compare(entry, node.Info)
}

func (c *scanner) compare(entry *index.Entry, info workspace.Info) error {
	switch {
	case entry.IntentToAdd:
		c.add(entry.Name, edit{Added, info})
		return nil
	case looksAsNoted(entry, info):
		return nil
	case entry.Size == 0 || entry.Size == uint32(info.Size):
		now, _, err := c.read(entry.Name, info, entry.Mode)
		if err != nil || now == (version{entry.Mode, entry.Hash}) {
			c.stage.note(entry.Name, now, info)
			return err
		}
	}
	c.add(entry.Name, edit{Modified, info})
	return nil
}

// onDisk is a file or link as a blob that is yet to be hashed.
func (r *repo) onDisk(name string, info workspace.Info) *streamed {
	return &streamed{kind: plumbing.BlobObject, size: info.Size, open: func() (io.ReadCloser, error) {
		if info.Mode&fs.ModeSymlink != 0 {
			target, err := r.tree.Readlink(name)
			return io.NopCloser(strings.NewReader(target)), err
		}
		// This follows no link, not even one that has just taken the file's place.
		file, _, err := r.Space.Open(path.Join(r.at, name))
		return file, err
	}}
}

// read hashes a file or link. Its mode until now counts where the file system keeps none.
func (r *repo) read(name string, info workspace.Info, was filemode.FileMode) (version, *streamed, error) {
	blob, hasher := r.onDisk(name, info), plumbing.NewHasher(plumbing.BlobObject, info.Size)
	err := r.pour(blob, hasher)
	blob.hash = hasher.Sum()
	return version{r.mode(info, was), blob.hash}, blob, err
}

func (r *repo) mode(info workspace.Info, was filemode.FileMode) filemode.FileMode {
	executable := info.Mode&0o100 != 0
	if slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(r.config.get("core", "", "filemode"))) {
		executable = was == filemode.Executable
	}
	switch {
	case info.Mode&fs.ModeSymlink != 0:
		return filemode.Symlink
	case executable:
		return filemode.Executable
	}
	return filemode.Regular
}
