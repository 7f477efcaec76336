package config

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Workspace bounds the agent's files.
type Workspace struct {
	Roots             []string `json:"roots,omitempty" doc:"Folders that the file tools may reach besides the workspace, such as ~, ~/storage or /sdcard."`
	BlockedPaths      []string `json:"blocked_paths,omitempty" doc:"Paths or globs that stay closed, with all below them. One that starts with neither /, ~ nor ** is in the workspace."`
	BlockedExtensions []string `json:"blocked_extensions,omitempty" doc:"Endings of file names that stay closed, such as .kdbx."`
	MaxFileMB         int      `json:"max_file_mb,omitempty" doc:"The largest file that Joey writes or takes in."`
	MaxTotalMB        int      `json:"max_total_mb,omitempty" doc:"The size past which Joey adds nothing to the workspace."`
	HistoryMB         int      `json:"history_mb,omitempty" doc:"What undo and automatic snapshots may keep of content that the workspace no longer has."`
}

func (w Workspace) withDefaults() Workspace {
	w.MaxFileMB, w.MaxTotalMB, w.HistoryMB = cmp.Or(w.MaxFileMB, 100), cmp.Or(w.MaxTotalMB, 2048), cmp.Or(w.HistoryMB, 500)
	return w
}

func (w *Workspace) normalise() error {
	const mostMB = 1 << 20
	errs := []error{
		within("workspace.max_file_mb", w.MaxFileMB, 1, mostMB),
		within("workspace.max_total_mb", w.MaxTotalMB, 1, mostMB),
		within("workspace.history_mb", w.HistoryMB, 1, mostMB),
	}
	for i, typed := range w.Roots {
		root := cleanPath(typed)
		if w.Roots[i] = root; root == "/" || root != "~" && !path.IsAbs(strings.TrimPrefix(root, "~")) {
			errs = append(errs, invalid("workspace.roots", fmt.Sprintf("holds %q", typed), "Give the whole path of a folder, such as ~, ~/storage or /sdcard."))
		}
	}
	for i, typed := range w.BlockedPaths {
		blocked := cleanPath(typed)
		if w.BlockedPaths[i] = blocked; blocked == "." || strings.HasPrefix(blocked+"/", "../") || !doublestar.ValidatePattern(blocked) {
			errs = append(errs, invalid("workspace.blocked_paths", fmt.Sprintf("holds %q", typed), "Give a path or a glob, such as private, /sdcard/DCIM or **/*.key."))
		}
	}
	for i, typed := range w.BlockedExtensions {
		ending := strings.ToLower(strings.TrimLeft(trim(typed), "*."))
		if w.BlockedExtensions[i] = "." + ending; ending == "" || strings.ContainsAny(ending, "/*, ") {
			errs = append(errs, invalid("workspace.blocked_extensions", fmt.Sprintf("holds %q", typed), "Give one ending in each entry, such as .kdbx."))
		}
	}
	return cmp.Or(errs...)
}

// cleanPath writes the home folder as ~, however it was typed.
func cleanPath(typed string) string {
	cleaned := path.Clean(strings.Trim(trim(typed), `"'`))
	if first, rest, _ := strings.Cut(cleaned, "/"); first == "$HOME" || first == "${HOME}" {
		return path.Join("~", rest)
	}
	return cleaned
}
