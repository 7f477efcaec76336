package git

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// pattern is one line of a .gitignore. go-git's own matcher also tries each against a file's folders,
// so that the common pair of "*" and "!*/" would ignore nothing below the top.
type pattern struct {
	// folder is where its file is: empty, or with a slash at the end.
	folder, glob                   string
	anchored, foldersOnly, negated bool
}

// patterns are in rising order of rank.
type patterns []pattern

func parsePattern(folder, line string) pattern {
	p := pattern{folder: folder}
	line, p.negated = strings.CutPrefix(line, "!")
	line, p.foldersOnly = strings.CutSuffix(line, "/")
	p.anchored = strings.Contains(line, "/")
	// Git has named classes and no {a,b}, and its a/** is what is in a, not a itself.
	p.glob = strings.NewReplacer(
		"[:digit:]", "0-9", "[:lower:]", "a-z", "[:upper:]", "A-Z", "[:alpha:]", "a-zA-Z", "[:alnum:]", "a-zA-Z0-9", "[:xdigit:]", "a-fA-F0-9", "[:space:]", " \t\r\n",
		`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`,
	).Replace(strings.TrimPrefix(line, "/"))
	if strings.HasSuffix(p.glob, "/**") {
		p.glob += "/*"
	}
	return p
}

func (p pattern) matches(name string, isFolder bool) bool {
	subject := strings.TrimPrefix(name, p.folder)
	if !p.anchored {
		subject = path.Base(name)
	}
	return (isFolder || !p.foldersOnly) && doublestar.MatchUnvalidated(p.glob, subject)
}

func meantLines(content []byte) (lines []string) {
	for line := range strings.Lines(strings.TrimPrefix(string(content), byteOrderMark)) {
		line = strings.TrimRight(line, "\r\n")
		text := strings.TrimRight(line, " ")
		if strings.HasSuffix(text, `\`) && text != line {
			text += " "
		}
		if text != "" && text[0] != '#' {
			lines = append(lines, text)
		}
	}
	return lines
}

func (p patterns) with(folder string, content []byte) patterns {
	p = slices.Clip(p)
	for _, line := range meantLines(content) {
		p = append(p, parsePattern(folder, line))
	}
	return p
}

// match judges a name alone. The caller knows whether a folder above it matched.
func (p patterns) match(name string, isFolder bool) bool {
	for _, pattern := range slices.Backward(p) {
		if pattern.matches(name, isFolder) {
			return !pattern.negated
		}
	}
	return false
}

// rules reads a .gitignore or the like, unless it is a link, which git does not follow either.
func (r *repo) rules(name string) ([]byte, error) {
	if info, err := r.tree.Lstat(name); absent(err) || err == nil && !info.Mode().IsRegular() {
		return nil, nil
	}
	return readPlain(r.tree, name)
}

// excludes are the patterns that rank below every .gitignore.
func (r *repo) excludes() (patterns, error) {
	usual := cmp.Or(r.config[1:].get("core", "", "excludesfile"), "~/.config/git/ignore")
	found := patterns{}.with("", r.userFile(usual))
	// The repository's own settings lead to nothing outside it.
	for _, name := range []string{r.config[:1].get("core", "", "excludesfile"), Dir + "/info/exclude"} {
		if filepath.IsLocal(name) {
			content, err := r.rules(name)
			if err != nil {
				return nil, err
			}
			found = found.with("", content)
		}
	}
	return found, nil
}
