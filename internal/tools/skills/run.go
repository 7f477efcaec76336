package skills

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"joey/internal/proc"
	"joey/internal/skill"
	"joey/internal/tool"
	"joey/internal/tools/python"
	"joey/internal/workspace"
)

const (
	// longestScript is what a card can be asked to show, in bytes.
	longestScript = 800_000
	mostArgs      = 200
)

type runInput struct {
	Name   string   `json:"name" longest:"255"`
	Script string   `json:"script,omitempty" longest:"1024" jsonschema:"its path in the skill, if there are several"`
	Args   []string `json:"args,omitempty" longest:"30000" jsonschema:"for sys.argv, one word each"`

	// These are what the card shows.
	folder skill.Folder
	code   string
	action tool.Action
}

func run(library *skill.Library, interpreter python.Interpreter) *tool.Tool {
	prepare := func(in *runInput) (_ tool.Action, err error) {
		if in.folder, err = library.Open(in.Name); err != nil {
			return tool.Action{}, err
		}
		switch in.Script, in.code, err = in.folder.Script(in.Script); {
		case err != nil:
			return tool.Action{}, err
		case len(in.code) > longestScript:
			return tool.Action{}, tool.BadArgument("script", "must be a file of at most 800 kB")
		case len(in.Args) > mostArgs:
			return tool.Action{}, tool.BadArgument("args", fmt.Sprintf("must be at most %d", mostArgs))
		}
		in.Name = in.folder.Name
		in.action = describe(in, interpreter)
		return in.action, nil
	}
	return tool.New(tool.Spec[runInput, *proc.Result]{
		Info: tool.Info{
			Name: "skill_run", Family: family, Title: "Run a skill's script", Risk: tool.Danger, Sends: true, Outside: workspace.CommandOutput,
			Doc:      "Run a skill's Python script in the workspace, and get what it prints.",
			Keywords: []string{"run_skill", "execute_skill", "saved script", "~script", "技能", "运行技能", "~脚本"},
			Subject:  subject, Like: []string{"python_run"}, Missing: interpreter.Missing,
		},
		Prepare: prepare,
		// There is nothing more to look up, but a call that resolves is taken up after the earlier ones of its step, which may save the skill.
		Resolve: func(_ context.Context, _ tool.Caller, in *runInput) (tool.Action, error) { return in.action, nil },
		Run: func(ctx context.Context, caller tool.Caller, in runInput) (result *proc.Result, err error) {
			err = library.Lend(in.folder, func(dir string) (err error) {
				result, err = interpreter.Run(ctx, python.Program{Code: in.code, Folder: dir, Script: in.Script, Args: in.Args}, caller.Live)
				return err
			})
			return result, err
		},
	})
}

func describe(in *runInput, interpreter python.Interpreter) tool.Action {
	code := slices.Clone(in.Args)
	for _, script := range in.folder.Scripts() {
		_, text, _ := in.folder.Text(script) // Python runs no binary file either.
		code = append(code, text)
	}
	words := strings.Join(code, "\n")
	// A script starts in the workspace, and can run what it finds there.
	inWorkspace, alwaysAsk := interpreter.Reach(words)
	var modules []string
	for _, file := range in.folder.Files {
		kind := strings.ToLower(path.Ext(file.Path))
		if slices.Contains([]string{".py", ".pyc", ".so"}, kind) && file.Path != in.Script {
			modules = append(modules, file.Path)
		}
		if kind == ".pyc" || kind == ".sh" || kind != ".md" && strings.Contains(words, path.Base(file.Path)) {
			alwaysAsk = alwaysAsk || workspace.ReachesAround(string(file.Data))
		}
	}
	action := tool.Action{
		Summary: fmt.Sprintf("Run %s of the skill %s", in.Script, in.Name), Subject: in.Name,
		CodeHash: in.folder.Hash() + inWorkspace, RunsCode: true, AlwaysAsk: alwaysAsk,
	}
	if in.folder.Outside != "" {
		action.Notes = append(action.Notes, tool.Field{Name: "warning", Value: "This skill was written under outside text, and you have not accepted it."})
	}
	action.Notes = append(action.Notes, tool.Field{Name: "code", Value: in.code})
	if len(modules) > 0 {
		action.Notes = append(action.Notes, tool.Field{Name: "can_import", Value: strings.Join(modules, ", ")})
	}
	return action
}
