package git_test

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"joey/internal/git"
	"joey/internal/git/gittest"
	"joey/internal/secret"
	"joey/internal/workspace"
)

func noise(size int) string {
	content := make([]byte, size)
	_, _ = rand.Read(content)
	return string(content)
}

func TestCloneChangePushAndPull(t *testing.T) {
	for name, start := range map[string]func(testing.TB) *gittest.Server{"http": gittest.Start, "https": gittest.StartTLS} {
		t.Run(name, func(t *testing.T) {
			p, ctx, long := newPhone(t), t.Context(), noise(5<<20)
			h := p.host(start(t), append(many(60), "run", "#!", "link", "-> /etc/hostname", "long", long, "short", long[:5000])...)
			h.publish("long", long[1<<20:]+long[:1<<20], "short", long[:5001]) // These come as deltas.
			h.colleague.git("tag", "-a", "v1", "-m", "First")
			h.colleague.git("push", "--quiet", "origin", "v1", "HEAD~:refs/heads/topic/old")
			var live bytes.Buffer
			ok(t, failure(p.Clone(ctx, h.address, "notes", "", &live)))
			notes := p.in("notes")
			notes.sound()
			same(t, notes.files(), h.colleague.files())
			same(t, notes.git("describe")+" "+notes.git("rev-parse", "--abbrev-ref", "@{upstream}"), "v1 origin/main")
			if !strings.Contains(live.String(), "Counting objects") || !strings.Contains(live.String(), "Received 5 MB") {
				t.Errorf("the progress was %q", &live)
			}
			if text, err := p.Space.Read(ctx, "notes/run", workspace.Part{}); err != nil || text.OutsideText() != workspace.CommandOutput {
				t.Errorf("a cloned file is not outside text: %v", err)
			}

			p.record("notes", "mine", "1")
			p.record("notes", "many/0/0.txt", "-", "large", noise(2<<20))
			status, err := p.Status(ctx, "notes")
			ok(t, err)
			same(t, []any{status.Remote, status.Ahead, status.Behind}, []any{h.address, 2, 0})
			pushed, err := p.push()
			same(t, []any{pushed.Commits, pushed.Said, err}, []any{2, "", nil})
			same(t, h.bare.git("rev-parse", "main"), notes.git("rev-parse", "origin/main"))

			h.colleague.git("pull", "--quiet")
			h.publish("mine", "2", "many/1", "-")
			h.colleague.git("push", "--quiet", "origin", ":topic/old")
			h.colleague.git("push", "--quiet", "origin", "HEAD~:refs/heads/topic")
			notes.put("run", "#!mine")
			pulled, err := p.pull()
			same(t, []any{pulled.Commits, pulled.Files, err}, []any{1, 10, nil})
			notes.sound(" M run")
			ok(t, failure(p.Checkout(ctx, "notes", "topic", false, "")))
			same(t, notes.git("rev-parse", "--abbrev-ref", "@{upstream}"), "origin/topic")
			for _, again := range []func() (*git.Transfer, error){p.pull, p.push} {
				transfer, err := again()
				same(t, []any{transfer.Note, err}, []any{"Already up to date.", nil})
			}
			if strings.Contains(fmt.Sprint(notes.in(".git").files()), gittest.Token) {
				t.Error("the token is in .git")
			}
		})
	}
}

func TestAnEmptyRemote(t *testing.T) {
	p, h := cloned(t)
	pulled, err := p.pull()
	same(t, []any{pulled.Note, err}, []any{"The remote has no commits yet.", nil})
	want(t, failure(p.push()), "git_no_commits")
	p.record("notes", "a", "1")
	ok(t, failure(p.push()))
	same(t, h.bare.git("show", "main:a"), "1")
	p.in("notes").sound()
}

func TestAFirstPullAndAShallowClone(t *testing.T) {
	p := newPhone(t)
	h, notes := p.host(gittest.Start(t), "a", "0"), p.in("notes")
	h.publish("a", "1")
	ok(t, failure(p.Init(t.Context(), "notes", "")))
	want(t, failure(p.pull()), "git_no_remote")
	ok(t, p.SetRemote(t.Context(), "notes", "origin", h.address))
	ok(t, failure(p.pull()))
	notes.sound()

	p.put("notes", "-")
	p.git("clone", "--quiet", "--depth=1", "file://"+h.bare.dir, "notes")
	ok(t, p.SetRemote(t.Context(), "notes", "origin", h.address))
	h.publish("a", "2")
	ok(t, failure(p.pull()))
	p.record("notes", "a", "3")
	ok(t, failure(p.push()))
	commits, err := p.Log(t.Context(), "notes", "", 9)
	same(t, []any{len(commits), err}, []any{3, nil})
	notes.sound()
}

func TestNoPushIsForcedAndNoPullMerges(t *testing.T) {
	p, h := cloned(t, "a", "0")
	notes := p.in("notes")
	notes.git("config", "remote.origin.push", "+refs/heads/*:refs/heads/*")
	notes.git("config", "remote.origin.mirror", "true")
	notes.git("config", "remote.origin.fetch", "+refs/heads/*:refs/heads/*")
	h.publish("theirs", "1")
	p.record("notes", "mine", "1")
	before, theirs := notes.state(), h.bare.git("show-ref")
	want(t, failure(p.push()), "git_behind")
	want(t, failure(p.pull()), "git_diverged", "cannot fast-forward")
	want(t, failure(p.push()), "git_behind") // Their commit is known by now.
	same(t, []any{notes.state(), h.bare.git("show-ref")}, []any{before, theirs})
	status, err := p.Status(t.Context(), "notes")
	same(t, []any{status.Ahead, status.Behind, err}, []any{1, 1, nil})

	notes.git("merge", "--quiet", "--no-edit", "origin/main")
	pushed, err := p.push()
	same(t, []any{pushed.Commits, err}, []any{2, nil})
}

func TestAPullLeavesWorkAlone(t *testing.T) {
	p, h := cloned(t, "a", "0")
	h.publish("a", "1", "b", "1", "c", "1")
	notes := p.in("notes")
	notes.put("a", "mine", "b", "mine")
	before := notes.state()
	want(t, failure(p.pull()), "git_work_in_the_way", `"a", "b"`)
	same(t, notes.state(), before)
}

func TestAPushSendsOnlyWhatWasShownWhereItWasShown(t *testing.T) {
	p, h := cloned(t, "a", "0")
	ctx, notes := t.Context(), p.in("notes")
	elsewhere, empty := h.Create("elsewhere")
	p.record("notes", "a", "1")
	plan, err := p.PlanPush(ctx, "notes", "", "")
	same(t, []any{plan.Commits, plan.Newest[0].Message, err}, []any{1, "Record a", nil})
	p.record("notes", "a", "2")
	want(t, failure(p.Push(ctx, plan, io.Discard)), "git_changed")

	plan, _ = p.PlanPush(ctx, "notes", "", "")
	notes.git("remote", "set-url", "origin", elsewhere)
	want(t, failure(p.Push(ctx, plan, io.Discard)), "git_changed")
	// Git has kept its notes on the old server, which had the first commit.
	want(t, failure(p.push()), "git_changed")
	same(t, gittest.Run(t, empty, "for-each-ref")+h.bare.git("show", "main:a"), "0")
	pushed, err := p.push()
	same(t, []any{pushed.Commits, err}, []any{3, nil})

	notes.commit("vault.kdbx", "secret")
	notes.commit("vault.kdbx", "-")
	p.limits.BlockedExtensions = []string{".kdbx"}
	want(t, failure(p.push()), "git_closed_path")
}

func TestARejectionGivesTheServersReasonApart(t *testing.T) {
	p, h := cloned(t, "a", "0")
	h.bare.put("hooks/pre-receive", "#!/bin/sh\necho Protected, even from "+gittest.Token+"\nexit 1\n")
	p.record("notes", "a", "1")
	pushed, err := p.push()
	want(t, err, "git_push_rejected")
	if !strings.Contains(pushed.Said, "Protected, even from "+secret.Placeholder) || strings.Contains(err.Error(), "Protected,") {
		t.Errorf("the server said %q, and the fault is %v", pushed.Said, err)
	}
	plan, err := p.PlanPush(t.Context(), "notes", "", "")
	same(t, []any{plan.Commits, err}, []any{1, nil})
}

func TestAPushWithoutAnAnswerIsUnknown(t *testing.T) {
	p, h := cloned(t, "a", "0")
	p.record("notes", "a", "1")
	h.Intercept(func(w http.ResponseWriter, r *http.Request, backend http.Handler) {
		if r.Method == http.MethodPost {
			backend.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		}
		backend.ServeHTTP(w, r)
	})
	want(t, failure(p.push()), "git_push_unknown")
	pushed, err := p.push()
	same(t, []any{pushed.Note, err}, []any{"Already up to date.", nil})
}
