package workspace

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"

	"joey/internal/android"
	"joey/internal/config"
	"joey/internal/fault"
	"joey/internal/tool"
)

var (
	keyFolders    = []string{".ssh", ".gnupg"}
	systemFolders = []string{
		"/apex", "/bin", "/boot", "/dev", "/etc", "/lib", "/lib64", "/proc", "/product", "/run", "/sbin", "/sys", "/system", "/usr", "/vendor",
	}
	// startUpNames are read as commands by a shell, Termux, git or Python, without anyone asking for it.
	startUpNames = []string{
		".profile", ".bashrc", ".bash_profile", ".bash_login", ".bash_logout", ".bash_aliases", ".zshenv", ".zprofile", ".zshrc", ".zlogin",
		".zlogout", ".mkshrc", ".kshrc", ".envrc", "config.fish", ".termux", ".shortcuts", "termux-url-opener", "termux-file-editor",
		".git", ".gitconfig", ".githooks", ".husky", "__pycache__",
	}
)

func closed(path string) error {
	return &fault.Error{
		Kind:    fault.Denied,
		Code:    "path_closed",
		Message: fmt.Sprintf("%q is closed to Joey, as are keys, its own data, system folders and what the owner has blocked.", tool.Clip(path, 200)),
		Fix:     "It stays closed, unless it is taken off the blocked list in Settings > Workspace.",
	}
}

// fold makes one name of all that shared storage takes for the same.
func fold(path string) string {
	if isASCII(path) {
		return strings.ToLower(path)
	}
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) {
			return -1
		}
		return r
	}, tool.Fold(path))
}

func hasPart(path string, names []string) bool {
	for part := range strings.SplitSeq(fold(path), "/") {
		if slices.Contains(names, part) {
			return true
		}
	}
	return false
}

func hasKeyFolder(path string) bool { return hasPart(path, keyFolders) }

// RunsLater reports whether a file at this clean path can run by itself, as a start-up file or a git hook does.
func (w *Workspace) RunsLater(path string) bool {
	asFolder := fold(path) + "/" // A bare repository is a folder such as site.git.
	return hasPart(path, startUpNames) || strings.Contains(asFolder, ".git/hooks/") || strings.HasSuffix(asFolder, ".git/config/")
}

// Closed says, as a fault, if a clean path is one that no tool may touch.
func (w *Workspace) Closed(path string) error {
	if w.closer(filepath.IsAbs(path))(path) {
		return closed(path)
	}
	return nil
}

// closingLifetime bounds how long a new link at a blocked path goes unnoticed.
const closingLifetime = time.Second

// closing is what was closed a moment ago. Working that out resolves every blocked path, which is too much to do for each file.
type closing struct {
	limits   config.Workspace
	made     time.Time
	isClosed func(path string) bool
}

// closer tells what is closed, for the paths in the workspace or for those beyond it.
func (w *Workspace) closer(beyond bool) func(path string) bool {
	limits := w.Limits()
	kept, _ := w.closings.Load(beyond)
	last, _ := kept.(closing)
	if time.Since(last.made) > closingLifetime ||
		!slices.Equal(last.limits.BlockedPaths, limits.BlockedPaths) || !slices.Equal(last.limits.BlockedExtensions, limits.BlockedExtensions) {
		last = closing{limits: limits, isClosed: w.newCloser(limits, beyond), made: time.Now()}
		w.closings.Store(beyond, last)
	}
	return last.isClosed
}

func (w *Workspace) newCloser(limits config.Workspace, beyond bool) func(path string) bool {
	typed, dir := limits.BlockedPaths, ""
	if beyond {
		typed = slices.Concat(typed, systemFolders, []string{w.Data, android.Prefix(), "~/.joey", "~/.joey-mock", "~/.ssh", "~/.gnupg"})
	} else if len(typed) > 0 {
		dir = resolve(w.Dir)
	}
	var folders, globs, anywhere []string
	for _, blocked := range typed {
		path := w.absolute(blocked)
		if blocked == "" || path == "" {
			continue
		}
		// Brackets may be a glob or part of a name, so both readings count. So does a link, whose move would open its target.
		folders = append(folders, fold(resolve(path))+"/", fold(resolveAbove(path))+"/")
		if base, glob := doublestar.SplitPattern(blocked); strings.HasPrefix(blocked, "**/") {
			anywhere = append(anywhere, fold(blocked)+"/**")
		} else if strings.ContainsAny(glob, "*?[{") {
			globs = append(globs, fold(filepath.Join(globQuotes.Replace(resolve(w.absolute(base))), glob, "**")))
		}
	}
	return func(path string) bool {
		whole := fold(filepath.Join(dir, path))
		asFolder := whole + "/"
		return hasKeyFolder(path) ||
			slices.ContainsFunc(limits.BlockedExtensions, func(ending string) bool { return strings.HasSuffix(whole, fold(ending)) }) ||
			slices.ContainsFunc(folders, func(folder string) bool { return strings.HasPrefix(asFolder, folder) }) ||
			anyMatches(globs, whole) ||
			// The folders above the workspace do not count, or **/data would close all of it on a phone.
			path != "." && anyMatches(anywhere, fold(path))
	}
}

func anyMatches(globs []string, path string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return doublestar.MatchUnvalidated(glob, path) })
}

var globQuotes = strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`)
