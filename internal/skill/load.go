package skill

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"joey/internal/fault"
	"joey/internal/tool"
)

// source is a file or a link in a folder, an archive or a repository.
type source struct {
	path string
	mode fs.FileMode
	open func() (io.ReadCloser, error)
}

// gather reads the plain files, in the order of their paths, and names the rest.
func (f *Folder) gather(sources []source) (leftOut []string, _ error) {
	slices.SortFunc(sources, func(a, b source) int { return cmp.Compare(a.path, b.path) })
	size := 0
	for _, from := range sources {
		if !from.mode.IsRegular() {
			leftOut = append(leftOut, tool.Visible(from.path))
			continue
		}
		stream, err := from.open()
		if err != nil {
			return nil, err
		}
		data, err := io.ReadAll(io.LimitReader(stream, int64(mostBytes-size+1)))
		size, f.Files = size+len(data), append(f.Files, File{Path: from.path, Executable: from.mode&0o100 != 0, Data: data})
		if err := cmp.Or(err, stream.Close(), checkSize(f.Name, len(sources), size)); err != nil {
			return nil, err
		}
	}
	return leftOut, nil
}

// load reads a skill's folder. The caller holds the lock.
func (l *Library) load(s Skill) (f Folder, leftOut []string, err error) {
	f = Folder{Name: s.Name, Origin: s.Origin, Outside: s.Outside}
	sources, err := l.sources(s)
	if err == nil {
		leftOut, err = f.gather(sources)
	}
	return f, leftOut, unreadable(err)
}

// sources lists a skill's folder. The caller holds the lock.
func (l *Library) sources(s Skill) (all []source, _ error) {
	if !l.isFolder(s) {
		return nil, errNoFolder
	}
	dir := filepath.Join(l.dir, s.folder)
	err := filepath.WalkDir(dir, func(whole string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && isLitter(entry.Name()):
			return fs.SkipDir
		case entry.IsDir() || isLitter(entry.Name()):
			return nil
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		name := strings.TrimPrefix(whole, dir+"/")
		all = append(all, source{name, info.Mode(), func() (io.ReadCloser, error) { return os.OpenInRoot(dir, name) }})
		return checkSize(s.Name, len(all), 0)
	})
	return all, unreadable(err)
}

// isFolder is false of a file or a link in the library. The caller holds the lock, and has just found the skill.
func (l *Library) isFolder(s Skill) bool {
	info := l.known[s.folder].dir
	return info != nil && info.IsDir()
}

// Open returns a skill that the tools may use.
func (l *Library) Open(name string) (Folder, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	s, err := l.find(name)
	if err := cmp.Or(err, s.checkOn()); err != nil {
		return Folder{}, err
	}
	f, _, err := l.load(s)
	return f, err
}

// Peek is Open for one file, or SKILL.md for none. Of the other files it gives only the paths.
func (l *Library) Peek(name, path string) (Folder, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	s, err := l.find(name)
	if err := cmp.Or(err, s.checkOn()); err != nil {
		return Folder{}, err
	}
	sources, err := l.sources(s)
	sources = slices.DeleteFunc(sources, func(from source) bool { return !from.mode.IsRegular() })
	f := Folder{Name: s.Name, Origin: s.Origin, Outside: s.Outside}
	for _, from := range sources {
		f.Files = append(f.Files, File{Path: from.path})
	}
	i, errMissing := f.locate(path)
	if err := cmp.Or(err, errMissing); err != nil {
		return Folder{}, err
	}
	one := Folder{Name: s.Name}
	if _, err := one.gather(sources[i : i+1]); err != nil {
		return Folder{}, unreadable(err)
	}
	f.Files[i] = one.Files[0]
	return f, nil
}

// checkOn says, as a fault, if the tools may not use a skill. A broken one's reason is for the owner, since it may hold that skill's words.
func (s Skill) checkOn() error {
	if s.On && s.Problem == "" {
		return nil
	}
	return &fault.Error{
		Kind:    fault.Denied,
		Code:    "skill_off",
		Message: fmt.Sprintf("The skill %q is switched off, or is broken.", s.Name),
		Fix:     "The owner can switch it on, or see what is wrong, in Hub > Skills.",
	}
}

// Lend writes a copy of a skill for as long as use runs, so that its code sees the files that were
// shown and leaves the skill as it was. It refuses one that has changed since it was opened.
func (l *Library) Lend(f Folder, use func(dir string) error) error {
	if now, err := l.Open(f.Name); err != nil {
		return err
	} else if now.Hash() != f.Hash() {
		return errChanged
	}
	aside, err := l.aside()
	if err != nil {
		return err
	}
	defer discard(aside)
	dir := filepath.Join(aside, f.Name)
	if err := f.write(dir); err != nil {
		return err
	}
	return use(dir)
}
