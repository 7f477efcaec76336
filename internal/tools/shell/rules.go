package shell

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"joey/internal/fault"
	"joey/internal/tool"
	"joey/internal/workspace"
)

const (
	// localPrograms reach no network and run no other program, so outside text cannot use them to send.
	// Git is here for the uses of it that run no hook.
	localPrograms = " [ basename cat cd cmp comm cut date df diff dirname du echo egrep false fgrep free git grep head id jq ls md5sum mkdir nl " +
		"printf pwd realpath rev seq sha256sum sleep sort stat tac tail test touch tr true uname uniq uptime wc which whoami "
	// shellChangers change what the commands after them mean.
	shellChangers = " alias bind declare enable export fc getopts hash let local mapfile popd pushd read readarray readonly set shopt typeset unset "
)

// isLocal leaves out the uses of those programs that write what they are given into a file.
func (c command) isLocal() bool {
	switch arguments := c.words[1:]; c.program() {
	case "uniq":
		return len(afterOptions(arguments, "")) < 2 && !has(arguments, "-")
	case "sort":
		return !slices.ContainsFunc(arguments, func(w word) bool { return isShortOption(w, "o") || abbreviates(w, "--output") })
	case "git":
		return !slices.ContainsFunc(arguments, func(w word) bool { return abbreviates(w, "--output") })
	}
	return c.isOneOf(localPrograms)
}

// hasCodeOption finds the options with which an otherwise plain program runs another, or sets a variable.
func (c command) hasCodeOption() bool {
	option, found := map[string]string{"sort": "--co", "rg": "--pre", "printf": "-v", "test": "-v", "[": "-v"}[c.program()]
	return found && slices.ContainsFunc(c.words[1:], func(w word) bool { return strings.HasPrefix(w.text, option) })
}

// forRules gives the commands of a line that starts in the folder dir, as the owner's rules see them.
func (s script) forRules(dir string, space *workspace.Workspace) []tool.Command {
	// Whether a cd is reached and succeeds is not known, so a path must be fit from either folder.
	dirs := []string{dir}
	for _, c := range s.commands {
		if c.program() == "cd" && len(dirs) < 3 {
			dirs = append(dirs, within(dir, c.words[len(c.words)-1].text))
		}
	}
	leaves := func(w word) bool { return leavesWorkspace(w.text, dirs, space) }
	var shared tool.Obstacle
	switch {
	case s.elaborate || len(dirs) > 2 || len(s.writes) > 0 || slices.ContainsFunc(s.words, func(w word) bool { return !w.plain() }):
		shared = tool.NotPlain
	case slices.ContainsFunc(s.reads, func(w word) bool { return w.text != "/dev/null" && leaves(w) }):
		shared = tool.LeavesSpace
	}
	// What runs beside git could change its settings after they were hashed.
	allLocal := !slices.ContainsFunc(s.commands, func(c command) bool { return !c.isLocal() })
	gitSetup := sync.OnceValues(space.GitSetup)
	all := make([]tool.Command, len(s.commands))
	for i, c := range s.commands {
		ruled := tool.Command{Words: c.texts(), Certain: len(c.words), Obstacle: shared, Local: c.isLocal(), Fed: c.input.given}
		if first := slices.IndexFunc(c.words, func(w word) bool { return w.hidden || w.globs }); first >= 0 {
			ruled.Certain = first
		}
		switch {
		case c.runsCode() || c.hasCodeOption():
			ruled.Obstacle = tool.RunsAnything
		case c.hidden() || c.isOneOf(shellChangers):
			ruled.Obstacle = tool.NotPlain
		case c.program() == "cd" && (len(c.words) != 2 || strings.HasPrefix(c.words[1].text, "-")):
			ruled.Spelt = len(c.words) + 1 // It goes home, or back.
		case slices.ContainsFunc(c.words, func(w word) bool { return c.isOneOf(" du sort wc ") && abbreviates(w, "--files0-from") }):
			ruled.Spelt = len(c.words) + 1 // The names of its files are in another.
		case shared == "":
			ruled.Spelt = spelt(c.words, leaves)
		}
		if c.isGit() && ruled.Obstacle == "" {
			var err error
			if ruled.CodeHash, err = gitSetup(); err != nil || !allLocal {
				ruled.Obstacle = tool.CodeChanged
			}
		}
		if i == 0 {
			ruled.Files = slices.Concat(marked("<", s.reads), marked(">", s.writes))
		}
		all[i] = ruled
	}
	return all
}

func marked(operator string, files []word) (texts []string) {
	for _, file := range files {
		texts = append(texts, operator+file.text)
	}
	return texts
}

// spelt counts a command's words up to its last argument that leaves the workspace.
func spelt(words []word, leaves func(word) bool) int {
	for i := len(words) - 1; i > 0; i-- {
		if leaves(words[i]) {
			return i + 1
		}
	}
	return 0
}

func within(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

// leavesWorkspace reports whether a word, read as a path from any of these folders, could name
// something outside the workspace, closed in it, or run later by itself.
func leavesWorkspace(text string, dirs []string, space *workspace.Workspace) bool {
	// After a link, .. leads somewhere other than it seems to.
	if strings.Contains(text, "../") || strings.HasSuffix(text, "..") && !strings.HasSuffix(text, "...") || strings.Contains(strings.ToLower(text), "file:") {
		return true
	}
	// A path may be joined to an option, as in -fpath, --file=path and @path.
	paths := append(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune("=@,<", r) }), text)
	if strings.HasPrefix(text, "-") && !strings.HasPrefix(text, "--") {
		const mostLetters = 16
		for i := 2; i < min(len(text), mostLetters) && text[i-1] != '/' && text[i-1] != '='; i++ {
			paths = append(paths, text[i:])
		}
	}
	for _, dir := range dirs {
		for _, path := range paths {
			if clean, err := space.Clean(within(dir, path)); err != nil || space.RunsLater(clean) {
				return true
			}
		}
	}
	return false
}

// checkAllow keeps the owner from storing an allow that could never hold, and pins one for git.
func checkAllow(pattern string, regex bool, space *workspace.Workspace) (codeHash string, err error) {
	never := func(c tool.Command) bool { return c.Obstacle == tool.RunsAnything || c.Obstacle == tool.NotPlain }
	if !regex && (workspace.ReachesAround(pattern) || slices.ContainsFunc(read(pattern, space.Dir).forRules(space.Dir, space), never)) {
		return "", &fault.Error{
			Kind:    fault.Invalid,
			Code:    "rule_cannot_allow",
			Message: fmt.Sprintf("No rule can allow `%s`: it runs code, reaches the phone or Joey, or is not plain words.", tool.Clip(pattern, 80)),
			Fix:     "Answer one such command's card with Always allow, which holds while the workspace's code is unchanged.",
		}
	}
	if regex && strings.Contains(pattern, "git") || strings.HasPrefix(pattern+" ", "git ") {
		return space.GitSetup()
	}
	return "", nil
}
