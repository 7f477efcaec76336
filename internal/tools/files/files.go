// Package files declares the tools that work on the workspace, and on the roots that the owner has added.
package files

import (
	"path/filepath"
	"slices"

	"joey/internal/tool"
	"joey/internal/workspace"
)

// Tools returns the file tools.
func Tools(space *workspace.Workspace) []*tool.Tool {
	return []*tool.Tool{
		read(space), list(space), write(space), edit(space), glob(space), grep(space), move(space), remove(space),
		usage(space), describe(space), listTemp(space), clearTemp(space),
	}
}

// look cleans a path in place and describes a call that reads it. Beyond the workspace that shows private data.
func look(space *workspace.Workspace, verb string, path *string) (action tool.Action, err error) {
	if *path, err = space.Reach(*path); err != nil {
		return action, err
	}
	action = tool.Action{Summary: verb + " " + *path, Subject: *path}
	if *path == "." {
		action.Summary = verb + " the workspace"
	} else if filepath.IsAbs(*path) {
		action.Risk, action.Private = tool.Write, true
	}
	return action, nil
}

// change describes a call that changes clean paths, the first of which is its subject.
// Beyond the workspace other programs read them, and may run them.
func change(space *workspace.Workspace, summary string, paths ...string) tool.Action {
	action := tool.Action{Summary: summary, Subject: paths[0], Touches: paths}
	if slices.ContainsFunc(paths, filepath.IsAbs) {
		action.Risk = tool.Danger
	}
	if slices.ContainsFunc(paths, space.RunsLater) {
		action.WarnOfRunning()
	}
	return action
}

// unsure reports whether what is wrong with a file now must not fail a call before its card: earlier calls
// may yet mend it, or the failure would tell the model about a file that it may not read unasked.
func unsure(caller tool.Caller, paths ...string) bool {
	return caller.Early || slices.ContainsFunc(paths, filepath.IsAbs)
}

func overlap(a, b string) bool { return workspace.Covers(a, b) || workspace.Covers(b, a) }
