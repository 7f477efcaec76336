package shell

import (
	"os"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"joey/internal/android"
)

// maxDepth is how many wrappers deep a command is followed. What lies deeper counts as hidden.
const maxDepth = 8

const downloaders = " aria2c curl fetch http https wget wget2 xh "

// command is a simple command.
type command struct {
	words []word
	// dir is the folder that it runs in, as a pattern.
	dir   string
	input input
}

// input is what a command reads.
type input struct {
	given, piped, downloaded bool
	// document is the text of a here-document.
	document *word
}

func (c command) program() string { return path.Base(c.words[0].text) }

func (c command) hidden() bool { return c.words[0].hidden || c.words[0].globs }

// isOneOf takes a list with a space before and after each name.
func (c command) isOneOf(programs string) bool {
	return !strings.Contains(c.program(), " ") && strings.Contains(programs, " "+c.program()+" ")
}

// script is what reading shows of a command line.
type script struct {
	// commands are all that it could run, with those behind wrappers and in substitutions.
	commands []command
	words    []word
	// reads and writes are the files that it redirects from and to.
	reads, writes []word
	// elaborate means that it has more than commands joined by pipes, lists, brackets and if.
	elaborate bool
	// setsLoader means that it sets PATH or the like, which can turn any name into workspace code.
	setsLoader bool
	// detaches means that it starts a command with &.
	detaches bool
	// runsDownload means that it hands a download to a shell or an interpreter as its program.
	runsDownload bool
}

// reader follows a command line in order, as if each command in it ran once and succeeded.
type reader struct {
	script
	source string
	dir    string
	input  input
	// depth counts the wrappers around the command in hand, and parsed the bytes of code found in arguments.
	depth, parsed int
	// downloads counts the downloaders so far.
	downloads int
	variables map[string]word
	// mentioned are the names in the source. Unsure means that a file may have set any other, or a test guards against an empty one.
	mentioned map[string]bool
	unsure    bool
}

// read parses a command line that starts in the folder dir. It runs nothing.
func read(source, dir string) script {
	r := reader{source: source, dir: escape(dir), variables: map[string]word{"SHELL": literal("sh")}}
	for name, value := range map[string]string{"HOME": os.Getenv("HOME"), "PREFIX": android.Prefix(), "EXTERNAL_STORAGE": "/sdcard"} {
		r.variables[name] = word{text: "$" + name, pattern: escape(value)}
	}
	r.parse(source)
	return r.script
}

func (r *reader) parse(source string) {
	// The parser takes a carriage return for a blank, where a shell takes it for a letter.
	if strings.Contains(source, "\r") {
		source, r.elaborate = strings.ReplaceAll(source, "\r", "␍"), true
	}
	statements, err := statementsOf(source, syntax.LangPOSIX)
	if err != nil {
		// The shell may be bash, and any shell runs the lines before a mistake.
		statements, _ = statementsOf(source, syntax.LangBash)
		r.unseen()
	}
	for _, statement := range statements {
		r.walk(statement)
	}
}

func statementsOf(source string, language syntax.LangVariant) ([]*syntax.Stmt, error) {
	file, err := syntax.NewParser(syntax.Variant(language)).Parse(strings.NewReader(source), "")
	return file.Stmts, err
}

// unseen notes that something runs which reading cannot name.
func (r *reader) unseen() {
	r.commands = append(r.commands, command{words: []word{hiddenWord}, dir: r.dir})
}

func (r *reader) walk(root syntax.Node) {
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			r.statement(node)
		case *syntax.Subshell:
			r.subshell(node.Stmts)
		case *syntax.BinaryCmd:
			if node.Op == syntax.AndStmt || node.Op == syntax.OrStmt {
				return true
			}
			r.pipe(node)
		case *syntax.CallExpr:
			r.call(node)
		case *syntax.Assign:
			r.assign(node)
		case *syntax.WordIter:
			r.set(node.Name.Value, hiddenWord)
			return true
		case *syntax.FuncDecl:
			r.function(node)
		case *syntax.Word:
			r.word(node)
		case *syntax.Block, *syntax.IfClause, nil:
			return true
		default:
			r.elaborate = true
			return true
		}
		return false
	})
}

func (r *reader) statement(node *syntax.Stmt) {
	before := r.input
	r.detaches = r.detaches || node.Background
	for _, redirect := range node.Redirs {
		r.redirect(redirect)
	}
	if node.Cmd != nil {
		r.walk(node.Cmd)
	}
	r.input = before
}

func (r *reader) redirect(node *syntax.Redirect) {
	count := len(r.words)
	target := r.word(node.Word)
	switch node.Op {
	case syntax.RdrIn:
		r.reads, r.input = append(r.reads, target), input{given: true, downloaded: target.downloaded}
	case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
		if node.Hdoc != nil {
			target = r.parts(node.Hdoc.Parts, nil)
			r.words = append(r.words, target)
		}
		r.input, r.elaborate = input{given: true, downloaded: target.downloaded, document: &target}, true
	default:
		if node.Op == syntax.DplOut && slices.Contains([]string{"1", "2"}, target.text) || target.text == "/dev/null" {
			break
		}
		if r.writes = append(r.writes, target); target.plain() && (node.Op == syntax.RdrOut || node.Op == syntax.AppOut) {
			r.words = r.words[:count] // What a command writes is not what it runs.
		}
	}
}

func (r *reader) subshell(statements []*syntax.Stmt) {
	dir := r.dir
	for _, statement := range statements {
		r.walk(statement)
	}
	r.dir = dir
}

// function reads a body that may be called at any time, or never.
func (r *reader) function(node *syntax.FuncDecl) {
	dir := r.dir
	r.walk(node.Body)
	if r.elaborate = true; r.dir != dir {
		r.dir = unknown
	}
}

func (r *reader) pipe(node *syntax.BinaryCmd) {
	before, downloads := r.input, r.downloads
	r.subshell([]*syntax.Stmt{node.X})
	r.input = input{given: true, piped: true, downloaded: before.downloaded || r.downloads > downloads}
	r.subshell([]*syntax.Stmt{node.Y})
	r.input = before
}

func (r *reader) call(node *syntax.CallExpr) {
	words := make([]word, len(node.Args))
	for i, argument := range node.Args {
		words[i] = r.word(argument)
	}
	for _, assignment := range node.Assigns {
		r.assign(assignment)
	}
	r.run(words)
}

func (r *reader) assign(node *syntax.Assign) {
	var value word
	if node.Value != nil {
		value = r.word(node.Value)
	}
	if node.Array != nil {
		r.walk(node.Array)
	}
	if node.Append || node.Array != nil {
		value = hiddenWord
	}
	if !node.Naked {
		r.set(node.Name.Value, value)
	}
}

func (r *reader) set(name string, value word) {
	if len(value.text) > maxValue || len(value.pattern) > maxValue {
		value = hiddenWord
	}
	r.variables[name], r.elaborate = value, true
	r.setsLoader = r.setsLoader || strings.Contains(name, "PATH") || strings.HasPrefix(name, "LD_")
}

// run notes a command, and follows it to whatever it would run in turn.
func (r *reader) run(words []word) {
	if len(words) == 0 {
		return
	}
	if r.depth >= maxDepth {
		r.unseen()
		return
	}
	c := command{words: words, dir: r.dir, input: r.input}
	r.commands = append(r.commands, c)
	if r.runsDownload = r.runsDownload || words[0].isDownload(); c.isOneOf(downloaders) {
		r.downloads++
	}
	r.depth++
	r.follow(c)
	r.depth--
}

// from returns the pattern of a path that is given in the folder dir.
func from(dir, pattern string) string {
	switch {
	case strings.Contains(pattern, unknown):
		return unknown
	case path.IsAbs(pattern):
		return path.Clean(pattern)
	case dir == unknown || len(dir) > maxValue:
		return unknown
	}
	return path.Join(dir, pattern)
}
