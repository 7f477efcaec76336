package git

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/index"
	"github.com/go-git/go-git/v5/plumbing/object"

	"joey/internal/fault"
	"joey/internal/workspace"
)

// covers reports whether a file is one of these, or in one of them.
func covers(files []string, name string) bool {
	return slices.ContainsFunc(files, func(file string) bool { return file == "." || file == name || strings.HasPrefix(name, file+"/") })
}

// Add stages the changes to files and folders, named as Below names them, and returns how many there were.
func (s *Service) Add(ctx context.Context, folder string, files []string) (count int, err error) {
	err = s.change(ctx, folder, func(r *repo) error {
		stage, err := r.settledStage()
		if err != nil {
			return err
		}
		edits, err := r.scan(stage)
		if err != nil {
			return err
		}
		maps.DeleteFunc(edits, func(name string, _ edit) bool { return !covers(files, name) || strings.HasSuffix(name, "/") })
		known := slices.AppendSeq(slices.Collect(maps.Keys(edits)), maps.Keys(stage.entries))
		for _, file := range files {
			if file != "." && !slices.ContainsFunc(known, func(name string) bool { return covers([]string{file}, name) }) {
				return noMatch(file)
			}
		}
		if err := r.stageEdits(stage, edits); err != nil {
			return err
		}
		draft, err := r.draftStage(stage)
		if err != nil {
			return err
		}
		count = len(edits)
		return r.place(draft, "index")
	})
	return count, err
}

func (r *repo) stageEdits(stage *stage, edits map[string]edit) error {
	blobs := batch{}
	for name, edit := range edits {
		if edit.state == Deleted {
			stage.note(name, version{}, workspace.Info{})
			continue
		}
		if err := r.checkUnfiltered(name); err != nil {
			return err
		}
		if err := r.Space.Fits(edit.info.Size); err != nil {
			return &fault.Error{
				Kind:    fault.TooLarge,
				Code:    "git_file_too_large",
				Message: fmt.Sprintf("%q is larger than the %d MB that a file may have, so nothing was added.", name, r.Space.Limits().MaxFileMB),
				Fix:     "List it in .gitignore, or add the other files by name.",
			}
		}
		var was version
		if entry := stage.entries[name]; entry != nil {
			was = version{entry.Mode, entry.Hash}
		}
		now, blob, err := r.read(name, edit.info, was)
		if err != nil {
			return err
		}
		stage.note(name, now, edit.info)
		blobs[now.hash] = blob
		// A folder may stand where a file was.
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			delete(stage.entries, folder)
		}
	}
	// And a file where a folder was, whose closed files the scan has not named.
	for name := range stage.entries {
		for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
			if edits[folder].state == Untracked {
				delete(stage.entries, name)
			}
		}
	}
	return r.save(blobs)
}

// Committed is a new commit.
type Committed struct {
	Commit string `json:"commit"`
	Branch string `json:"branch"`
	Author string `json:"author"`
	Files  int    `json:"files"`
}

var errDetached = &fault.Error{
	Kind:    fault.Conflict,
	Code:    "git_detached",
	Message: "No branch is checked out (a detached HEAD).",
	Fix:     "Switch to a branch with git_checkout, or make one here with its create.",
}

// Commit records what is staged on the branch that is checked out.
func (s *Service) Commit(ctx context.Context, folder, message string) (done *Committed, err error) {
	err = s.change(ctx, folder, func(r *repo) error {
		stage, err := r.settledStage()
		if err != nil {
			return err
		}
		branch, parent, err := r.head()
		if err != nil {
			return err
		} else if branch == "" {
			return errDetached
		}
		count, err := r.checkStaged(parent, stage.files())
		if err != nil {
			return err
		}
		name, email := r.author()
		author := object.Signature{Name: name, Email: email, When: time.Now()}
		commit := &object.Commit{Author: author, Committer: author, Message: strings.TrimSpace(strings.ReplaceAll(message, "\r\n", "\n")) + "\n"}
		if !parent.IsZero() {
			commit.ParentHashes = []plumbing.Hash{parent}
		}
		objects := batch{}
		entries := slices.DeleteFunc(stage.sorted(), func(entry *index.Entry) bool { return entry.IntentToAdd })
		if commit.TreeHash, err = objects.addTree(entries, ""); err != nil {
			return err
		}
		hash, err := objects.encode(commit.Encode)
		if err != nil {
			return err
		}
		if err := r.save(objects); err != nil {
			return err
		}
		if err := r.setRef(heads+branch, hash); err != nil {
			return err
		}
		done = &Committed{Commit: short(hash), Branch: branch, Author: author.String(), Files: count}
		return nil
	})
	return done, err
}

// checkStaged counts the files that a commit would change.
func (r *repo) checkStaged(parent plumbing.Hash, staged listing) (int, error) {
	committed, err := r.files(parent)
	if err != nil {
		return 0, err
	}
	changed := differing(committed, staged)
	if len(changed) == 0 {
		return 0, &fault.Error{
			Kind:    fault.Conflict,
			Code:    "git_nothing_staged",
			Message: "There is nothing to commit: no change is staged.",
			Fix:     "If git_status shows changes, stage them with git_add first.",
		}
	}
	if slices.ContainsFunc(changed, func(name string) bool { return staged[name].exists() && r.closed(name) != nil }) {
		return 0, errHoldsClosed
	}
	return len(changed), nil
}

var errHoldsClosed = &fault.Error{
	Kind:    fault.Denied,
	Code:    "git_closed_path",
	Message: "This would commit or push a file that is closed to Joey, so nothing was done.",
	Fix:     "The owner can take the file out, or do this, with the git program.",
}
