package workspace

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"joey/internal/fault"
	"joey/internal/tool"
)

// MaxImport is the size of the largest file that can be brought in, in bytes.
const MaxImport = 100 << 20

// ErrTooLarge is the answer to a larger one.
var ErrTooLarge = &fault.Error{
	Kind:    fault.TooLarge,
	Code:    "import_too_large",
	Message: "The file is larger than 100 MiB, so it was not copied.",
	Fix:     "Move it into the workspace yourself.",
}

// Unused returns the clean path, or one with a number added, at which there is nothing yet. It makes the folder.
func (w *Workspace) Unused(path string) (string, error) {
	path, err := w.CleanEntry(path)
	if err != nil {
		return "", err
	}
	root, err := w.open()
	if err != nil {
		return "", err
	}
	defer func() { _ = root.Close() }()
	extension := filepath.Ext(path)
	stem := strings.TrimSuffix(path, extension)
	for n := 2; w.taken(path); n++ {
		path = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
	return path, explain(path, root.MkdirAll(filepath.Dir(path), 0o700))
}

// Import copies the file at an absolute path into a folder, replacing nothing, and returns its path there.
func (w *Workspace) Import(ctx context.Context, source, folder, outside string) (string, error) {
	file, info, err := plainOnly(openAtOnce(os.OpenFile, source))
	if err != nil {
		return "", &fault.Error{
			Kind:    fault.Invalid,
			Code:    "import_unreadable",
			Message: fmt.Sprintf("The file cannot be read (%v).", err),
			Fix:     "Give the path of one file that Termux can read.",
		}
	}
	defer func() { _ = file.Close() }()
	if info.Size() > MaxImport {
		return "", ErrTooLarge
	}
	return w.Add(ctx, folder, source, io.LimitReader(file, MaxImport), outside)
}

// Add is Write at an unused path in a folder, which it returns. The name may be anything that a sender gave.
func (w *Workspace) Add(ctx context.Context, folder, name string, content io.Reader, outside string) (string, error) {
	for {
		path, err := w.Unused(filepath.Join(folder, plainName(name)))
		if err != nil {
			return "", err
		}
		if _, taken := w.arriving.LoadOrStore(path, true); taken {
			continue
		}
		// Another may have come and gone since the path was chosen.
		if w.Exists(path) == nil {
			w.arriving.Delete(path)
			continue
		}
		_, err = w.Write(ctx, path, content, outside)
		w.arriving.Delete(path)
		return path, err
	}
}

// plainName is the last part of a name, on one line and short enough for any file system.
func plainName(name string) string {
	name = strings.Join(strings.FieldsFunc(filepath.Base("/"+name), unicode.IsControl), " ")
	if strings.Trim(name, "./ ") == "" {
		return "file"
	}
	extension := filepath.Ext(name)
	return tool.Prefix(strings.TrimSuffix(name, extension), 180) + tool.Prefix(extension, 20)
}

func (w *Workspace) taken(path string) bool {
	_, arriving := w.arriving.Load(path)
	return arriving || w.Exists(path) == nil
}

// Open opens a file, and refuses a folder or a device. The path must be clean.
func (w *Workspace) Open(path string) (*os.File, fs.FileInfo, error) {
	file, info, err := plainOnly(w.openFile(path))
	return file, info, explain(path, err)
}

func plainOnly(file *os.File, info fs.FileInfo, err error) (*os.File, fs.FileInfo, error) {
	if err == nil && !info.Mode().IsRegular() {
		_ = file.Close()
		return nil, nil, &fs.PathError{Op: "open", Path: file.Name(), Err: errors.New("it is a folder or a device, not a file")}
	}
	return file, info, err
}
