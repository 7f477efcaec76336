package shell

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"joey/internal/fault"
	"joey/internal/tool"
)

var (
	diskTool = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(mkfs(\..*)?|mke2fs|mkdosfs|mkswap|make_f2fs|newfs(_.*)?|[cs]?[fg]disk|parted|wipefs|blkdiscard)$`)
	})
	disk = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^/dev/(block/|disk/|mapper/|[shv]d[a-z]|xvd|mmcblk|nvme|loop\d|dm-|mtd)`)
	})
)

// refusal returns the built-in refusal that a command line meets, if any.
func (s script) refusal(workspaceDir string) error {
	precious := sync.OnceValue(func() places { return preciousPlaces(workspaceDir) })
	for _, c := range s.commands {
		if c.isOneOf(" sudo sudoedit su tsu tsudo doas pkexec ") {
			return &fault.Error{
				Kind:    fault.Denied,
				Code:    "refused_root",
				Message: fmt.Sprintf("Joey never runs %s, or anything else as root.", c.program()),
				Fix:     "Do it without root; Termux needs none to install packages. Otherwise the owner must run it in a terminal.",
			}
		}
		if c.forcesPush() {
			return &fault.Error{
				Kind:    fault.Denied,
				Code:    "refused_force_push",
				Message: "Joey never forces a push, which can destroy commits on the server.",
				Fix:     "Pull first and push again, or push to a new branch.",
			}
		}
		for _, target := range c.wipes() {
			patterns := target.alternatives()
			if i := slices.IndexFunc(patterns, func(pattern string) bool { return precious().lostWith(c.dir, pattern) }); i >= 0 {
				return &fault.Error{
					Kind: fault.Denied,
					Code: "refused_wipe",
					Message: fmt.Sprintf("Joey never deletes a root, home or storage folder, or its own data, and this would delete %s.",
						tool.Clip(from(c.dir, patterns[i]), 200)),
					Fix: "Name the files or folders inside it that should go.",
				}
			}
		}
	}
	switch {
	case slices.ContainsFunc(s.writes, isDisk) || slices.ContainsFunc(s.commands, command.writesDisk):
		return &fault.Error{
			Kind:    fault.Denied,
			Code:    "refused_disk",
			Message: "Joey never formats, partitions or writes over a disk.",
			Fix:     "The owner must run that in a terminal.",
		}
	case s.runsDownload:
		return &fault.Error{
			Kind:    fault.Denied,
			Code:    "refused_download",
			Message: "Joey never runs a download unseen.",
			Fix:     "Save it to a file and read it first.",
		}
	}
	return nil
}

func isDisk(w word) bool {
	return strings.Contains(w.text, "/dev/") && disk().MatchString(from("/", w.pattern))
}

func (c command) writesDisk() bool {
	arguments := c.words[1:]
	switch c.program() {
	case "dd":
		return slices.ContainsFunc(arguments, func(w word) bool {
			output, found := strings.CutPrefix(w.pattern, "of=")
			return found && disk().MatchString(from(c.dir, output))
		})
	case "shred", "tee":
		return slices.ContainsFunc(arguments, isDisk)
	case "cp":
		return isDisk(c.words[len(arguments)])
	}
	return diskTool().MatchString(c.program())
}

// abbreviates reports whether a word is a long option, which may be cut short after its first letter.
func abbreviates(w word, option string) bool {
	name, _, _ := strings.Cut(w.text, "=")
	return len(name) > len("--") && strings.HasPrefix(option, name)
}

func (c command) forcesPush() bool {
	if c.program() != "git" {
		return false
	}
	rest := afterOptions(c.words[1:], "-C -c --git-dir --work-tree --namespace")
	if len(rest) == 0 || rest[0].text != "push" {
		return false
	}
	for i, w := range rest[1:] {
		if has(rest[i:i+1], "-o", "--push-option") {
			continue
		}
		if strings.HasPrefix(w.text, "+") || strings.Contains(letters(w.text, "-o"), "f") ||
			abbreviates(w, "--force-with-lease") || abbreviates(w, "--mirror") {
			return true
		}
	}
	return false
}

// wipes returns the paths that a command would delete with everything in them.
// With no terminal to ask at, rm -r is as final as rm -rf.
func (c command) wipes() []word {
	switch c.program() {
	case "rm":
		var targets []word
		recursive, optionsEnded := false, false
		for _, w := range c.words[1:] {
			switch {
			case optionsEnded || !strings.HasPrefix(w.text, "-"):
				targets = append(targets, w)
			case w.text == "--":
				optionsEnded = true
			default:
				recursive = recursive || isShortOption(w, "rR") || abbreviates(w, "--recursive")
			}
		}
		if recursive {
			return targets
		}
	case "find":
		return c.findWipes()
	}
	return nil
}

// findWipes returns where a find starts, if it deletes and has no test that would spare a file.
func (c command) findWipes() []word {
	arguments := c.words[1:]
	for len(arguments) > 0 && has(arguments[:1], "-H", "-L", "-P") {
		arguments = arguments[1:]
	}
	end := slices.IndexFunc(arguments, func(w word) bool { return strings.HasPrefix(w.text, "-") })
	for i := max(end, 0); i < len(arguments); i++ {
		switch next := arguments[i+1 : min(i+2, len(arguments))]; {
		case arguments[i].text == "-delete" || has(arguments[i:i+1], "-exec", "-execdir") && has(next, "rm", "/bin/rm"):
			if end == 0 {
				return []word{literal(".")}
			}
			return arguments[:end]
		case has(arguments[i:i+1], "-mindepth", "-maxdepth") || arguments[i].text == "-type" && has(next, "f", "d"):
			i++
		case !has(arguments[i:i+1], "-depth", "-xdev", "-print"):
			return nil
		}
	}
	return nil
}
