package shell

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"joey/internal/tool"
	"joey/internal/workspace"

	"mvdan.cc/sh/v3/syntax"
)

var (
	// reachesAround finds the programs that would act on the phone or on Joey without a card of their own.
	reachesAround = regexp.MustCompile(`termux-|(^|[^\w.-])joey($|[^\w./])`)
	// runsCode finds the programs that run whatever files or words they are given.
	runsCode = regexp.MustCompile(`^(\.|source|eval|exec|command|trap|env|xargs|find|nohup|setsid|nice|time|timeout|watch|busybox|` +
		`(ba|da|z|k|mk|a|fi)?sh|python[\d.]*|pip[\d.]*|uvx?|pytest|node|deno|bun|npm|npx|yarn|pnpm|perl|ruby|rake|php|lua[\d.]*|` +
		`[gm]?awk|sed|make|cmake|just|go|cargo|java|gradle|mvn|Rscript|tclsh)$`)
)

// describe says what a lasting permission for this command would be pinned to.
func describe(command string, space *workspace.Workspace) tool.Action {
	command = strings.Trim(command, " \t\n")
	action := tool.Action{Summary: "Run " + tool.Clip(strings.Join(strings.Fields(command), " "), 120), Subject: command}
	found, err := survey(command)
	switch {
	case err != nil || found.hiddenProgram || slices.ContainsFunc(found.words, reachesAround.MatchString):
		action.AlwaysAsk = true
	case found.runsCode && found.hiddenArgument:
		action.AlwaysAsk = true
	case found.runsCode:
		var named []string
		for _, word := range found.words {
			named = append(append(named, word), strings.Fields(word)...) // A word may be a whole command, as after sh -c.
		}
		code, err := space.Code(named, reachesAround)
		action.CodeHash, action.AlwaysAsk = code.Hash, err != nil || code.Matches
	}
	return action
}

// findings are what parsing shows of a command.
type findings struct {
	// words are all its fixed text, unquoted.
	words []string
	// hiddenProgram and hiddenArgument are words that only running it would reveal.
	hiddenProgram, hiddenArgument bool
	runsCode                      bool
}

func survey(command string) (findings, error) {
	var found findings
	file, err := syntax.NewParser(syntax.Variant(syntax.LangPOSIX)).Parse(strings.NewReader(command), "")
	if err != nil {
		return found, err
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Word:
			text, fixed := unquote(node.Parts)
			found.words, found.hiddenArgument = append(found.words, text), found.hiddenArgument || !fixed
		case *syntax.Assign: // PATH or LD_PRELOAD can turn any name into workspace code.
			found.runsCode = found.runsCode || strings.Contains(node.Name.Value, "PATH") || strings.HasPrefix(node.Name.Value, "LD_")
		case *syntax.CallExpr:
			if len(node.Args) > 0 {
				program, fixed := unquote(node.Args[0].Parts)
				found.hiddenProgram = found.hiddenProgram || !fixed || program != "[" && strings.ContainsAny(program, "*?[")
				found.runsCode = found.runsCode || strings.Contains(program, "/") || runsCode.MatchString(path.Base(program))
			}
		}
		return true
	})
	return found, nil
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
