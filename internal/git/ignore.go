package git

import (
	"cmp"
	"fmt"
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
	// Git has no {a,b}, and its a/** is what is in a, not a itself.
	p.glob = strings.NewReplacer(`\\`, `\\`, `\{`, `\{`, `\}`, `\}`, "{", `\{`, "}", `\}`).Replace(strings.TrimPrefix(line, "/"))
	if strings.HasSuffix(p.glob, "/**") {
		p.glob += "/*"
	}
	return p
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
		subject := strings.TrimPrefix(name, pattern.folder)
		if !pattern.anchored {
			subject = path.Base(name)
		}
		if (isFolder || !pattern.foldersOnly) && doublestar.MatchUnvalidated(pattern.glob, subject) {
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

// filtered returns a test for files that git passes through a program, as LFS and git-crypt have it do.
func (r *repo) filtered() func(name string) bool {
	parse := func(folder, file string) (found patterns) {
		content, _ := r.rules(file) // Git too goes on without a file that it cannot read.
		for _, line := range meantLines(content) {
			words := strings.Fields(line)
			for i, word := range words {
				if i > 0 && strings.HasPrefix(word, "filter=") {
					found = append(found, parsePattern(folder, words[0]))
				} else if word == "-filter" || word == "!filter" {
					found = append(found, parsePattern(folder, "!"+words[0]))
				}
			}
		}
		return found
	}
	last, known := parse("", Dir+"/info/attributes"), map[string]patterns{}
	return func(name string) bool {
		var all patterns
		folder := ""
		for part := range strings.SplitAfterSeq(name, "/") {
			if _, read := known[folder]; !read {
				known[folder] = parse(folder, folder+".gitattributes")
			}
			all, folder = append(all, known[folder]...), folder+part
		}
		return append(all, last...).match(name, false)
	}
}

func needsFilter(name string) error {
	return unsupported(fmt.Sprintf("%q must pass through a filter, such as LFS or git-crypt", name))
}
