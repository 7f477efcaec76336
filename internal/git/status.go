package git

import (
	"context"
	"maps"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
)

// mostChanges is the longest list that a status gives.
const mostChanges = 1000

// Status compares the folder, the index and the last commit, and the branch with its remote as last seen.
func (s *Service) Status(ctx context.Context, path string) (status *RepoStatus, err error) {
	err = s.look(ctx, path, func(r *repo) error {
		branch, commit, err := r.head()
		if err != nil {
			return err
		}
		items, err := r.changes(commit)
		if err != nil {
			return err
		}
		status = &RepoStatus{
			Path: r.folder, Branch: branch, Commit: short(commit), Busy: r.busy(),
			Items: items[:min(len(items), mostChanges)], Truncated: len(items) > mostChanges,
		}
		return r.compareWithRemote(status, commit)
	})
	return status, err
}

func (r *repo) changes(commit plumbing.Hash) ([]RepoChange, error) {
	stage, err := r.readStage()
	if err != nil {
		return nil, err
	}
	committed, err := r.files(commit)
	if err != nil {
		return nil, err
	}
	edits, err := r.scan(stage)
	if err != nil {
		return nil, err
	}
	changes, staged := map[string]RepoChange{}, stage.files()
	for _, name := range differing(committed, staged) {
		state := Modified
		if !committed[name].exists() {
			state = Added
		} else if !staged[name].exists() {
			state = Deleted
		}
		changes[name] = RepoChange{Path: name, Staged: state}
	}
	for name, edit := range edits {
		changes[name] = RepoChange{Path: name, Staged: changes[name].Staged, Unstaged: edit.state}
	}
	for name := range stage.conflicted {
		changes[name] = RepoChange{Path: name, Staged: Conflicted, Unstaged: Conflicted}
	}
	items := []RepoChange{}
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		if changes[name].Staged == "" || r.closed(name) == nil {
			items = append(items, changes[name])
		}
	}
	return items, nil
}

func (r *repo) compareWithRemote(status *RepoStatus, commit plumbing.Hash) error {
	remote, branch := r.upstream(status.Branch)
	if status.Remote = withoutSecrets(r.stored(remote, "url")); status.Remote == "" || status.Branch == "" {
		return nil
	}
	theirs, err := r.refs(remotes + remote + "/")
	if err != nil {
		return err
	}
	ahead, err := r.gained(commit, theirs, branch)
	if err != nil {
		return err
	}
	behind, err := r.only(theirs[branch], commit)
	status.Ahead, status.Behind = len(ahead), len(behind)
	return err
}
