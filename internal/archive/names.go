package archive

import (
	"archive/zip"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
)

const longestPath = 4096

// nameOf is an entry's name as its maker meant it. A name from Unix keeps its bytes, and also its backslashes
// if the archive is slashed, which means that some name in it has a slash.
func nameOf(file *zip.File, slashed bool) string {
	const unix, macOS = 3, 19
	name, maker := file.Name, file.CreatorVersion>>8
	fromUnix := maker == unix || maker == macOS
	if !fromUnix && !utf8.ValidString(name) {
		name, _ = codePageOf(name).NewDecoder().String(name) // These replace what they cannot read.
	}
	if fromUnix && slashed {
		return name
	}
	return strings.ReplaceAll(name, `\`, "/")
}

// codePageOf tells a name from Chinese Windows, whose common characters are each two high bytes, from one in the ZIP format's own code page.
func codePageOf(name string) encoding.Encoding {
	const high = 0xA1
	for i := 0; i < len(name); i++ {
		if name[i] < utf8.RuneSelf {
			continue
		} else if i++; i == len(name) || name[i-1] < high || name[i] < high {
			return charmap.CodePage437
		}
	}
	return simplifiedchinese.GBK
}

func leaves(name string) bool {
	onDrive := len(name) > 2 && name[1:3] == ":/"
	return onDrive || strings.HasPrefix(name, "/") || slices.Contains(strings.Split(name, "/"), "..")
}
