package shell

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"joey/internal/tool"
	"joey/internal/workspace"
)

// maxCommand stays under Linux's limit for one argument.
const maxCommand = 100 << 10

// codeRunner finds the programs, besides wrappers and interpreters, that run whatever files or words they are given.
var codeRunner = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(eval|trap|find|script|pip[\d.]*|uvx?|pytest|deno|npm|npx|yarn|pnpm|rake|` +
		`poetry|pipenv|tox|ipython3?|flask|uvicorn|gunicorn|streamlit|tsx|ts-node|vite|jest|bundle|rails|composer|ninja|` +
		`[gm]?awk|sed|make|cmake|just|go|cargo|java|gradle|mvn|Rscript|tclsh)$`)
})

// trim drops the blanks that mean nothing to the shell.
func trim(command string) string { return strings.Trim(command, " \t\n") }

// DescribeServer gives the action of a project's command, which would run in the folder dir, an absolute path.
// Whatever its program, it is taken to run the workspace's code. A fault of kind Denied is a built-in refusal.
func DescribeServer(line, dir string, space *workspace.Workspace) (tool.Action, error) {
	return describe(line, dir, true, space)
}

func describe(line, dir string, runsCode bool, space *workspace.Workspace) (tool.Action, error) {
	if strings.TrimSpace(line) == "" || len(line) > maxCommand || strings.ContainsRune(line, 0) {
		return tool.Action{}, tool.BadArgument("command", "must be text of 1 byte to 100 KiB")
	}
	found := read(line, dir)
	if err := found.refusal(space.Dir); err != nil {
		return tool.Action{}, err
	}
	line = trim(line)
	action := tool.Action{
		Summary: "Run " + tool.Clip(strings.Join(strings.Fields(line), " "), 120), Subject: line, Identity: line, RunsCode: true,
		Commands: func() []tool.Command { return found.forRules(dir, space) },
	}
	action.CodeHash, action.AlwaysAsk = found.pin(runsCode, space)
	return action, nil
}

// pin says what code a lasting permission for a command line would be pinned to, or that there can be none.
func (s script) pin(runsCode bool, space *workspace.Workspace) (codeHash string, alwaysAsk bool) {
	names, globs := s.names()
	runsCode = runsCode || s.setsLoader || slices.ContainsFunc(s.commands, command.runsCode)
	switch {
	case slices.ContainsFunc(s.commands, command.hidden) || slices.ContainsFunc(names, workspace.ReachesAround):
		return "", true
	case runsCode && slices.ContainsFunc(s.words, func(w word) bool { return w.hidden }):
		return "", true
	case runsCode:
		code, err := space.Code(names, globs)
		return code.Hash, err != nil || code.Matches
	case slices.ContainsFunc(s.commands, command.isGit):
		hash, err := space.GitSetup()
		return hash, err != nil
	}
	return "", false
}

// names returns all the text that could name a program or a file, and the words that are matched against files.
func (s script) names() (names, globs []string) {
	quotes := strings.NewReplacer(`"`, "", "'", "", `\`, "", unknown, "")
	for _, w := range s.words {
		// A word may be code in another language, as after python -c.
		pieces := strings.FieldsFunc(quotes.Replace(w.text), func(r rune) bool { return strings.ContainsRune(" \t\n;&|<>()`", r) })
		if names = append(append(names, w.text), pieces...); w.globs {
			globs = append(globs, w.text)
		}
	}
	return names, globs
}

func (c command) isGit() bool { return c.program() == "git" }

func (c command) runsCode() bool {
	_, wraps := wrapperOf(c.program())
	_, interprets := interpreterOf(c.program())
	// Any other use of git may run a hook, which could run anything.
	hooks := c.isGit() && len(c.words) > 1 && !has(c.words[1:2], "status", "log", "diff", "show", "blame", "ls-files", "rev-parse")
	return wraps || interprets || hooks || strings.Contains(c.words[0].text, "/") || codeRunner().MatchString(c.program())
}

func (c command) texts() []string {
	texts := []string{c.program()}
	for _, w := range c.words[1:] {
		texts = append(texts, w.text)
	}
	return texts
}

// starts reports whether any part of a command line starts with these words, as "cd x && rm y" does with "rm".
func starts(line, words string) bool {
	return slices.ContainsFunc(read(line, "/").commands, func(c command) bool {
		return strings.HasPrefix(strings.Join(c.texts(), " ")+" ", words+" ")
	})
}
