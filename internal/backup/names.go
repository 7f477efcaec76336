package backup

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const namePrefix = "joey-backup-"

// Unfinished is the pattern of a backup's name while it is being written, which may be in the workspace itself.
const Unfinished = "." + namePrefix + "*.part"

// Name is what a backup is called unless its owner says otherwise.
func Name(at time.Time, encrypted bool) string {
	name := namePrefix + at.Format("2006-01-02-150405") + ".zip"
	if encrypted {
		name += ".age"
	}
	return name
}

// namesBackup reports whether a path ends in a name that Name could have given, with or without a number added.
func namesBackup(path string) bool {
	name := filepath.Base(path)
	return strings.HasPrefix(name, namePrefix) && (strings.HasSuffix(name, ".zip") || strings.HasSuffix(name, ".age"))
}

// sameName is equal for two names that some system takes for one, or turns into each other.
func sameName(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// namer gives each path a name in the ZIP that Linux, macOS and Windows all unpack as it is.
type namer struct {
	// taken counts how often each name has been given or wanted, so that its numbers go on from there.
	taken map[string]int
	// folders are the names of the folders that could not keep their own.
	folders map[string]string
}

func (n *namer) name(path string, isFolder bool) string {
	parent, renamed := n.folders[filepath.Dir(path)]
	if !renamed {
		parent = filepath.Dir(path)
	}
	const longest = 900 // With the folder that it is unpacked in, macOS takes 1,024 bytes.
	wanted := filepath.Join(parent, portable(filepath.Base(path)))
	if len(wanted) > longest {
		wanted = filepath.Base(wanted)
	}
	name, key, extension := wanted, sameName(wanted), filepath.Ext(wanted)
	for n.taken[sameName(name)] > 0 {
		n.taken[key]++
		name = fmt.Sprintf("%s~%d%s", strings.TrimSuffix(wanted, extension), n.taken[key], extension)
	}
	if n.taken[sameName(name)] = 1; isFolder && name != path {
		n.folders[path] = name
	}
	return name
}

func portable(name string) string {
	name = strings.Map(func(r rune) rune {
		if r == unicode.ReplacementChar || unicode.In(r, unicode.Cc, unicode.Cf) || strings.ContainsRune(`\:*?"<>|`, r) {
			return '_'
		}
		return r
	}, name)
	// Windows drops a final dot or space, and whoever reads a ZIP drops what macOS leaves in one.
	if strings.HasSuffix(name, ".") || strings.HasSuffix(name, " ") {
		name += "_"
	}
	if strings.HasPrefix(name, "._") || slices.Contains([]string{".DS_Store", "__MACOSX"}, name) || isDevice(name) {
		name = "_" + name
	}
	return name
}

// isDevice is true of the names that Windows keeps for its devices, whatever their extension.
func isDevice(name string) bool {
	stem, _, _ := strings.Cut(strings.ToLower(name), ".")
	if len(stem) == 4 && unicode.IsDigit(rune(stem[3])) {
		return stem[:3] == "com" || stem[:3] == "lpt"
	}
	return slices.Contains([]string{"aux", "con", "nul", "prn"}, stem)
}
