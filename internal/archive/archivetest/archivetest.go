// Package archivetest packs ZIP files as other programs do, for tests.
package archivetest

import (
	"archive/zip"
	"bytes"
	"io"
	"io/fs"
	"slices"
	"strings"
)

// Pack takes names and contents in turn, and says that Windows made them. Only Unix makes the others:
// a content of "-> x" is a link, and one that starts with #! can be run.
func Pack(pairs ...string) []byte {
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	for pair := range slices.Chunk(pairs, 2) {
		header := &zip.FileHeader{Name: pair[0], Method: zip.Deflate}
		content, isLink := strings.CutPrefix(pair[1], "-> ")
		if isLink {
			header.SetMode(fs.ModeSymlink | 0o777)
		} else if strings.HasPrefix(content, "#!") {
			header.SetMode(0o755)
		}
		// Nothing fails that writes to memory.
		file, _ := writer.CreateHeader(header)
		_, _ = io.WriteString(file, content)
	}
	_ = writer.Close()
	return packed.Bytes()
}
