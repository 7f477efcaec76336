package shell

import (
	"cmp"
	"slices"
	"strings"
)

// wrapper describes a program that runs the command in its arguments.
type wrapper struct {
	// valued are the options that take the next word, with a space between each two.
	valued string
	// operands come before the command.
	operands int
}

func wrapperOf(program string) (wrapper, bool) {
	switch program {
	case "nohup", "setsid", "builtin", "command", "busybox", "toybox", "unshare", "termux-chroot":
		return wrapper{}, true
	case "env":
		return wrapper{valued: "-u --unset -C --chdir"}, true
	case "exec":
		return wrapper{valued: "-a"}, true
	case "nice", "ionice":
		return wrapper{valued: "-n --adjustment -c --class --classdata"}, true
	case "time", "strace", "stdbuf":
		return wrapper{valued: "-i -o -e -s --format --input --output --error"}, true
	case "timeout":
		return wrapper{valued: "-s --signal -k --kill-after", operands: 1}, true
	case "flock":
		return wrapper{valued: "-w --timeout -E", operands: 1}, true
	case "taskset", "chrt", "chroot":
		return wrapper{operands: 1}, true
	case "proot":
		return wrapper{valued: "-r -R -S -b -m -w -q -k -i"}, true
	case "watch":
		return wrapper{valued: "-n --interval"}, true
	case "xargs", "parallel":
		return wrapper{valued: "-a -d -E -I -L -n -P -s -j --max-args --max-procs --delimiter --arg-file"}, true
	}
	return wrapper{}, false
}

// afterOptions drops the options that words start with. Valued are those that take the next word.
func afterOptions(words []word, valued string) []word {
	for len(words) > 0 && strings.HasPrefix(words[0].text, "-") {
		option := words[0].text
		if words = words[1:]; option == "--" {
			break
		}
		if len(words) > 0 && takesNext(option, valued) {
			words = words[1:]
		}
	}
	return words
}

// takesNext is true of -o, and of -euo, but not of -oL, which holds its value.
func takesNext(option, valued string) bool {
	if strings.HasPrefix(option, "--") {
		return slices.Contains(strings.Fields(valued), option)
	}
	return letters(option, valued) == option[1:] && slices.Contains(strings.Fields(valued), "-"+option[len(option)-1:])
}

// letters returns a run of one-letter options, up to the first that takes a value. Any other word has none.
func letters(text, valued string) string {
	run, found := strings.CutPrefix(text, "-")
	if !found || strings.HasPrefix(run, "-") {
		return ""
	}
	options := strings.Fields(valued)
	if i := strings.IndexFunc(run, func(r rune) bool { return slices.Contains(options, "-"+string(r)) }); i >= 0 {
		return run[:i+1]
	}
	return run
}

// valueOf returns the value of an option, whether it is joined to it or follows it.
func valueOf(options []word, short, long string) word {
	for i, w := range options {
		if (w.text == short || w.text == long) && i+1 < len(options) {
			return options[i+1]
		}
		for _, start := range []string{short, long + "="} {
			if text, found := strings.CutPrefix(w.text, start); found {
				return word{text: text, pattern: strings.TrimPrefix(w.pattern, start)}
			}
		}
	}
	return word{}
}

func has(words []word, texts ...string) bool {
	return slices.ContainsFunc(words, func(w word) bool { return slices.Contains(texts, w.text) })
}

// isShortOption reports whether a word is a run of one-letter options with one of these in it.
func isShortOption(w word, wanted string) bool {
	return strings.ContainsAny(letters(w.text, ""), wanted)
}

// follow works out what a command does to the commands after it, and what it runs.
func (r *reader) follow(c command) {
	arguments := c.words[1:]
	switch program := c.program(); program {
	case "cd", "pushd":
		target := r.variables["HOME"]
		if operands := afterOptions(arguments, ""); len(operands) > 0 {
			target = operands[0]
		} else if has(arguments, "-") {
			target = hiddenWord
		}
		r.dir = from(r.dir, target.pattern)
	case "popd":
		r.dir = unknown
	case "export", "readonly", "local", "declare", "typeset":
		r.assignments(afterOptions(arguments, ""))
	case "read":
		for _, name := range arguments {
			r.set(name.text, hiddenWord)
		}
	case "[", "test":
		r.unsure = r.unsure || slices.ContainsFunc(arguments, func(w word) bool { return w.hidden && w.text == "" })
	case "alias":
		r.unseen()
	case "eval":
		r.code(arguments...)
	case "trap":
		if operands := afterOptions(arguments, ""); len(operands) > 1 {
			dir := r.dir
			r.code(operands[0])
			r.dir = dir
		}
	case "find":
		r.find(arguments)
	default:
		if wraps, ok := wrapperOf(program); ok {
			r.unwrap(program, wraps, arguments)
		} else if language, ok := interpreterOf(program); ok {
			r.interpret(language, c)
		}
	}
}

// assignments takes the NAME=value that words start with, and returns the rest.
func (r *reader) assignments(words []word) []word {
	for ; len(words) > 0 && strings.Contains(words[0].text, "="); words = words[1:] {
		value := words[0]
		var name string
		name, value.text, _ = strings.Cut(value.text, "=")
		_, value.pattern, _ = strings.Cut(value.pattern, "=")
		r.set(name, value)
	}
	return words
}

func (r *reader) unwrap(program string, wraps wrapper, arguments []word) {
	rest := afterOptions(arguments, wraps.valued)
	options := arguments[:len(arguments)-len(rest)]
	rest = rest[min(wraps.operands, len(rest)):]
	dir := r.dir
	switch {
	case program == "command" && has(options, "-v", "-V"): // It only looks the name up.
	case program == "command" || program == "builtin":
		r.run(rest)
		return // A cd behind these lasts.
	case program == "env" && slices.ContainsFunc(options, func(w word) bool { return isShortOption(w, "S") || strings.HasPrefix(w.text, "--s") }):
		r.unseen()
		r.code(rest...)
	case program == "env":
		r.dir = from(dir, valueOf(options, "-C", "--chdir").pattern)
		r.run(r.assignments(rest))
	case program == "watch":
		r.code(rest...)
	case program == "flock" && len(rest) > 0 && rest[0].text == "-c":
		r.code(rest[1:]...)
	case (program == "xargs" || program == "parallel") && len(rest) > 0:
		r.run(append(filledIn(rest, cmp.Or(valueOf(options, "-I", "--replace").text, "{}")), hiddenWord))
	default:
		r.run(rest)
	}
	r.dir = dir
}

// filledIn hides the words in which find or xargs would put a name in place of the marker.
func filledIn(words []word, marker string) []word {
	words = slices.Clone(words)
	for i, w := range words {
		words[i].hidden = w.hidden || strings.Contains(w.text, marker)
	}
	return words
}

func (r *reader) find(arguments []word) {
	for i := 0; i < len(arguments); i++ {
		if has(arguments[i:i+1], "-exec", "-execdir", "-ok", "-okdir") {
			start := i + 1
			for i < len(arguments) && !has(arguments[i:i+1], ";", "+") {
				i++
			}
			r.run(filledIn(arguments[start:i], "{}"))
		}
	}
}

// code reads words that a shell would join and parse.
func (r *reader) code(words ...word) {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i], r.runsDownload = w.text, r.runsDownload || w.downloaded
	}
	if slices.ContainsFunc(words, func(w word) bool { return w.hidden || w.globs }) {
		r.unseen()
	}
	source := strings.Join(texts, " ")
	// Variables can make code longer than the line that it came from.
	if r.parsed += len(source); r.parsed > maxDepth*maxCommand {
		r.unseen()
		return
	}
	r.parse(source)
}
