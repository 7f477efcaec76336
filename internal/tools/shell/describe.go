package shell

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"joey/internal/tool"
	"joey/internal/workspace"
)

var (
	// reachesAround finds the programs that would act on the phone or on Joey without a card of their own.
	reachesAround = regexp.MustCompile(`termux-|(^|[^\w.-])(joey|rish|adb)($|[^\w./])`)
	// runsCode finds the programs that run whatever files or words they are given.
	runsCode = regexp.MustCompile(`^(\.|source|eval|exec|command|trap|env|xargs|find|nohup|setsid|nice|time|timeout|watch|busybox|` +
		`toybox|sudo|doas|t?su|proot|chroot|stdbuf|flock|ionice|taskset|parallel|script|strace|` +
		`(ba|da|z|k|mk|a|fi)?sh|python[\d.]*|pip[\d.]*|uvx?|pytest|node|deno|bun|npm|npx|yarn|pnpm|perl|ruby|rake|php|lua[\d.]*|` +
		`[gm]?awk|sed|make|cmake|just|go|cargo|java|gradle|mvn|Rscript|tclsh)$`)
)

// trim drops the blanks that mean nothing to the shell.
func trim(command string) string { return strings.Trim(command, " \t\n") }

// describe says what a lasting permission for this command would be pinned to.
func describe(command string, space *workspace.Workspace) tool.Action {
	command = trim(command)
	action := tool.Action{Summary: "Run " + tool.Clip(strings.Join(strings.Fields(command), " "), 120), Subject: command, Identity: command}
	found, err := survey(command)
	switch {
	case err != nil || found.hiddenProgram || slices.ContainsFunc(found.words, reachesAround.MatchString):
		action.AlwaysAsk = true
	case found.runsCode && found.hiddenArgument:
		action.AlwaysAsk = true
	case found.runsCode:
		code, err := space.Code(found.words, found.globs, reachesAround)
		action.CodeHash, action.AlwaysAsk = code.Hash, err != nil || code.Matches
	case found.runsGit:
		action.CodeHash, err = space.GitSetup()
		action.AlwaysAsk = err != nil
	}
	return action
}

// starts reports whether any part of a command starts with these words, as "cd x && rm y" does with "rm".
func starts(command, words string) bool {
	found, _ := survey(command) // What cannot be parsed always asks.
	return slices.ContainsFunc(found.commands, func(part string) bool { return strings.HasPrefix(part+" ", words+" ") })
}

// findings are what parsing shows of a command.
type findings struct {
	// words are all its fixed text, unquoted.
	words []string
	// commands are its simple commands, each as its fixed words with the program's bare name.
	commands []string
	// globs are the words that the shell would match against files.
	globs []string
	// hiddenProgram and hiddenArgument are words that only running it would reveal.
	hiddenProgram, hiddenArgument bool
	runsCode, runsGit             bool
}

func survey(command string) (findings, error) {
	var found findings
	file, err := syntax.NewParser(syntax.Variant(syntax.LangPOSIX)).Parse(strings.NewReader(command), "")
	if err != nil {
		return found, err
	}
	outputs := map[*syntax.Word]bool{}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Redirect:
			if node.Op == syntax.RdrOut || node.Op == syntax.AppOut {
				outputs[node.Word] = true
			}
		case *syntax.Word:
			text, fixed := unquote(node.Parts)
			if outputs[node] && fixed {
				break // What a command writes is not what it runs.
			}
			found.words, found.hiddenArgument = append(found.words, text), found.hiddenArgument || !fixed
			// A word may be a whole command, as after sh -c.
			found.words = append(found.words, strings.FieldsFunc(quotes.Replace(text), endsWord)...)
			if slices.ContainsFunc(node.Parts, isGlob) && text != "[" {
				found.globs = append(found.globs, text)
			}
		case *syntax.Assign: // PATH or LD_PRELOAD can turn any name into workspace code.
			found.runsCode = found.runsCode || strings.Contains(node.Name.Value, "PATH") || strings.HasPrefix(node.Name.Value, "LD_")
		case *syntax.CallExpr:
			if len(node.Args) > 0 {
				program, fixed := unquote(node.Args[0].Parts)
				line := path.Base(program)
				for _, argument := range node.Args[1:] {
					text, _ := unquote(argument.Parts)
					line += " " + text
				}
				found.commands = append(found.commands, line)
				found.hiddenProgram = found.hiddenProgram || !fixed || program != "[" && strings.ContainsAny(program, "*?[")
				found.runsCode = found.runsCode || strings.Contains(program, "/") || runsCode.MatchString(path.Base(program))
				if program == "git" {
					found.runsGit, found.runsCode = true, found.runsCode || !onlyLooks(node.Args[1:])
				}
			}
		}
		return true
	})
	return found, nil
}

// onlyLooks reports whether these arguments make git run no hook, which could run anything.
func onlyLooks(args []*syntax.Word) bool {
	return len(args) > 0 && slices.Contains([]string{"status", "log", "diff", "show", "blame", "ls-files", "rev-parse"}, args[0].Lit())
}

var quotes = strings.NewReplacer(`"`, "", "'", "", `\`, "")

func endsWord(r rune) bool { return strings.ContainsRune(" \t\n;&|<>()`", r) }

func isGlob(part syntax.WordPart) bool {
	bare, unquoted := part.(*syntax.Lit)
	return unquoted && strings.ContainsAny(bare.Value, "*?[")
}

// unquote returns the fixed text of a word, and whether that is all of it.
func unquote(parts []syntax.WordPart) (text string, fixed bool) {
	fixed = true
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			text += strings.ReplaceAll(part.Value, `\`, "")
		case *syntax.SglQuoted:
			text += part.Value
		case *syntax.DblQuoted:
			inner, innerFixed := unquote(part.Parts)
			text, fixed = text+inner, fixed && innerFixed
		default:
			fixed = false
		}
	}
	return text, fixed
}
