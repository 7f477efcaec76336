package workspace

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
)

// The most code that is worth hashing before each command.
const (
	maxCodeFiles = 5000
	maxCodeBytes = 32 << 20
)

var errTooMuchCode = errors.New("the workspace holds too much code to hash")

var codeName = regexp.MustCompile(`(?i)\.(sh|bash|py|pyc|pth|[cm]?[jt]s|rb|pl|pm|php|lua|awk|r|tcl|go|rs|java|jar|c|cc|cpp|h|so|mk|gradle)$|` +
	`^((gnu)?makefile|justfile|rakefile|package\.json|pyproject\.toml|cargo\.toml|go\.mod|pom\.xml|cmakelists\.txt|\.npmrc)$`)

// Code is the state of everything in the workspace that a command could run.
type Code struct {
	Hash string
	// Matches is true if a named file holds the pattern.
	Matches bool
}

// Code hashes the named files, and every file that is code by its name or mode: a script
// can import any of them. Other files are left out, so that a script's own output changes nothing.
func (w *Workspace) Code(named []string, pattern *regexp.Regexp) (Code, error) {
	root, err := w.open()
	if err != nil {
		return Code{}, err
	}
	defer func() { _ = root.Close() }()
	isNamed := map[string]bool{}
	for _, name := range named {
		if path, err := w.Clean(name); err == nil {
			isNamed[path] = true
		}
	}

	var code Code
	sum, files, room := sha256.New(), 0, int64(maxCodeBytes)
	err = fs.WalkDir(root.FS(), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "__pycache__") {
			return fs.SkipDir
		}
		info, err := root.Stat(path)
		if err != nil || !info.Mode().IsRegular() || !isNamed[path] && info.Mode()&0o100 == 0 && !codeName.MatchString(entry.Name()) {
			return nil //nolint:nilerr // A link that leads nowhere, or out of the workspace, is not workspace code.
		}
		if files, room = files+1, room-info.Size(); files > maxCodeFiles || room < 0 {
			return errTooMuchCode
		}
		content, err := root.ReadFile(path)
		code.Matches = code.Matches || isNamed[path] && pattern.Match(content)
		_, _ = fmt.Fprintf(sum, "%q %x\n", path, sha256.Sum256(content))
		return err
	})
	code.Hash = hex.EncodeToString(sum.Sum(nil))
	return code, err
}
