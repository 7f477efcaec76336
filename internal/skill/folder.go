package skill

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"joey/internal/fault"
	"joey/internal/tool"
	"joey/internal/workspace"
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
	text, _ := workspace.Decode(data)
	if strings.ContainsRune(text, 0) {
		return "", false
	}
	return strings.ReplaceAll(strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\r\n", "\n"), "\r", "\n"), true
}

// asUTF8 reads a name that an old tool wrote in its own encoding.
func asUTF8(name string) string {
	if !utf8.ValidString(name) {
		name, _ = Text([]byte(name))
	}
	return name
}

func isMain(name string) bool { return strings.EqualFold(name, MainFile) }

// isLitter is true of a name that is no part of any skill. Python would take what is in its cache over the source that was shown.
func isLitter(name string) bool {
	return slices.Contains([]string{stateFile, ".git", "__pycache__", "__MACOSX", ".DS_Store"}, name) || strings.HasPrefix(name, "._")
}

func inLitter(path string) bool { return slices.ContainsFunc(strings.Split(path, "/"), isLitter) }

// File returns the file at a path as it is, as it is shown or as it might be typed, or SKILL.md for none.
func (f Folder) File(typed string) (File, error) {
	i, err := f.locate(typed)
	if err != nil {
		return File{}, err
	}
	return f.Files[i], nil
}

func (f Folder) locate(typed string) (int, error) {
	wanted := path.Clean(strings.ReplaceAll(cmp.Or(typed, MainFile), `\`, "/"))
	i := slices.IndexFunc(f.Files, func(file File) bool { return file.Path == typed || tool.Visible(file.Path) == typed })
	if i < 0 {
		// Skills that were written on a Mac or on Windows name their own files in any case.
		i = slices.IndexFunc(f.Files, func(file File) bool { return strings.EqualFold(file.Path, wanted) })
	}
	if i < 0 {
		return 0, &fault.Error{
			Kind:    fault.NotFound,
			Code:    "skill_file_missing",
			Message: fmt.Sprintf("The skill %q has no file %q.", f.Name, tool.Clip(wanted, 200)),
			Fix:     "Use a path from the list of its files, which read_skill gives. Links are not followed.",
		}
	}
	return i, nil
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
	isFile, isFolder := map[string]bool{}, f.folders()
	for _, file := range f.Files {
		if !isPlainPath(file.Path) || isFile[file.Path] || isFolder[file.Path] {
			return badName(file.Path)
		}
		isFile[file.Path] = true
	}
	if _, err := f.File(""); err != nil {
		return errNoMain
	}
	return checkSize(f.Name, max(len(isFile), len(isFolder)), f.size())
}

// folders are those that the files are in. Each takes up room on disk, though a ZIP states none for it.
func (f Folder) folders() map[string]bool {
	all := map[string]bool{}
	for _, file := range f.Files {
		for above := path.Dir(tool.Prefix(file.Path, longestPath)); above != "." && !all[above]; above = path.Dir(above) {
			all[above] = true
		}
	}
	return all
}

func (f Folder) size() (bytes int) {
	for _, file := range f.Files {
		bytes += len(file.Data)
	}
	return bytes
}

func isPlainPath(name string) bool {
	return len(name) <= longestPath && !slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool {
		return part == "" || part == "." || part == ".." || len(part) > longestPart || strings.ContainsRune(part, 0)
	})
}

func checkSize(name string, count, size int) error {
	if count > mostFiles || size > mostBytes {
		return tooLarge(fmt.Sprintf("%q has over 1,000 files, 1,000 folders or 16 MB", name))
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
