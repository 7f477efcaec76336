package git

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/pktline"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"

	"joey/internal/fault"
)

// mostHaves is how many commits, besides the tips, a server is told of so that it sends less.
const mostHaves = 200

// PlanPull says where a pull would come from. An empty remote or branch is the one that the current branch follows.
func (s *Service) PlanPull(ctx context.Context, folder, remote, branch string) (route Route, err error) {
	err = s.open(ctx, folder, folder, func(r *repo) error {
		route, err = r.pullRoute(remote, branch)
		return err
	})
	return route, err
}

func (r *repo) pullRoute(remote, branch string) (Route, error) {
	current, ours, err := r.head()
	if err != nil {
		return Route{}, err
	} else if current == "" {
		return Route{}, errDetached
	}
	usual, followed := r.upstream(current)
	route := Route{Folder: r.folder, Remote: cmp.Or(remote, usual), Branch: cmp.Or(branch, followed)}
	route.RunsLater, _ = r.pullRunsLater(route, ours) // The remote may have mended whatever is wrong since.
	route.Address, err = r.address(route.Remote, "url")
	return route, err
}

// Pull fetches a remote's branches, and moves the current branch forward to one of them if that needs no merge.
func (s *Service) Pull(ctx context.Context, route Route, live io.Writer) (*Transfer, error) {
	transfer := &Transfer{Path: route.Folder, Address: route.Address, Branch: route.Branch}
	return transfer, s.change(ctx, route.Folder, func(r *repo) error {
		if now, err := r.pullRoute(route.Remote, route.Branch); err != nil || now != route {
			return cmp.Or[error](err, errRouteChanged)
		}
		if _, err := r.settledStage(); err != nil {
			return err
		}
		o, err := r.fetch(route, transfer, live)
		switch {
		case err != nil:
			return err
		case len(o.branches) == 0:
			transfer.Note = "The remote has no commits yet."
			return nil
		case o.branches[route.Branch].IsZero():
			transfer.Note = "The remote has " + some(o.branches.names()) + "."
			return noBranch(route.Remote + "/" + route.Branch)
		}
		return r.fastForward(route, o.branches[route.Branch], transfer)
	})
}

func (r *repo) fastForward(route Route, theirs plumbing.Hash, transfer *Transfer) error {
	branch, ours, err := r.head()
	if err != nil {
		return err
	}
	behind, errBehind := r.only(theirs, ours)
	ahead, errAhead := r.only(ours, theirs)
	switch {
	case errBehind != nil || errAhead != nil:
		return cmp.Or(errBehind, errAhead)
	case len(behind) == 0:
		transfer.Commit, transfer.Note = short(ours), "Already up to date."
		return nil
	case len(ahead) > 0:
		return &fault.Error{
			Kind:    fault.Conflict,
			Code:    "git_diverged",
			Message: fmt.Sprintf("The pull cannot fast-forward: the branch has %d commits that the remote lacks, and the remote %d that it lacks. No file was changed.", len(ahead), len(behind)),
			Fix:     "Merge or rebase with the git program, or push this work as a new branch.",
		}
	}
	if err := r.checkWarned(ours, theirs, route.RunsLater); err != nil {
		return err
	}
	if transfer.Files, err = r.switchTo(ours, theirs, func() error { return r.setRef(heads+branch, theirs) }); err != nil {
		return err
	}
	transfer.Commit, transfer.Commits = short(theirs), len(behind)
	if branch == route.Branch || ours.IsZero() {
		return r.follow(branch, route.Remote, route.Branch)
	}
	return nil
}

// fetch brings in the remote's branches and new tags.
func (r *repo) fetch(route Route, transfer *Transfer, live io.Writer) (o offer, err error) {
	ours, err := r.refs("")
	if err != nil {
		return o, err
	}
	if err := r.talk(r.ctx, transfer, live, func(c *server) error {
		if o, err = c.offer(uploadPack); err != nil {
			return err
		} else if len(o.Shallows) > 0 {
			return unsupported("the server has only a part of the history")
		}
		maps.DeleteFunc(o.tags, func(name string, _ plumbing.Hash) bool { return !ours[name].IsZero() })
		wanted := append(o.branches.hashes(), o.tags.hashes()...)
		if len(r.shallow) > 0 { // Its owner has chosen to do without the rest.
			wanted = []plumbing.Hash{o.branches[route.Branch]}
		}
		if wanted = slices.DeleteFunc(wanted, func(hash plumbing.Hash) bool { return hash.IsZero() || r.knows(hash) }); len(wanted) == 0 {
			return nil
		}
		request := packp.NewUploadPackRequest()
		request.Wants, request.Haves, request.Shallows = wanted, r.haves(ours), r.shallow
		if err := r.download(c, o, request, r.spend); err != nil {
			return err
		}
		c.said = "" // It was all progress.
		return nil
	}); err != nil {
		return o, err
	}
	maps.DeleteFunc(o.tags, func(_ string, hash plumbing.Hash) bool { return !r.knows(hash) })
	// The names are the server's words.
	return o, r.Space.Expose(r.ctx, func() error {
		_, err := r.track(route.Remote, o.branches)
		return cmp.Or(err, r.setRefs(o.tags))
	})
}

// haves lists recent commits. It may leave out any: the server then only sends more.
func (r *repo) haves(refs tips) []plumbing.Hash {
	w := walk{repo: r, nodes: map[plumbing.Hash]*node{}}
	for name, tip := range refs {
		if !plumbing.ReferenceName(name).IsTag() {
			_ = w.reach(tip, false)
		}
	}
	for len(w.queue) > 0 && len(w.passed) < mostHaves {
		_ = w.step()
	}
	return slices.Collect(maps.Keys(w.nodes))
}

// download keeps the pack that a request is answered with, for as long as spend allows its bytes.
func (r *repo) download(c *server, o offer, request *packp.UploadPackRequest, spend func(size int64) error) error {
	o.agree(request.Capabilities, capability.OFSDelta, capability.Shallow, capability.MultiACKDetailed)
	var body bytes.Buffer
	if err := errors.Join(request.UploadRequest.Encode(&body), request.UploadHaves.Encode(&body, false), pktline.NewEncoder(&body).EncodeString("done\n")); err != nil {
		return err
	}
	var draft string
	if err := c.ask(uploadPack, io.NewSectionReader(bytes.NewReader(body.Bytes()), 0, int64(body.Len())), func(reply io.Reader) (err error) {
		response := packp.NewUploadPackResponse(request)
		if err := response.Decode(io.NopCloser(reply)); err != nil {
			return err
		}
		draft, err = r.draft(func(w io.Writer) error {
			_, err := io.Copy(watched{w, func(size int) error { return spend(int64(size)) }}, c.data(o, response))
			return err
		})
		return err
	}); err != nil {
		return err
	}
	_, _ = fmt.Fprintln(c.live, "Checking what was received")
	err := r.keepPack(draft, request.Wants)
	if errors.Is(err, errBadPack) {
		return c.explain(err)
	}
	return err
}
