package git

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"

	"joey/internal/fault"
)

// mostShown is how many commits a push describes.
const mostShown = 20

// Outgoing is a push as the owner is shown it. A branch always goes to the branch of the same name.
type Outgoing struct {
	Route
	// Commits is how many the remote's branch would gain, going by the last pull or push. Newest describes the first of them.
	Commits int
	Newest  []RepoCommit

	tip    plumbing.Hash
	gained []*node
}

// PlanPush says what a push would do, without asking the server. An empty remote or branch is the usual one.
// Where only the commits are missing, the route comes with the fault.
func (s *Service) PlanPush(ctx context.Context, folder, remote, branch string) (out Outgoing, err error) {
	err = s.open(ctx, folder, folder, func(r *repo) error {
		out, err = r.outgoing(remote, branch)
		return err
	})
	return out, err
}

func (r *repo) outgoing(remote, branch string) (out Outgoing, err error) {
	current, _, err := r.head()
	if branch = cmp.Or(branch, current); err != nil || branch == "" {
		return out, cmp.Or[error](err, errDetached)
	}
	usual, _ := r.upstream(branch)
	address, err := r.address(cmp.Or(remote, usual), "pushurl", "url")
	if err != nil {
		return out, err
	}
	out.Route = Route{Folder: r.folder, Remote: cmp.Or(remote, usual), Address: address, Branch: branch}
	switch out.tip, err = r.ref(heads + branch); {
	case err != nil:
		return out, err
	case out.tip.IsZero() && branch == current:
		return out, errNoCommits
	case out.tip.IsZero():
		return out, noBranch(branch)
	}
	theirs, err := r.refs(remotes + out.Remote + "/")
	if err != nil {
		return out, err
	}
	if out.gained, err = r.gained(out.tip, theirs, branch); err != nil {
		return out, err
	}
	out.Commits = len(out.gained)
	out.Newest, err = r.describe(out.gained[:min(out.Commits, mostShown)])
	return out, err
}

// Push does what was planned, and refuses if the server would gain a commit that the plan did not count.
func (s *Service) Push(ctx context.Context, plan Outgoing, live io.Writer) (*Transfer, error) {
	transfer := &Transfer{Path: plan.Folder, Address: plan.Address, Branch: plan.Branch}
	return transfer, s.change(ctx, plan.Folder, func(r *repo) error {
		if now, err := r.outgoing(plan.Remote, plan.Branch); err != nil || now.Route != plan.Route || now.tip != plan.tip {
			return cmp.Or[error](err, errRouteChanged)
		}
		return s.talk(ctx, transfer, live, func(c *server) error { return r.push(c, plan, transfer) })
	})
}

func (r *repo) push(c *server, plan Outgoing, transfer *Transfer) error {
	o, err := c.offer(receivePack)
	if err != nil {
		return err
	}
	var theirs tips
	if err := r.Space.Expose(r.ctx, func() (err error) {
		theirs, err = r.track(plan.Remote, o.branches)
		return err
	}); err != nil {
		return err
	}
	old := o.branches[plan.Branch]
	if err := r.checkNotForced(old, plan.tip); err != nil {
		return err
	}
	gained, err := r.gained(plan.tip, theirs, plan.Branch)
	if err != nil {
		return err
	}
	shown := map[plumbing.Hash]bool{}
	for _, commit := range plan.gained {
		shown[commit.hash] = true
	}
	if slices.ContainsFunc(gained, func(commit *node) bool { return !shown[commit.hash] }) {
		return errRouteChanged
	}
	if old == plan.tip {
		transfer.Note = "Already up to date."
	} else if err := r.upload(c, o, &packp.Command{Name: plumbing.ReferenceName(heads + plan.Branch), Old: old, New: plan.tip}, theirs); err != nil {
		return err
	}
	transfer.Commit, transfer.Commits = short(plan.tip), len(gained)
	o.branches[plan.Branch] = plan.tip
	// The push has happened, whatever becomes of the note of it.
	if _, err := r.track(plan.Remote, o.branches); cmp.Or(err, r.follow(plan.Branch, plan.Remote, plan.Branch)) != nil {
		transfer.Note = "Pushed, but that could not be noted in the repository. The next pull will."
	}
	return nil
}

// checkNotForced is all that stands in the way: the protocol has no flag for force, and a server takes any update by default.
func (r *repo) checkNotForced(old, tip plumbing.Hash) error {
	if old.IsZero() || r.knows(old) {
		if lost, err := r.only(old, tip); err != nil || len(lost) == 0 {
			return err
		}
	}
	return &fault.Error{
		Kind:    fault.Conflict,
		Code:    "git_behind",
		Message: "The remote's branch has commits that this one lacks, so nothing was pushed. Joey never forces a push.",
		Fix:     "Try git_pull, or push this work as a new branch.",
	}
}

func (r *repo) upload(c *server, o offer, command *packp.Command, theirs tips) error {
	if !o.Capabilities.Supports(capability.ReportStatus) {
		return c.broken("it would not say whether a push worked")
	}
	objects, err := r.lacking(command.New, theirs)
	if err != nil {
		return err
	}
	request := packp.NewReferenceUpdateRequest()
	request.Commands = []*packp.Command{command}
	o.agree(request.Capabilities, capability.ReportStatus)
	_, _ = fmt.Fprintf(c.live, "Packing %d objects\n", len(objects))
	draft, err := r.draft(func(w io.Writer) error { return cmp.Or(request.Encode(w), objects.pack(r.ctx, w)) })
	if err != nil {
		return err
	}
	body, err := r.dot.Open(draft)
	if err != nil {
		return err
	}
	defer func() { _ = body.Close() }()
	size, err := body.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	report := packp.NewReportStatus()
	err = c.ask(receivePack, io.NewSectionReader(body, 0, size), func(reply io.Reader) error {
		data := io.LimitReader(c.data(o, reply), longestListing)
		err := report.Decode(data)
		_, _ = io.Copy(io.Discard, data) // Hooks may still have something to say.
		return err
	})
	switch {
	case err == nil && report.Error() == nil && len(report.CommandStatuses) == 1:
		return nil
	case err == nil:
		_, _ = fmt.Fprintln(c, report.Error())
		return &fault.Error{
			Kind:    fault.Conflict,
			Code:    "git_push_rejected",
			Message: fmt.Sprintf("%s rejected the push.", c.host),
			Fix:     "Its reason is in server_said. A protected branch takes changes only by way of another branch.",
		}
	case c.delivered.Load() && !c.turnedAway:
		return &fault.Error{
			Kind:    fault.Unknown,
			Code:    "git_push_unknown",
			Message: fmt.Sprintf("The push was sent to %s, but no answer came, so it may or may not have been taken.", c.host),
			Fix:     "git_pull shows what the remote has. Pushing again does no harm.",
		}
	}
	return err
}
