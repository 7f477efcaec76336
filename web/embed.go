// Package web holds the built page. It is committed, since phones build no front end.
package web

import (
	"embed"
	"io/fs"
)

//go:embed dist
var built embed.FS

// Files returns the page's files.
func Files() fs.FS {
	files, _ := fs.Sub(built, "dist") // It fails only on an invalid name.
	return files
}
