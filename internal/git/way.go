package git

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/filemode"

	"joey/internal/fault"
	"joey/internal/workspace"
)

// plan picks the files to change, and refuses if that would lose work, whether staged or not.
func (w *switcher) plan() error {
	staged := w.stage.files()
	var inTheWay []string
	for _, name := range differing(w.from, w.to) {
		if err := w.closed(name); err != nil {
			return err
		}
		switch {
		case staged[name] == w.to[name]: // It is staged as it is to be, and any further change is carried along.
		case staged[name] != w.from[name]:
			inTheWay = append(inTheWay, name)
		default:
			if err := w.checkUnfiltered(name); err != nil {
				return err
			}
			w.names = append(w.names, name)
		}
	}
	// A newly staged file cannot stay where the other commit has a folder, nor in what is there a file.
	folders := map[string]bool{}
	for name := range w.to {
		for folder := path.Dir(name); folder != "." && !folders[folder]; folder = path.Dir(folder) {
			folders[folder] = true
		}
	}
	for name := range w.stage.entries {
		if w.from[name].exists() {
			continue
		}
		clashes := folders[name]
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			clashes = clashes || w.to[folder].exists()
		}
		if clashes {
			inTheWay = append(inTheWay, name)
		}
	}
	return w.checkWay(inTheWay...)
}

// checkWay looks at what is on disk where files are to change. Unlike git, it spares ignored files too.
func (w *switcher) checkWay(known ...string) error {
	inTheWay := map[string]bool{}
	for _, name := range known {
		inTheWay[name] = true
	}
	w.found, w.hollow = map[string]workspace.Info{}, map[string][]string{}
	above := map[string]workspace.Info{}
	for _, name := range w.names {
		reachable := true
		for end := range len(name) {
			if folder := name[:end]; name[end] == '/' && reachable {
				info, seen := above[folder]
				if !seen {
					info = w.stat(folder)
					above[folder] = info
				}
				// A file that stands where a folder must be is in the way, unless it is to go anyway.
				if reachable = info.Mode.IsDir(); !reachable && info.Version() != "" && w.to[name].exists() && !w.changes(folder) {
					inTheWay[folder] = true
				}
			}
		}
		if reachable {
			if err := w.checkPlace(name, inTheWay); err != nil {
				return err
			}
		}
	}
	if len(inTheWay) == 0 {
		return nil
	}
	names := slices.Sorted(maps.Keys(inTheWay))
	for i, name := range names {
		if w.closed(name) != nil {
			names[i] = "a closed path"
		}
	}
	return &fault.Error{
		Kind:    fault.Conflict,
		Code:    "git_work_in_the_way",
		Message: fmt.Sprintf("That would overwrite uncommitted work in %s, so no file was changed.", some(names)),
		Fix:     "Commit those files, or move them aside, and try again.",
	}
}

func (w *switcher) changes(name string) bool {
	_, found := slices.BinarySearch(w.names, name)
	return found
}

func (w *switcher) checkPlace(name string, inTheWay map[string]bool) error {
	info, to := w.stat(name), w.to[name]
	switch {
	case info.Version() == "", info.Mode.IsDir() && (!to.exists() || to.mode == filemode.Submodule):
		return nil
	case info.Mode.IsDir():
		return w.Space.Walk(w.ctx, path.Join(w.at, name), func(node *workspace.Node) error {
			if inside := strings.TrimPrefix(node.Path, w.at+"/"); node.Mode.IsDir() && node.Err == nil {
				w.hollow[name] = append(w.hollow[name], inside)
			} else if !w.changes(inside) {
				inTheWay[inside] = true
			}
			return nil
		})
	case info.Mode&fs.ModeIrregular != 0:
		inTheWay[name] = true
		return nil
	}
	w.found[name] = info
	if entry := w.stage.entries[name]; entry != nil && !entry.IntentToAdd && looksAsNoted(entry, info) {
		return nil
	}
	now, _, err := w.read(name, info, w.from[name])
	if now != w.from[name] && now != to {
		inTheWay[name] = true
	}
	return err
}

// stat follows no link, and is zero where there is nothing to be seen.
func (r *repo) stat(name string) workspace.Info {
	info, err := r.Space.Stat(path.Join(r.at, name))
	if err != nil {
		return workspace.Info{}
	}
	return info
}
