// Package git keeps repositories in the workspace, with no git program.
//
// Uncommitted work is never lost, no push is forced, and nothing outside the workspace is used but the
// owner's own git settings and the folder that Browse is given. Closed paths are never added, shown,
// written or pushed.
//
// go-git supplies the formats: objects, packs, the index and the wire protocol. Its commands are not used,
// since they overwrite untracked files, write the index and refs in place, hold whole packs in memory,
// and reach the network through a table that the whole process shares.
//
// Methods that only look take any path in a repository. Those that change one take its folder, from Find.
package git

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"sync"
	"time"

	"joey/internal/fault"
	"joey/internal/netguard"
	"joey/internal/secret"
	"joey/internal/workspace"
)

// Dir is the folder in which a repository keeps its history.
const Dir = ".git"

// Service does all that Joey does with git. Set its fields before the first use.
type Service struct {
	Space *workspace.Workspace
	Vault *secret.Vault
	Guard netguard.Guard
	// AgentName signs commits where git's settings name nobody.
	AgentName func() string
	// Patience is how long a server may stay silent.
	Patience time.Duration

	// turns holds a channel for each folder, which is full while that folder is being changed.
	turns sync.Map
}

// Find returns the folder of the repository that a path is in.
func (s *Service) Find(typed string) (string, error) {
	start, err := s.Space.Clean(typed)
	if err != nil {
		return "", err
	}
	for folder := start; ; folder = path.Dir(folder) {
		if s.Space.Exists(path.Join(folder, Dir)) == nil {
			return folder, nil
		} else if folder == "." {
			return "", noRepository(start)
		}
	}
}

// Below names files, given from a clean path in a repository, from that repository's folder. None stands for the path itself.
func (s *Service) Below(folder, from string, files []string) ([]string, error) {
	if len(files) == 0 {
		files = []string{"."}
	}
	names := make([]string, len(files))
	for i, file := range files {
		if !path.IsAbs(file) {
			file = path.Join(from, file)
		}
		clean, err := s.Space.CleanEntry(file)
		switch {
		case err != nil:
			return nil, err
		case !workspace.Within(clean, folder):
			return nil, noMatch(files[i])
		case clean == folder:
			names[i] = "."
		default:
			names[i] = strings.TrimPrefix(clean, folder+"/")
		}
	}
	return names, nil
}

// Repositories lists the folders that are repositories.
func (s *Service) Repositories(ctx context.Context) (folders []string, err error) {
	err = s.Space.WalkOpen(ctx, ".", func(node *workspace.Node) error {
		switch name := path.Base(node.Path); {
		case !node.Mode.IsDir():
			return nil
		case name == Dir:
			folders = append(folders, path.Dir(node.Path))
		case name != "node_modules" && node.Path != arrivingClone:
			return nil
		}
		return fs.SkipDir
	})
	return folders, err
}

// look opens the repository that a path is in.
func (s *Service) look(ctx context.Context, typed string, use func(*repo) error) error {
	folder, err := s.Find(typed)
	if err != nil {
		return err
	}
	return s.open(ctx, folder, folder, use)
}

// change opens a repository, and keeps other changes, also the git program's, out of it meanwhile.
func (s *Service) change(ctx context.Context, folder string, use func(*repo) error) error {
	return s.inTurn(ctx, folder, func() error {
		return s.open(ctx, folder, folder, func(r *repo) error { return r.locked(use) })
	})
}

func (s *Service) inTurn(ctx context.Context, folder string, work func() error) error {
	held, _ := s.turns.LoadOrStore(folder, make(chan struct{}, 1))
	turn := held.(chan struct{})
	select {
	case turn <- struct{}{}:
		defer func() { <-turn }()
		return work()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func noRepository(folder string) error {
	return &fault.Error{
		Kind:    fault.NotFound,
		Code:    "git_no_repository",
		Message: fmt.Sprintf("%q is not in a git repository.", folder),
		Fix:     "Give the path of a repository's folder, or make one with git_init or git_clone.",
	}
}

func noMatch(file string) error {
	return &fault.Error{
		Kind:    fault.NotFound,
		Code:    "git_no_match",
		Message: fmt.Sprintf("The repository has no file %q, or ignores it.", file),
		Fix:     "Use a path that git_status lists. Patterns such as *.py are not expanded.",
	}
}

// some names the first few of many.
func some(names []string) string {
	const most = 10
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", some(names[:most]), len(names)-most)
	}
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = fmt.Sprintf("%q", name)
	}
	return strings.Join(quoted, ", ")
}
