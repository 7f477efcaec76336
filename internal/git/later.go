package git

import (
	"cmp"
	"context"
	"path"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"

	"joey/internal/fault"
)

// runsLater names the files that can run by themselves, such as hooks, which a switch between two commits would write. It is empty for none.
func (r *repo) runsLater(from, to plumbing.Hash) (string, error) {
	if from == to {
		return "", nil
	}
	before, errBefore := r.files(from)
	after, errAfter := r.files(to)
	return some(slices.DeleteFunc(differing(before, after), func(name string) bool {
		return !after[name].exists() || !r.Space.RunsLater(path.Join(r.folder, name))
	})), cmp.Or(errBefore, errAfter)
}

// checkWarned refuses a switch that would write such files, unless they are those that the owner was warned of.
func (r *repo) checkWarned(from, to plumbing.Hash, warned string) error {
	names, err := r.runsLater(from, to)
	if err != nil || names == "" || names == warned {
		return err
	}
	return &fault.Error{
		Kind:    fault.Conflict,
		Code:    "git_runs_later",
		Message: "This would write files that can run later by themselves, which the owner has not been shown. No file was changed.",
		Fix:     "Call it again, on its own. The owner is then asked about those files.",
	}
}

// PlanCheckout names the files that can run by themselves which a checkout would write. Whatever stands in its way is left to Checkout to report.
func (s *Service) PlanCheckout(ctx context.Context, folder, name string) (runsLater string) {
	_ = s.open(ctx, folder, folder, func(r *repo) error {
		_, from, errHead := r.head()
		to, err := r.destination(name, false, from)
		if err = cmp.Or(errHead, err); err == nil {
			runsLater, err = r.runsLater(from, to.commit)
		}
		return err
	})
	return runsLater
}

// pullRunsLater is runsLater for a fast-forward to the remote's branch as last seen.
func (r *repo) pullRunsLater(route Route, ours plumbing.Hash) (string, error) {
	theirs, err := r.ref(remotes + route.Remote + "/" + route.Branch)
	if err != nil || theirs.IsZero() {
		return "", err
	}
	if ahead, err := r.only(ours, theirs); err != nil || len(ahead) > 0 {
		return "", err
	}
	return r.runsLater(ours, theirs)
}
