package approval

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"joey/internal/fault"
	"joey/internal/proc"
	"joey/internal/store/db"
	"joey/internal/tool"
)

// Pattern is how a rule's subject is matched on a command.
type Pattern string

// The patterns.
const (
	Prefix Pattern = "prefix"
	Regex  Pattern = "regex"
)

const maxPattern = 500

// rule is a grant whose subject is a pattern.
type rule struct {
	db.Grant
	// words are all of a prefix, and the fixed start of a regular expression.
	words []string
	regex *regexp.Regexp
}

func newRule(grant db.Grant) (r rule, err error) {
	r = rule{Grant: grant, words: strings.Fields(grant.Subject)}
	if Pattern(grant.Pattern) == Prefix {
		return r, nil
	}
	if r.regex, err = regexp.Compile(grant.Subject); err != nil {
		return r, err
	}
	r.regex.Longest()
	start, whole := r.regex.LiteralPrefix()
	if !whole {
		start = start[:max(strings.LastIndexByte(start, ' '), 0)]
	}
	r.words = strings.Fields(start)
	return r, nil
}

// asRule checks and tidies terms whose subject is a pattern.
func (terms Terms) asRule(t *tool.Tool) (Terms, error) {
	if terms.Subject = strings.TrimSpace(terms.Subject); terms.Pattern == Prefix {
		terms.Subject = strings.Join(strings.Fields(terms.Subject), " ")
	}
	_, err := newRule(db.Grant{Subject: terms.Subject, Pattern: string(terms.Pattern)})
	switch {
	case t.Rule == nil:
		err = fmt.Errorf("%s runs no commands", t.Name)
	case terms.Subject == "" || len(terms.Subject) > maxPattern:
		err = fmt.Errorf("it must be from 1 to %d bytes long", maxPattern)
	case terms.Pattern == Prefix && strings.ContainsAny(terms.Subject, "*?;&|<>()$`\\'\"‘’“”"):
		err = errors.New("a prefix is the first words of one command, with no quotes, wildcards or operators")
	}
	if err != nil {
		return terms, &fault.Error{
			Kind:    fault.Invalid,
			Code:    "rule_bad_pattern",
			Message: fmt.Sprintf("That pattern cannot be used: %v.", err),
			Fix:     "Give a prefix such as `git status`, or a regular expression such as `git (log|diff)( .*)?`.",
		}
	}
	if terms.Effect == Allow {
		terms.codeHash, err = t.Rule(terms.Subject, terms.Pattern == Regex)
	}
	return terms, err
}

// commandLine is what a regular expression is matched on. Quotes keep one word from passing for two.
func commandLine(words []string) string {
	shown := slices.Clone(words)
	for i, word := range words {
		if word == "" || strings.ContainsAny(word, " \t\n'") {
			shown[i] = proc.Quote(word)
		}
	}
	return strings.Join(shown, " ")
}

// covers is the narrow match of an allow: a command's first words, or all of its line.
func (r rule) covers(words []string, line string) bool {
	if r.regex != nil {
		return slices.Equal(r.regex.FindStringIndex(line), []int{0, len(line)})
	}
	return len(words) >= len(r.words) && slices.Equal(words[:len(r.words)], r.words)
}

// catches is the wide match of a deny or an ask. It says too whether hidden words could make it match.
func (r rule) catches(command tool.Command, line string) (surely, maybe bool) {
	hides := command.Certain < len(command.Words)
	if r.regex != nil {
		return r.regex.MatchString(line) || slices.ContainsFunc(command.Files, r.regex.MatchString), hides
	}
	wanted, afterOption := slices.Concat([]string{path.Base(r.words[0])}, r.words[1:]), false
	for i, word := range command.Words {
		maybe = maybe || i >= command.Certain
		isOption := i > 0 && strings.HasPrefix(word, "-")
		switch {
		case word == wanted[0]:
			if wanted = wanted[1:]; len(wanted) == 0 {
				return true, true
			}
		case !isOption && !afterOption: // Options and their values may come between, as in git -C site push.
			return false, maybe
		}
		afterOption = isOption
	}
	return false, maybe
}
