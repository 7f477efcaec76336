package shell

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"joey/internal/android"
)

// places are the folders that no command may delete. Each is in lower-case segments, as shared storage ignores case.
type places struct {
	// folders are patterns. What is inside one may go, but not all of it at once.
	folders [][]string
	// Nothing in the data folder may go, but for the workspace in it.
	data, workspace []string
}

func preciousPlaces(workspaceDir string) places {
	p := places{data: segments(realPath(filepath.Dir(workspaceDir))), workspace: segments(realPath(workspaceDir))}
	add := func(folder, inside string) {
		for _, name := range append(strings.Fields(inside), ".") {
			p.folders = append(p.folders, segments(path.Join(folder, name)), segments(path.Join(realPath(folder), name)))
		}
	}
	const media = "android dcim documents download downloads movies music pictures"
	home := os.Getenv("HOME")
	add("/", "bin boot data dev etc home/* lib lib64 mnt opt root sbin system usr/bin usr/lib var vendor")
	add(android.Prefix(), "bin etc lib")
	add(home+"/storage", media+" external-? media-?")
	for _, storage := range []string{"/sdcard", "/mnt/sdcard", "/storage/emulated/0", "/storage/self/primary", "/storage/????-????", home + "/storage/shared"} {
		add(storage, media)
	}
	add(escape(filepath.Dir(workspaceDir)), "")
	return p
}

func segments(absolute string) []string {
	return strings.FieldsFunc(strings.ToLower(absolute), func(r rune) bool { return r == '/' })
}

// realPath follows the links in a path, as far as it exists.
func realPath(absolute string) string {
	found, names := "/", strings.Split(absolute, "/")
	for i, name := range names {
		next := filepath.Join(found, name)
		info, err := os.Lstat(next)
		if err == nil && info.Mode()&fs.ModeSymlink != 0 {
			next, err = filepath.EvalSymlinks(next)
		}
		if err != nil {
			return filepath.Join(found, strings.Join(names[i:], "/"))
		}
		found = next
	}
	return found
}

// lostWith reports whether deleting all that a pattern names, from the folder dir, would take one of the places.
func (p places) lostWith(dir, pattern string) bool {
	target := from(dir, pattern)
	if pattern == "" || target == unknown {
		return false
	}
	// A link is deleted itself, unless a slash follows it.
	folder, name := path.Dir(target), path.Base(target)
	if strings.HasSuffix(pattern, "/") || strings.HasSuffix(pattern, "/.") {
		folder, name = target, "."
	}
	return slices.ContainsFunc(append(linksMatching(folder), folder), func(folder string) bool {
		resolved := segments(path.Join(realPath(folder), name))
		inWorkspace := len(resolved) >= len(p.workspace) && slices.Equal(resolved[:len(p.workspace)], p.workspace)
		return !inWorkspace && (overlaps(resolved, p.data) || p.emptiedBy(resolved) || p.emptiedBy(segments(target)))
	})
}

// linksMatching finds the links that a wildcard at a pattern's end stands for, since */ leads through them.
func linksMatching(pattern string) (links []string) {
	folder, last := path.Split(pattern)
	if !strings.ContainsAny(last, "*?[") {
		return nil
	}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if entry.Type()&fs.ModeSymlink != 0 && expandsTo(last, entry.Name()) {
			links = append(links, folder+entry.Name())
		}
	}
	return links
}

func (p places) emptiedBy(target []string) bool {
	for len(target) > 0 && namesAll(target[len(target)-1]) {
		target = target[:len(target)-1]
	}
	return slices.ContainsFunc(p.folders, func(folder []string) bool { return len(target) <= len(folder) && overlaps(target, folder) })
}

// namesAll reports whether a pattern is a way to say everything in a folder, or everything hidden there.
func namesAll(segment string) bool {
	return strings.HasSuffix(segment, "*") && strings.Trim(segment, "*?.[!^]") == ""
}

// overlaps reports whether two paths with wildcards agree for as far as both go.
func overlaps(target, folder []string) bool {
	for i := range min(len(target), len(folder)) {
		if covered, _ := path.Match(folder[i], target[i]); !covered && !expandsTo(target[i], folder[i]) {
			return false
		}
	}
	return true
}

// expandsTo matches a name as the shell does, whose wildcards pass over hidden ones.
func expandsTo(pattern, name string) bool {
	matches, _ := path.Match(strings.ReplaceAll(pattern, "[!", "[^"), name)
	return matches && (!strings.HasPrefix(name, ".") || strings.HasPrefix(pattern, "."))
}
