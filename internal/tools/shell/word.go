package shell

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"joey/internal/proc"
)

// unknown stands for a piece of a word that only running the command would reveal.
const unknown = "…"

// maxValue keeps a variable that doubles itself from filling memory.
const maxValue = 4 << 10

// word is a shell word, as far as reading can tell.
type word struct {
	// text has lost its quotes.
	text string
	// pattern is the word as a path: known folders are filled in, and quoted wildcards are escaped.
	pattern string
	// hidden words hold a variable or a substitution. Their text is a best guess.
	hidden bool
	// globs is true of wildcards and braces, and tilde of a leading ~.
	globs, tilde bool
	// downloaded words hold what a download printed.
	downloaded bool
}

var hiddenWord = word{text: unknown, pattern: unknown, hidden: true}

func (w word) plain() bool { return !w.hidden && !w.globs && !w.tilde }

// isDownload reports whether a word is nothing but a download, unlike tool-$VERSION.
func (w word) isDownload() bool { return w.downloaded && w.text == unknown }

// alternatives gives the patterns that bash would make of a word's first braces.
func (w word) alternatives() (patterns []string) {
	before, rest, _ := strings.Cut(w.pattern, "{")
	choices, after, found := strings.Cut(rest, "}")
	if !w.globs || !found || len(w.pattern) > maxValue {
		return []string{w.pattern}
	}
	for choice := range strings.SplitSeq(choices, ",") {
		patterns = append(patterns, before+choice+after)
	}
	return patterns
}

func literal(text string) word { return word{text: text, pattern: escape(text)} }

func escape(text string) string {
	for _, special := range []string{`\`, "*", "?", "["} {
		text = strings.ReplaceAll(text, special, `\`+special)
	}
	return text
}

// unescape drops each backslash that stands before one of these characters, or before any if there are none.
func unescape(text, escapable string) string {
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) && (escapable == "" || strings.IndexByte(escapable, text[i+1]) >= 0) {
			i++
		}
		out.WriteByte(text[i])
	}
	return out.String()
}

var (
	// wildcard finds what the shell would match against files, or bash would multiply.
	wildcard = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)[*?]|\[.*\]|\{.*(,|\.\.).*\}`) })
	// mention finds a name, with the dollar sign before it if it has one.
	mention = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(\$\{?)?[A-Za-z_]\w*`) })
)

// word reads a word, and the commands in its substitutions.
func (r *reader) word(node *syntax.Word) word {
	var bare strings.Builder
	w := r.parts(node.Parts, &bare)
	w.globs = wildcard().MatchString(bare.String())
	if first, unquoted := node.Parts[0].(*syntax.Lit); unquoted && strings.HasPrefix(first.Value, "~") {
		user, rest, _ := strings.Cut(w.pattern[1:], "/")
		if w.tilde, w.pattern = true, r.variables["HOME"].pattern; user != "" {
			w.pattern = "/home/" + user
		}
		w.pattern += "/" + rest
	}
	r.words = append(r.words, w)
	return w
}

// parts joins the pieces of a word. Bare collects the text that is outside quotes, and is nil within them.
func (r *reader) parts(parts []syntax.WordPart, bare *strings.Builder) (w word) {
	var text, pattern []byte
	for _, part := range parts {
		if len(text) > maxValue && w.hidden {
			text, pattern = []byte(unknown), []byte(unknown)
		}
		piece := r.part(part, bare)
		text, pattern = append(text, piece.text...), append(pattern, piece.pattern...)
		w.hidden, w.downloaded = w.hidden || piece.hidden, w.downloaded || piece.downloaded
	}
	w.text, w.pattern = string(text), string(pattern)
	return w
}

func (r *reader) part(part syntax.WordPart, bare *strings.Builder) word {
	switch part := part.(type) {
	case *syntax.Lit:
		if bare == nil {
			return literal(unescape(part.Value, "$`\"\\"))
		}
		bare.WriteString(part.Value)
		// Shells differ on what $'…' is.
		return word{text: unescape(part.Value, ""), pattern: part.Value, hidden: strings.HasSuffix(part.Value, "$")}
	case *syntax.SglQuoted:
		return literal(part.Value)
	case *syntax.DblQuoted:
		return r.parts(part.Parts, nil)
	case *syntax.ParamExp:
		return r.parameter(part)
	case *syntax.CmdSubst:
		return r.substitution(part.Stmts)
	case *syntax.ProcSubst:
		return r.substitution(part.Stmts)
	}
	r.walk(part)
	return hiddenWord
}

func (r *reader) parameter(node *syntax.ParamExp) word {
	if node.Exp != nil && node.Exp.Word != nil {
		r.word(node.Exp.Word)
	}
	name := node.Param.Value
	value, known := r.variable(name)
	keepsValue := node.Exp == nil || slices.Contains([]string{"-", ":-", "=", ":=", "?", ":?"}, node.Exp.Op.String())
	switch {
	case node.Length || node.Repl != nil || node.Slice != nil || !keepsValue:
		return hiddenWord
	case known && (value.text != "" || node.Exp == nil):
		value.hidden = true
		return value
	case node.Exp == nil && r.neverSet(name):
		return word{hidden: true} // So "$TYPO"/* is /*.
	}
	r.variables[name] = hiddenWord
	return hiddenWord
}

func (r *reader) variable(name string) (word, bool) {
	if name == "PWD" {
		return word{text: "$PWD", pattern: r.dir}, true
	}
	value, known := r.variables[name]
	return value, known
}

// neverSet reports whether nothing could give a variable a value: the command only ever reads it.
func (r *reader) neverSet(name string) bool {
	if r.mentioned == nil {
		r.mentioned = map[string]bool{}
		for _, found := range mention().FindAllString(r.source, -1) {
			r.mentioned[found] = true
		}
	}
	return syntax.ValidName(name) && !r.mentioned[name] && !r.unsure && name != "OLDPWD" && name != "PPID" && name != "RANDOM" && !proc.Inherits(name)
}

func (r *reader) substitution(statements []*syntax.Stmt) word {
	first, downloads, w := len(r.commands), r.downloads, hiddenWord
	r.subshell(statements)
	inside := r.commands[first:]
	if w.downloaded = r.downloads > downloads; len(inside) == 1 && inside[0].program() == "pwd" {
		w.pattern = inside[0].dir
	}
	return w
}
