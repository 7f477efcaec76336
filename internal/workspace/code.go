package workspace

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// The most code that is worth hashing before each command.
const (
	maxCodeFiles = 5000
	maxCodeBytes = 32 << 20
)

var errTooMuchCode = errors.New("the workspace holds too much code to hash")

var codeName = regexp.MustCompile(`(?i)\.(sh|bash|py|pyc|pth|[cm]?[jt]s|rb|pl|pm|php|lua|awk|r|tcl|go|rs|java|jar|c|cc|cpp|h|so|mk|gradle)$|` +
	`^((gnu)?makefile|justfile|rakefile|package\.json|pyproject\.toml|cargo\.toml|go\.mod|pom\.xml|cmakelists\.txt|\.npmrc)$`)

// gitSetup finds the files through which even `git status` can be made to run a command.
var gitSetup = regexp.MustCompile(`(^|/)(\.git|config|config\.worktree|commondir|hooks/[^/]+)$`)

// Code is the state of everything in the workspace that a command could run.
type Code struct {
	Hash string
	// Matches is true if a named file holds the pattern.
	Matches bool
}

// Code hashes the files that a command's words and globs name, and every file that is code by its
// name or mode: a script can import any of them. Other files are left out, so that a script's own
// output changes nothing. A name counts in any folder, since the command may change to it.
func (w *Workspace) Code(words, globs []string, pattern *regexp.Regexp) (Code, error) {
	names := map[string]bool{}
	for _, word := range words {
		names[filepath.Base(word)] = true
	}
	isNamed := func(name string) bool {
		return names[name] || slices.ContainsFunc(globs, func(glob string) bool {
			matches, err := filepath.Match(filepath.Base(glob), name)
			return matches || err != nil
		})
	}
	var code Code
	var err error
	code.Hash, err = w.hash(func(root *os.Root, path string) bool {
		if name := filepath.Base(path); isNamed(name) || codeName.MatchString(name) || gitSetup.MatchString(path) {
			return true
		}
		info, err := root.Stat(path)
		return err == nil && info.Mode()&0o100 != 0
	}, func(path string, content []byte) {
		code.Matches = code.Matches || isNamed(filepath.Base(path)) && pattern.Match(content)
	})
	return code, err
}

// GitSetup hashes the settings and hooks of the workspace's repositories.
func (w *Workspace) GitSetup() (string, error) {
	return w.hash(func(_ *os.Root, path string) bool { return gitSetup.MatchString(path) }, func(string, []byte) {})
}

func (w *Workspace) hash(counts func(root *os.Root, path string) bool, see func(path string, content []byte)) (string, error) {
	root, err := w.open()
	if err != nil {
		return "", err
	}
	defer func() { _ = root.Close() }()
	sum, files, room := sha256.New(), 0, int64(maxCodeBytes)
	err = fs.WalkDir(root.FS(), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (entry.Name() == "__pycache__" || strings.HasSuffix("/"+path, "/.git/objects")):
			return fs.SkipDir
		case entry.IsDir() || !counts(root, path):
			return nil
		}
		target := path
		if entry.Type() == fs.ModeSymlink {
			target, _ = w.Clean(path) // os.Root follows no absolute link, even one that stays inside.
		}
		info, err := root.Stat(target)
		if err != nil || !info.Mode().IsRegular() {
			return nil //nolint:nilerr // A link that leads nowhere, or out of the workspace, is not workspace code.
		}
		if files, room = files+1, room-info.Size(); files > maxCodeFiles || room < 0 {
			return errTooMuchCode
		}
		content, err := root.ReadFile(target)
		see(path, content)
		_, _ = fmt.Fprintf(sum, "%q %x\n", path, sha256.Sum256(content))
		return err
	})
	return hex.EncodeToString(sum.Sum(nil)), err
}
