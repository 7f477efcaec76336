package workspace

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// Clean returns the one name of a path inside the workspace, relative to it, with links resolved.
func (w *Workspace) Clean(path string) (string, error) { return w.clean(path, true, false) }

// CleanEntry is Clean for a path that may itself be a link, as when it is to be deleted.
func (w *Workspace) CleanEntry(path string) (string, error) { return w.clean(path, false, false) }

// Reach is Clean for a path that may also be in one of the owner's roots.
func (w *Workspace) Reach(path string) (string, error) { return w.clean(path, true, true) }

// ReachEntry is Reach for a path that may itself be a link.
func (w *Workspace) ReachEntry(path string) (string, error) { return w.clean(path, false, true) }

// clean names a file for cards and grants. What holds the line, also against a race, is locate.
func (w *Workspace) clean(typed string, followLast, anyRoot bool) (string, error) {
	path := w.absolute(typed)
	if path == "" || strings.ContainsRune(typed, 0) || len(typed) > syscall.PathMax {
		return "", outside(typed)
	}
	// A closed name stays closed where it is a link to some other name.
	if asTyped, _ := filepath.Rel(w.Dir, path); hasKeyFolder(asTyped) {
		return "", closed(typed)
	}
	if followLast {
		path = resolve(path)
	} else {
		path = resolveAbove(path)
	}
	if relative, inside := below(resolve(w.Dir), path); inside {
		path = relative
	} else if !anyRoot || w.rootOf(path) == "" {
		return "", outside(typed)
	}
	if w.Closed(path) != nil {
		return "", closed(typed)
	}
	if slices.ContainsFunc(strings.Split(path, "/"), isStaged) {
		return "", unusable(typed, "that is how Joey names its unfinished files, which it hides and removes")
	}
	return path, nil
}

// absolute is "" for a path in a home folder that is not known.
func (w *Workspace) absolute(typed string) string {
	switch {
	case filepath.IsAbs(typed):
		return filepath.Clean(typed)
	case typed != "~" && !strings.HasPrefix(typed, "~/"):
		return filepath.Join(w.Dir, typed)
	case w.Home == "":
		return ""
	}
	return filepath.Join(w.Home, typed[1:])
}

// resolve follows the links in as much of an absolute path as exists.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil || path == "/" {
		return resolved
	}
	return resolveAbove(path)
}

// resolveAbove is resolve for all but the last part.
func resolveAbove(path string) string {
	return filepath.Join(resolve(filepath.Dir(path)), filepath.Base(path))
}

// below returns a path from a folder on, if it is that folder or in it.
func below(folder, path string) (string, bool) {
	relative, err := filepath.Rel(folder, path)
	return relative, err == nil && filepath.IsLocal(relative)
}

// Within reports whether a clean path is another, or lies in it.
func Within(path, folder string) bool {
	_, inside := below(folder, path)
	return inside
}

// Covers says how far a deny or an ask reaches. Beyond the workspace case counts for nothing, as on shared storage.
func Covers(path, folder string) bool {
	if filepath.IsAbs(path) {
		path, folder = strings.ToLower(path), strings.ToLower(folder)
	}
	return Within(path, folder)
}

// Overlap reports whether either of two clean paths is within the other.
func Overlap(a, b string) bool { return Within(a, b) || Within(b, a) }

// rootOf returns the owner's root that holds a clean, absolute path, or "".
func (w *Workspace) rootOf(path string) string {
	for _, root := range w.roots() {
		if Within(path, root) {
			return root
		}
	}
	return ""
}

// IsRoot reports whether a clean path is the workspace or one of the owner's roots.
func (w *Workspace) IsRoot(path string) bool {
	return path == "." || filepath.IsAbs(path) && slices.Contains(w.roots(), path)
}

func (w *Workspace) roots() (roots []string) {
	for _, typed := range w.Limits().Roots {
		root := w.absolute(typed)
		if root == "" {
			continue
		}
		roots = append(roots, resolve(root))
		// Termux's ~/storage holds nothing but links to shared storage.
		if root == w.absolute("~/storage") {
			links, _ := os.ReadDir(root)
			for _, link := range links {
				roots = append(roots, resolve(filepath.Join(root, link.Name())))
			}
		}
	}
	return roots
}
