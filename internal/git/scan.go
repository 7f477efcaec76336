package git

import (
	"cmp"
	"io"
	"io/fs"
	"path"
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
	// excludes rank below ignores, which has the patterns for each folder asked about, and nil for one that is itself ignored.
	excludes patterns
	ignores  map[string]*patterns
	edits    map[string]edit
}

// scan leaves out what is closed. A repository inside this one is untracked, with a slash after its name.
func (r *repo) scan(s *stage) (map[string]edit, error) {
	excludes, err := r.excludes()
	if err != nil {
		return nil, err
	}
	c := scanner{repo: r, stage: s, tracked: make(map[string]bool, len(s.entries)), excludes: excludes}
	c.ignores, c.edits = map[string]*patterns{}, map[string]edit{}
	for name := range s.entries {
		c.tracked[name] = true
		for folder, _ := path.Split(name); folder != "" && !c.tracked[folder]; folder, _ = path.Split(folder[:len(folder)-1]) {
			c.tracked[folder] = true
		}
	}
	if err := r.Space.Walk(r.ctx, r.folder, func(node *workspace.Node) error {
		if node.Path == r.folder {
			return node.Err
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

// ignored reads a folder's .gitignore only once something untracked turns up in it.
func (c *scanner) ignored(name string, isFolder bool) (bool, error) {
	folder, _ := path.Split(name)
	if _, known := c.ignores[folder]; !known {
		above := &c.excludes
		if folder != "" {
			parent, _ := path.Split(folder[:len(folder)-1])
			if ignored, err := c.ignored(folder[:len(folder)-1], true); ignored || err != nil {
				c.ignores[folder] = nil
				return true, err
			}
			above = c.ignores[parent]
		}
		content, err := c.rules(folder + ".gitignore")
		if err != nil {
			return true, err
		}
		c.ignores[folder] = new(above.with(folder, content))
	}
	return c.ignores[folder] == nil || c.ignores[folder].match(name, isFolder), nil
}

func (c *scanner) visit(name string, node *workspace.Node) error {
	entry, isFolder := c.stage.entries[name], node.Mode.IsDir()
	switch {
	case !safeName(path.Base(name)):
		return fs.SkipDir
	// What cannot be looked into has not been deleted.
	case node.Err != nil, node.Mode&fs.ModeIrregular != 0:
		for other := range c.stage.entries {
			c.tracked[other] = c.tracked[other] && !covers([]string{name}, other)
		}
		return fs.SkipDir
	case isFolder && entry != nil && entry.Mode == filemode.Submodule:
		c.tracked[name] = false
		return fs.SkipDir
	case isFolder && c.tracked[name+"/"]:
		return nil
	case !isFolder && entry != nil:
		c.tracked[name] = false
		return c.compare(entry, node.Info)
	}
	switch ignored, err := c.ignored(name, isFolder); {
	case ignored:
		return cmp.Or(err, fs.SkipDir)
	case !isFolder:
		c.add(name, edit{Untracked, node.Info})
	case c.Space.Exists(node.Path+"/"+Dir) == nil:
		c.add(name+"/", edit{Untracked, node.Info})
		return fs.SkipDir
	}
	return nil
}

func (c *scanner) compare(entry *index.Entry, info workspace.Info) error {
	switch {
	case entry.IntentToAdd:
		c.add(entry.Name, edit{Added, info})
		return nil
	case looksAsNoted(entry, info):
		return nil
	case entry.Size == 0 || entry.Size == uint32(info.Size):
		was := version{entry.Mode, entry.Hash}
		now, _, err := c.read(entry.Name, info, was)
		if err != nil || now == was {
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

// read hashes a file or link as git would store it. Its mode until now counts where the file system keeps none.
func (r *repo) read(name string, info workspace.Info, was version) (version, *streamed, error) {
	raw := r.onDisk(name, info)
	blob, err := raw, r.hash(raw)
	if err == nil && raw.hash != was.hash && info.Mode.IsRegular() {
		if blob, err = r.normalised(name, raw, was.hash); blob != raw {
			err = r.hash(blob)
		}
	}
	return version{r.mode(info, was.mode), blob.hash}, blob, err
}

func (r *repo) hash(blob *streamed) error {
	hasher := plumbing.NewHasher(plumbing.BlobObject, blob.size)
	err := r.pour(blob, hasher)
	blob.hash = hasher.Sum()
	return err
}

func (r *repo) mode(info workspace.Info, was filemode.FileMode) filemode.FileMode {
	executable := info.Mode&0o100 != 0
	if !turnedOn(cmp.Or(r.config.get("core", "", "filemode"), "true")) {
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
