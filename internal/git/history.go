package git

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"

	"joey/internal/tool"
)

const (
	longestMessage = 2000
	// clockSlack is how far wrong a committer's clock may have been without a walk stopping too soon.
	clockSlack = 24 * time.Hour
)

// Log lists the newest commits up to a revision. The default is the one checked out.
func (s *Service) Log(ctx context.Context, path, revision string, limit int) ([]RepoCommit, error) {
	commits := []RepoCommit{}
	err := s.look(ctx, path, func(r *repo) error {
		_, tip, err := r.head()
		if err == nil && revision != "" {
			tip, err = r.resolve(revision)
		}
		if err != nil {
			return err
		}
		w := walk{repo: r, nodes: map[plumbing.Hash]*node{}}
		for err = w.reach(tip, false); err == nil && len(w.queue) > 0 && len(w.passed) < limit; {
			err = w.step()
		}
		if err == nil {
			commits, err = r.describe(w.passed)
		}
		return err
	})
	return commits, err
}

func (r *repo) describe(nodes []*node) ([]RepoCommit, error) {
	commits := make([]RepoCommit, len(nodes))
	for i, node := range nodes {
		commit, err := object.GetCommit(r.store, node.hash)
		if err != nil {
			return nil, err
		}
		commits[i] = RepoCommit{
			Hash: node.hash.String(), Message: tool.Clip(strings.TrimSpace(commit.Message), longestMessage),
			Author: tool.Clip(commit.Author.Name, 200), Time: commit.Author.When,
		}
		if _, err := commit.Author.When.MarshalJSON(); err != nil { // Git takes any year and any zone.
			commits[i].Time = time.Time{}
		}
	}
	return commits, nil
}

// parents leaves out those that a shallow clone lacks.
func (r *repo) parents(commit *object.Commit) []plumbing.Hash {
	if slices.Contains(r.shallow, commit.Hash) {
		return nil
	}
	return commit.ParentHashes
}

// node is a commit on a walk.
type node struct {
	hash, tree plumbing.Hash
	parents    []plumbing.Hash
	time       time.Time
	// shared is true of one that the other side has too.
	shared bool
}

// walk goes back through history, the newest commit first.
type walk struct {
	*repo
	nodes map[plumbing.Hash]*node
	// queue has the newest last.
	queue, passed []*node
}

func (w *walk) reach(hash plumbing.Hash, shared bool) error {
	if hash.IsZero() {
		return nil
	}
	if w.nodes[hash] == nil {
		commit, err := object.GetCommit(w.store, hash)
		if err != nil {
			return err
		}
		found := &node{hash: hash, tree: commit.TreeHash, parents: w.parents(commit), time: commit.Committer.When, shared: shared}
		at, _ := slices.BinarySearchFunc(w.queue, found.time, func(n *node, t time.Time) int { return n.time.Compare(t) })
		w.nodes[hash], w.queue = found, slices.Insert(w.queue, at, found)
	}
	for todo := []plumbing.Hash{hash}; shared && len(todo) > 0; todo = todo[1:] {
		if known := w.nodes[todo[0]]; known != nil && !known.shared {
			known.shared, todo = true, append(todo, known.parents...)
		}
	}
	return nil
}

func (w *walk) step() error {
	next := w.queue[len(w.queue)-1]
	if w.queue = w.queue[:len(w.queue)-1]; !next.shared {
		w.passed = append(w.passed, next)
	}
	for _, parent := range next.parents {
		if err := w.reach(parent, next.shared); err != nil {
			return err
		}
	}
	return w.ctx.Err()
}

// settled reports that going further back would change nothing.
func (w *walk) settled() bool {
	if slices.ContainsFunc(w.queue, func(n *node) bool { return !n.shared }) {
		return false
	}
	return len(w.queue) == 0 || !slices.ContainsFunc(w.passed, func(n *node) bool {
		return !n.shared && n.time.Before(w.queue[len(w.queue)-1].time.Add(clockSlack))
	})
}

// only lists the commits that tip has and none of the others has. A wrong clock can make it list too many, never too few.
func (r *repo) only(tip plumbing.Hash, others ...plumbing.Hash) ([]*node, error) {
	if tip.IsZero() || slices.Contains(others, tip) {
		return nil, nil
	}
	w := walk{repo: r, nodes: map[plumbing.Hash]*node{}}
	for i, start := range append([]plumbing.Hash{tip}, others...) {
		if err := w.reach(start, i > 0); err != nil {
			return nil, err
		}
	}
	for !w.settled() {
		if err := w.step(); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(w.passed, func(n *node) bool { return n.shared }), nil
}

// gained lists what a push of tip would add to one of a remote's branches or, for a new branch, to the remote.
func (r *repo) gained(tip plumbing.Hash, theirs tips, branch string) ([]*node, error) {
	if old, exists := theirs[branch]; exists {
		return r.only(tip, old)
	}
	return r.only(tip, theirs.hashes()...)
}
