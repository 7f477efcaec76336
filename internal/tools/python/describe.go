package python

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"joey/internal/tool"
	"joey/internal/workspace"
)

// Reach is the hash of the workspace's files that code could run, and whether code or those files must ask every time.
func (p Interpreter) Reach(code string) (hash string, alwaysAsk bool) {
	found, err := p.Space.Code(filesRunBy(code), nil)
	return found.Hash, err != nil || found.Matches || workspace.ReachesAround(code)
}

func (p Interpreter) describe(code string) tool.Action {
	action := tool.Action{Summary: "Run Python: " + opening(code, 100), Subject: label(code), Identity: code, RunsCode: true}
	action.CodeHash, action.AlwaysAsk = p.Reach(code)
	return action
}

func describeRemote(code, server string) tool.Action {
	return tool.Action{
		Summary: fmt.Sprintf("Run Python on %s: %s", server, opening(code, 80)), Subject: label(code) + " on " + server, Identity: server + " " + code,
		Notes: []tool.Field{{Name: "server", Value: server}}, AlwaysAsk: workspace.ReachesAround(code), Touches: []string{figures},
	}
}

func opening(code string, limit int) string {
	return tool.Clip(strings.Join(strings.Fields(code), " "), limit)
}

// label stands for exactly this code in a permission. A short line is its own label, and no other label is valid Python.
func label(code string) string {
	if code = strings.TrimSpace(code); len(code) <= 120 && !strings.ContainsAny(code, "\r\n") {
		return code
	}
	digest := sha256.Sum256([]byte(code))
	return fmt.Sprintf("%d characters that start “%s” (%s)",
		utf8.RuneCountInString(code), opening(code, 48), base64.RawURLEncoding.EncodeToString(digest[:16]))
}

// filesRunBy guesses generously at the names of the files that code runs. The other files that it names are its
// data, which may change under a permission, unless it has a way to run those too.
func filesRunBy(code string) []string {
	names := strings.FieldsFunc(code, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_.-", r)
	})
	files, runsAnything := []string{"__init__.py"}, false
	for _, name := range names {
		for part := range strings.SplitSeq(name, ".") {
			files = append(files, part+".py")
			runsAnything = runsAnything || slices.Contains([]string{"exec", "eval", "runpy", "importlib", "pickle", "system", "popen", "subprocess"}, part)
		}
	}
	if runsAnything {
		return append(files, names...)
	}
	return files
}
