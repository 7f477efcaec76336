package sim

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// options turn a script's flags into arguments of the helper. As in a shell, "$" is
// the flag's value as one word, and a bare $ is that value split at white space.
type options map[string]string

// script is a shell script around the helper.
type script struct {
	// method is the app's, with any fixed extras.
	method  string
	options options
	// needs is a flag that must be given.
	needs string
	// dropsEmpty leaves out an option whose value is empty.
	dropsEmpty bool
	// first takes an operand that comes before the flags.
	first    func(operand string, given map[string]bool) ([]string, error)
	operands func([]string) ([]string, error)
	// input makes the helper's standard input.
	input func(operands []string, stdin string) string
}

// usage is a script's own complaint, which goes to standard output, and not always with a bad exit code.
type usage struct {
	exitCode int
	text     string
}

func (u usage) Error() string { return u.text }

func (s script) run(c *call) reply {
	args, operands, err := s.parse(c.args)
	if err != nil {
		complaint := usage{1, err.Error()}
		errors.As(err, &complaint)
		return reply{stdout: complaint.text + "\n", exitCode: complaint.exitCode}
	}
	if s.input != nil {
		c.input = s.input(operands, c.input)
	}
	return helper(c, args)
}

func (s script) parse(words []string) (args, operands []string, err error) {
	var first string
	if s.first != nil && len(words) > 0 {
		first, words = words[0], words[1:]
	}
	args, given := strings.Fields(s.method), map[string]bool{}
	for len(words) > 0 && len(words[0]) > 1 && words[0][0] == '-' {
		flag, value := words[0], ""
		template, known := s.options[flag]
		takesValue := strings.Contains(template, "$")
		if words = words[1:]; !known || takesValue && len(words) == 0 {
			return nil, nil, usage{1, "illegal option " + flag}
		}
		if given[flag] = true; takesValue {
			value, words = words[0], words[1:]
		}
		extras, err := expand(template, value)
		if err != nil {
			return nil, nil, err
		}
		if !s.dropsEmpty || !takesValue || value != "" {
			args = append(args, extras...)
		}
	}
	var extras []string
	switch {
	case s.needs != "" && !given[s.needs]:
		err = usage{1, s.needs + " is needed"}
	case s.operands != nil:
		extras, err = s.operands(words)
	case s.input == nil:
		_, err = none(words)
	}
	if err == nil && s.first != nil {
		extras, err = s.first(first, given)
	}
	return append(args, extras...), words, err
}

// expand fills a value into a template. A name after the $ says how the script converts it.
func expand(template, value string) (words []string, err error) {
	for word := range strings.FieldsSeq(template) {
		switch word {
		case `"$"`:
			words = append(words, value)
		case "$":
			words = append(words, strings.FieldsFunc(value, func(r rune) bool { return strings.ContainsRune(" \t\n", r) })...)
		case "$on":
			words = append(words, strconv.FormatBool(value == "on"))
		case "$ms":
			words = append(words, value+"000")
		case "$box":
			box := slices.Index(boxes(), value)
			if box < 0 {
				return nil, fmt.Errorf("unsupported message type %q", value)
			}
			words = append(words, strconv.Itoa(box))
		case `"$file"`:
			path, err := filepath.EvalSymlinks(value)
			if info, _ := os.Stat(path); err != nil || info == nil || !info.Mode().IsRegular() {
				return nil, fmt.Errorf("%s is not a file", value)
			}
			// A command substitution drops final newlines.
			words = append(words, strings.TrimRight(path, "\n"))
		default:
			words = append(words, word)
		}
	}
	return words, nil
}

func touch(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	return file.Close()
}

func stdinOnly(_ []string, stdin string) string { return stdin }

// stdinOrEcho passes operands through the echo of dash, which expands backslashes.
func stdinOrEcho(operands []string, stdin string) string {
	if len(operands) == 0 {
		return stdin
	}
	return strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\t`, "\t", `\r`, "\r").Replace(strings.Join(operands, " "))
}

// throughEcho reads up to a NUL, and passes the text twice through the echo of bash, which takes "-n" for an option.
func throughEcho(operands []string, stdin string) string {
	text, _, _ := strings.Cut(stdin, "\x00")
	if len(operands) > 0 {
		text = strings.Join(operands, " ")
	}
	if text = strings.TrimRight(text, "\n"); regexp.MustCompile(`^-[neE]+$`).MatchString(text) {
		return ""
	}
	return text + "\n"
}
