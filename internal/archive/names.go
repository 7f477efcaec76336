package archive

import (
	"archive/zip"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

const longestPath = 4096

// nameOf is an entry's name as its maker meant it. A name from Unix keeps its bytes, and also its backslashes
// if the archive is slashed, which means that some name in it has a slash.
func nameOf(file *zip.File, slashed bool) string {
	const unix, macOS = 3, 19
	name, maker := file.Name, file.CreatorVersion>>8
	fromUnix := maker == unix || maker == macOS
	if !fromUnix && !utf8.ValidString(name) {
		name, _ = charmap.CodePage437.NewDecoder().String(name) // Every byte has a meaning there.
	}
	if fromUnix && slashed {
		return name
	}
	return strings.ReplaceAll(name, `\`, "/")
}

func leaves(name string) bool {
	onDrive := len(name) > 2 && name[1:3] == ":/"
	return onDrive || strings.HasPrefix(name, "/") || slices.Contains(strings.Split(name, "/"), "..")
}
