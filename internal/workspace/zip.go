package workspace

import (
	"archive/zip"
	"context"
	"io"
	"io/fs"
	"path/filepath"
)

// Zip packs the folders and plain files at and below a clean path, leaving out what is closed.
func (w *Workspace) Zip(ctx context.Context, path string, out io.Writer) error {
	archive, buffer := zip.NewWriter(out), make([]byte, 32<<10)
	if err := w.WalkOpen(ctx, path, func(node *Node) error {
		name, _ := below(filepath.Dir(path), node.Path)
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: node.Modified}
		header.SetMode(node.Mode)
		switch {
		case node.Err != nil || name == "." || node.Mode.Type()&^fs.ModeDir != 0:
			return explain(node.Path, node.Err)
		case node.Mode.IsDir():
			header.Name += "/"
			_, err := archive.CreateHeader(header)
			return err
		}
		file, err := node.Open()
		if err != nil {
			return err
		}
		defer func() { _ = file.Close() }()
		entry, err := archive.CreateHeader(header)
		if err == nil {
			_, err = io.CopyBuffer(entry, io.LimitReader(file, node.Size), buffer)
		}
		return err
	}); err != nil {
		return err
	}
	return archive.Close()
}
