package shell

import (
	"slices"
	"strings"
)

// interpreter describes a program that runs code from an argument, a file or its input.
type interpreter struct {
	shell bool
	// inline are the one-letter options after which code, or a module's name, is an argument.
	inline string
	valued string
}

func interpreterOf(program string) (interpreter, bool) {
	switch strings.TrimRight(program, "0123456789.") {
	case "sh", "bash", "dash", "zsh", "ksh", "mksh", "ash", "fish", "rish", "source", "":
		return interpreter{shell: true, inline: "c", valued: "-o -O --rcfile --init-file"}, true
	case "python", "pypy":
		return interpreter{inline: "cm", valued: "-W -X"}, true
	case "node", "nodejs", "bun":
		return interpreter{inline: "ep", valued: "-r --require"}, true
	case "perl", "ruby", "lua":
		return interpreter{inline: "eE", valued: "-I -M -r"}, true
	case "php":
		return interpreter{inline: "rR", valued: "-d"}, true
	}
	return interpreter{}, false
}

func (r *reader) interpret(language interpreter, c command) {
	operands := afterOptions(c.words[1:], language.valued)
	options := c.words[1 : len(c.words)-len(operands)]
	given := func(wanted string) bool {
		return slices.ContainsFunc(options, func(w word) bool { return strings.ContainsAny(letters(w.text, language.valued), wanted) })
	}
	inline := given(language.inline) || has(options, "--eval", "--print")
	fromInput := !inline && (len(operands) == 0 || has(options, "-") || language.shell && given("s") ||
		has(operands[:1], "/dev/stdin", "/dev/fd/0", "/proc/self/fd/0"))
	r.runsDownload = r.runsDownload || fromInput && c.input.downloaded ||
		!fromInput && len(operands) > 0 && (inline && operands[0].downloaded || operands[0].isDownload())
	if !language.shell {
		return
	}
	dir := r.dir
	switch {
	case inline && len(operands) > 0:
		r.code(operands[0])
	case fromInput && c.input.document != nil:
		r.input = input{}
		r.code(*c.input.document)
	case fromInput && c.input.piped:
		r.unseen()
	default:
		r.unsure = true
	}
	r.dir, r.input = dir, c.input
}
