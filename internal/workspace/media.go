package workspace

import (
	"context"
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

// Unused returns the clean path, or one with a number added, at which there is nothing yet. It makes the folder.
func (w *Workspace) Unused(path string) (string, error) {
	path, err := w.CleanEntry(filepath.Join(w.Dir, path))
	if err != nil {
		return "", err
	}
	extension := filepath.Ext(path)
	stem := strings.TrimSuffix(path, extension)
	for n := 2; w.taken(path); n++ {
		path = fmt.Sprintf("%s-%d%s", stem, n, extension)
	}
	return path, w.at(path, true, func(folder, string) error { return nil })
}

// Import copies the file at an absolute path into a folder, replacing nothing, and returns its path there.
func (w *Workspace) Import(ctx context.Context, source, folder, outside string) (string, error) {
	file, err := os.OpenFile(source, readFlags, 0)
	var info fs.FileInfo
	if err == nil {
		file, info, err = plainOnly(file)
	}
	if err != nil {
		return "", &fault.Error{
			Kind:    fault.Invalid,
			Code:    "import_unreadable",
			Message: fmt.Sprintf("The file cannot be read (%v).", err),
			Fix:     "Give the path of one file that Termux can read.",
		}
	}
	defer func() { _ = file.Close() }()
	if err := w.Fits(info.Size()); err != nil {
		return "", err
	}
	return w.Add(ctx, folder, source, file, outside)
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
		_, err = w.WriteOver(ctx, path, content, outside, new(""))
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
