package workspace

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// The most files that are worth looking at, and the most code that is worth hashing, before each command.
const (
	maxCodeFiles = 5000
	maxCodeBytes = 32 << 20
)

var errTooMuchCode = errors.New("the workspace holds too much code to hash")

// dataName finds the files that no interpreter looks for by itself. It lists data, not code,
// because code hides under any name: .env, a hook, a build file.
var dataName = regexp.MustCompile(`(?i)\.(md|txt|log|out|csv|tsv|jsonl?|html?|pdf|docx?|xlsx?|db|sqlite|png|jpe?g|gif|webp|svg|mp[34]|m4a|ogg|wav)$`)

// buildFile finds the exceptions.
var buildFile = regexp.MustCompile(`(?i)^(package|composer|deno|tsconfig)\.json$|^(cmakelists|requirements.*)\.txt$`)

// gitSetup finds the files through which even `git status` can be made to run a command.
var gitSetup = regexp.MustCompile(`(^|/)(\.git|[^/]*config|config\.worktree|commondir|hooks/[^/]+)$`)

// aroundGate counts an escaped line end or tab as the start of a word.
var aroundGate = regexp.MustCompile(`termux-|(^|[^\w.-]|\\[nt])(joey|rish|adb)($|[^\w./])`)

// ReachesAround reports whether code names a program that would act on the phone or on Joey without a card of its own.
func ReachesAround(code string) bool { return aroundGate.MatchString(code) }

func isData(name string) bool { return dataName.MatchString(name) && !buildFile.MatchString(name) }

// Code is the state of everything in the workspace that a command could run.
type Code struct {
	Hash string
	// Matches is true if a named file reaches around the gate.
	Matches bool
}

// Code hashes the files that a command's words and globs name, and every other file that is not
// plainly data: a script can read any of them as code. Data is left out, so that a script's own
// output changes nothing. A name counts in any folder, since the command may change to it.
func (w *Workspace) Code(words, globs []string) (Code, error) {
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
	code.Hash, err = w.hash(func(node *Node) bool {
		// Git rewrites its own files all the time.
		return isNamed(node.name) || gitSetup.MatchString(node.Path) || !isData(node.name) && !strings.Contains("/"+node.Path, "/.git/")
	}, func(path string, content []byte) {
		code.Matches = code.Matches || isNamed(filepath.Base(path)) && ReachesAround(string(content))
	})
	return code, err
}

// GitSetup hashes the settings and hooks of the workspace's repositories, and the programs that those could name.
func (w *Workspace) GitSetup() (string, error) {
	return w.hash(func(node *Node) bool { return gitSetup.MatchString(node.Path) || node.Mode&0o100 != 0 }, func(string, []byte) {})
}

func (w *Workspace) hash(counts func(*Node) bool, see func(path string, content []byte)) (string, error) {
	sum, files, room := sha256.New(), 0, int64(maxCodeBytes)
	err := w.Walk(context.Background(), ".", func(node *Node) error {
		switch files++; {
		case node.Err != nil:
			return node.Err
		case files > maxCodeFiles:
			return errTooMuchCode
		case node.Mode.IsDir() && (node.name == "__pycache__" || strings.HasSuffix("/"+node.Path, "/.git/objects")):
			return fs.SkipDir
		case node.Mode.IsDir() || !counts(node):
			return nil
		}
		target, inside := node.Path, true
		if node.Mode&fs.ModeSymlink != 0 {
			target, inside = below(resolve(w.Dir), resolve(w.absolute("./"+node.Path)))
		}
		info, err := w.Stat(target)
		if !inside || err != nil || !info.Mode.IsRegular() {
			return nil //nolint:nilerr // A link that leads nowhere, or out of the workspace, is not workspace code.
		}
		if room -= info.Size; room < 0 {
			return errTooMuchCode
		}
		content, _, err := w.head(target, info.Size)
		see(node.Path, content)
		_, _ = fmt.Fprintf(sum, "%q %x\n", node.Path, sha256.Sum256(content))
		return err
	})
	return hex.EncodeToString(sum.Sum(nil)), err
}
