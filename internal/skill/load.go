package skill

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"joey/internal/fault"
	"joey/internal/tool"
)

// source is a file or a link in a folder, an archive or a repository.
type source struct {
	path string
	mode fs.FileMode
	// size is as it is stated, or 0 if that is not known.
	size int64
	open func() (io.ReadCloser, error)
}

func byPath(a, b source) int { return cmp.Compare(a.path, b.path) }

// read returns a file, or a byte more than room of it.
func (from source) read(room int) (File, error) {
	stream, err := from.open()
	if err != nil {
		return File{}, err
	}
	data := bytes.NewBuffer(make([]byte, 0, min(from.size, int64(room))+bytes.MinRead))
	_, err = data.ReadFrom(io.LimitReader(stream, int64(room)+1))
	return File{Path: from.path, Executable: from.mode&0o100 != 0, Data: data.Bytes()}, cmp.Or(err, stream.Close())
}

// gather reads the plain files, in the order of their paths, and names the rest.
func (f *Folder) gather(sources []source) (leftOut []string, _ error) {
	slices.SortFunc(sources, byPath)
	size := 0
	for _, from := range sources {
		if !from.mode.IsRegular() {
			leftOut = append(leftOut, tool.Visible(from.path))
			continue
		}
		file, err := from.read(mostBytes - size)
		size, f.Files = size+len(file.Data), append(f.Files, file)
		if err := cmp.Or(err, checkSize(f.Name, len(sources), size)); err != nil {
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

// sources lists a skill's folder, what is least deep first. If that is too much or cannot all be read,
// it returns a part of it with the reason. The caller holds the lock.
func (l *Library) sources(s Skill) (all []source, partial error) {
	if !l.isFolder(s) {
		return nil, errNoFolder
	}
	dir, folders := filepath.Join(l.dir, s.folder), []string{""}
	for i := 0; i < len(folders) && i <= mostFiles && len(all) <= mostFiles; i++ {
		entries, err := os.ReadDir(filepath.Join(dir, folders[i]))
		partial = cmp.Or(partial, err)
		for _, entry := range entries {
			switch name := path.Join(folders[i], entry.Name()); {
			case isLitter(entry.Name()) || len(all) > mostFiles && name != s.main:
			case entry.IsDir():
				folders = append(folders, name)
			default:
				info, err := entry.Info()
				if partial = cmp.Or(partial, err); err == nil {
					all = append(all, source{name, info.Mode(), info.Size(), func() (io.ReadCloser, error) { return os.OpenInRoot(dir, name) }})
				}
			}
		}
	}
	return all, cmp.Or(unreadable(partial), checkSize(s.Name, max(len(all), len(folders)-1), 0))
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
	sources, partial := l.sources(s)
	sources = slices.DeleteFunc(sources, func(from source) bool { return !from.mode.IsRegular() })
	slices.SortFunc(sources, byPath)
	f := Folder{Name: s.Name, Origin: s.Origin, Outside: s.Outside}
	for _, from := range sources {
		f.Files = append(f.Files, File{Path: from.path})
	}
	i, err := f.locate(path)
	if err != nil {
		return Folder{}, cmp.Or(partial, err)
	}
	f.Files[i], err = sources[i].read(mostBytes)
	return f, cmp.Or(unreadable(err), checkSize(s.Name, 1, f.size()))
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
