package skill

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"joey/internal/fault"
	"joey/internal/tool"
)

// The limits of one skill.
const (
	mostFiles   = 1000
	mostBytes   = 16 << 20
	longestMain = 1 << 20
	longestPath = 1024
	longestPart = 255
)

// Folder is a whole skill.
type Folder struct {
	Name, Origin, Outside string
	Files                 []File
}

// File is one of a skill's, by a clean path with slashes.
type File struct {
	Path       string
	Executable bool
	Data       []byte
}

// Text decodes a file as people save it, with plain line ends. It is false of a binary file.
func Text(data []byte) (string, bool) {
	decoded, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	text := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.ToValidUTF8(string(decoded), "\uFFFD"))
	return text, !strings.ContainsRune(text, 0)
}

func isMain(name string) bool { return strings.EqualFold(name, MainFile) }

// isLitter is true of a name that is no part of any skill. Python would take what is in its cache over the source that was shown.
func isLitter(name string) bool {
	return slices.Contains([]string{stateFile, ".git", "__pycache__", "__MACOSX", ".DS_Store"}, name) || strings.HasPrefix(name, "._")
}

func inLitter(path string) bool { return slices.ContainsFunc(strings.Split(path, "/"), isLitter) }

// File returns the file at a path, or SKILL.md for none.
func (f Folder) File(typed string) (File, error) {
	wanted := path.Clean(strings.ReplaceAll(cmp.Or(typed, MainFile), `\`, "/"))
	i := slices.IndexFunc(f.Files, func(file File) bool { return file.Path == typed })
	if i < 0 {
		// Skills that were written on a Mac or on Windows name their own files in any case.
		i = slices.IndexFunc(f.Files, func(file File) bool { return strings.EqualFold(file.Path, wanted) })
	}
	if i < 0 {
		return File{}, &fault.Error{
			Kind:    fault.NotFound,
			Code:    "skill_file_missing",
			Message: fmt.Sprintf("The skill %q has no file %q.", f.Name, tool.Clip(wanted, 200)),
			Fix:     "Use a path from the list of its files, which read_skill gives. Links are not followed.",
		}
	}
	return f.Files[i], nil
}

// Hash stands for all of a skill's files.
func (f Folder) Hash() string {
	sum := sha256.New()
	for _, file := range f.Files {
		_, _ = fmt.Fprintf(sum, "%q %t %x\n", file.Path, file.Executable, sha256.Sum256(file.Data))
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// check says, as a fault, if a folder from elsewhere cannot be written as it is.
func (f Folder) check() error {
	if strings.HasPrefix(f.Name, ".") || strings.Contains(f.Name, "/") || isLitter(f.Name) || !isPlainPath(f.Name) {
		return badName(f.Name)
	}
	size, isFile := 0, map[string]bool{}
	for _, file := range f.Files {
		if !isPlainPath(file.Path) || isFile[file.Path] {
			return badName(file.Path)
		}
		size, isFile[file.Path] = size+len(file.Data), true
	}
	for _, file := range f.Files {
		for above := path.Dir(file.Path); above != "."; above = path.Dir(above) {
			if isFile[above] {
				return badName(file.Path)
			}
		}
	}
	if _, err := f.File(""); err != nil {
		return errNoMain
	}
	return checkSize(f.Name, len(f.Files), size)
}

func isPlainPath(name string) bool {
	return len(name) <= longestPath && !slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return part == "" || part == "." || part == ".." || len(part) > longestPart || strings.ContainsRune(part, 0)
	})
}

func checkSize(name string, files, size int) error {
	if files > mostFiles || size > mostBytes {
		return tooLarge(fmt.Sprintf("%q has over 1,000 files or 16 MB", name))
	}
	return nil
}

// write makes a folder that is not there yet.
func (f Folder) write(dir string) error {
	for _, file := range f.Files {
		target := filepath.Join(dir, file.Path)
		if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(target, file.Data, file.mode()); err != nil {
			return err
		}
	}
	return nil
}

func (f File) mode() fs.FileMode {
	if f.Executable {
		return 0o700
	}
	return 0o600
}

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
		size += len(data)
		if err := cmp.Or(err, stream.Close(), checkSize(f.Name, len(sources), size)); err != nil {
			return nil, err
		}
		f.Files = append(f.Files, File{Path: from.path, Executable: from.mode&0o100 != 0, Data: data})
	}
	return leftOut, nil
}

// load reads a skill's folder. The caller holds the lock.
func (l *Library) load(s Skill) (f Folder, leftOut []string, err error) {
	f = Folder{Name: s.Name, Origin: s.Origin, Outside: s.Outside}
	if info := l.known[s.folder].dir; info == nil || !info.IsDir() {
		return f, nil, errNoFolder
	}
	root, err := os.OpenRoot(filepath.Join(l.dir, s.folder))
	if err != nil {
		return f, nil, unreadable(err)
	}
	defer func() { _ = root.Close() }()
	var sources []source
	err = filepath.WalkDir(root.Name(), func(whole string, entry fs.DirEntry, err error) error {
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
		name := strings.TrimPrefix(whole, root.Name()+"/")
		sources = append(sources, source{name, info.Mode(), func() (io.ReadCloser, error) { return root.Open(name) }})
		return checkSize(s.Name, len(sources), 0)
	})
	if err == nil {
		leftOut, err = f.gather(sources)
	}
	return f, leftOut, unreadable(err)
}

// Open returns a skill that the tools may use.
func (l *Library) Open(name string) (Folder, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	s, err := l.usable(name)
	if err != nil {
		return Folder{}, err
	}
	f, _, err := l.load(s)
	return f, err
}

// usable is find for the tools. A broken skill's reason is left out, since it may hold that skill's words.
func (l *Library) usable(name string) (Skill, error) {
	s, err := l.find(name)
	if err == nil && (!s.On || s.Problem != "") {
		err = &fault.Error{
			Kind:    fault.Denied,
			Code:    "skill_off",
			Message: fmt.Sprintf("The skill %q is switched off, or is broken.", s.Name),
			Fix:     "The owner can switch it on, or see what is wrong, in Hub > Skills.",
		}
	}
	return s, err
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

// syncAll puts a folder and all in it on disk, so that a loss of power cannot empty it once it has been renamed.
func syncAll(dir string) error {
	return filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error { return cmp.Or(err, syncOne(path)) })
}

func syncOne(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
