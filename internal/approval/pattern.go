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
	// words are a prefix's, and regex is nil for one.
	words []string
	regex *regexp.Regexp
}

func newRule(grant db.Grant) (rule, error) {
	if Pattern(grant.Pattern) != Regex {
		return rule{Grant: grant, words: strings.Fields(grant.Subject)}, nil
	}
	regex, err := regexp.Compile(grant.Subject)
	if err == nil {
		regex.Longest()
	}
	return rule{Grant: grant, regex: regex}, err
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

// spells counts the first words that a rule spells out, of a command that it covers.
func (r rule) spells(words []string) (count int) {
	if r.regex == nil {
		return len(r.words)
	}
	start, whole := r.regex.LiteralPrefix()
	if whole {
		return len(words)
	}
	for count < len(words) && strings.HasPrefix(start, commandLine(words[:count+1])+" ") {
		count++
	}
	return count
}

// catches is the wide match of a deny or an ask. It says too whether hidden words could make it match.
func (r rule) catches(command tool.Command, line string) (surely, maybe bool) {
	hides := command.Certain < len(command.Words)
	switch {
	case r.regex != nil:
		return r.regex.MatchString(line) || slices.ContainsFunc(command.Files, r.regex.MatchString), hides
	case len(r.words) == 0:
		return true, true
	}
	wanted, hasOptions := []string{path.Base(r.words[0])}, true
	for _, word := range r.words[1:] {
		if isOption(word) {
			hasOptions = hasOptions && hasOption(command.Words[1:], word)
		} else {
			wanted = append(wanted, word)
		}
	}
	for i, word := range command.Words {
		maybe = maybe || i >= command.Certain
		switch {
		case word == wanted[0]:
			if wanted = wanted[1:]; len(wanted) == 0 {
				return hasOptions, hides
			}
		case i == 0 || !isOption(word) && !isOption(command.Words[i-1]): // Options and their values may come between, as in git -C site push.
			return false, maybe
		}
	}
	return false, maybe
}

func isOption(word string) bool { return strings.HasPrefix(word, "-") }

// hasOption finds an option wherever it stands. The letters of a short one may be apart, or among others: -rf is in -f -vr.
func hasOption(arguments []string, option string) bool {
	var letters strings.Builder
	for _, word := range arguments {
		if word == option || strings.HasPrefix(word, option+"=") {
			return true
		} else if isOption(word) && !isOption(word[1:]) {
			letters.WriteString(word)
		}
	}
	const mostLetters = 3 // More are a name, as in find -delete.
	return len(option) > 1 && len(option) <= 1+mostLetters && !isOption(option[1:]) && strings.Trim(option, letters.String()) == ""
}
