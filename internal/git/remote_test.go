package git_test

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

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
			ok(t, failure(p.Checkout(ctx, "notes", "topic", false)))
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

func TestATokenGoesToItsHostAlone(t *testing.T) {
	p, ctx := newPhone(t), t.Context()
	h, other := p.host(gittest.Start(t), "a", "0"), gittest.Start(t)
	p.listed = append(p.listed, other.Host)
	other.Intercept(func(w http.ResponseWriter, r *http.Request, backend http.Handler) {
		if r.Header.Get("Authorization") != "" || strings.Contains(r.URL.Path, "moved") {
			t.Errorf("another host was sent %s, with %q", r.URL, r.Header.Get("Authorization"))
		}
		backend.ServeHTTP(w, r)
	})
	h.Intercept(func(w http.ResponseWriter, r *http.Request, backend http.Handler) {
		to, moved := map[string]string{"/away/info/refs": other.URL + "/moved", "/renamed/info/refs": h.address}[r.URL.Path]
		if !moved {
			backend.ServeHTTP(w, r)
			return
		}
		http.Redirect(w, r, to+"/info/refs?"+r.URL.RawQuery, http.StatusMovedPermanently)
	})
	want(t, p.clone(other.URL+"/notes.git"), "git_token_missing", other.Host)
	transfer, err := p.Clone(ctx, h.URL+"/away", "notes", "", io.Discard)
	want(t, err, "git_moved")
	same(t, transfer.Said, "Moved to "+other.URL+"/moved")
	want(t, p.clone(h.URL+"/none.git"), "git_not_there")
	want(t, failure(p.Clone(ctx, h.address, "notes", "none", io.Discard)), "git_no_branch")
	same(t, p.files(), map[string]string{})
	ok(t, p.clone(h.URL+"/renamed"))
	want(t, p.clone(h.address), "git_folder_taken")

	ok(t, p.SetToken(ctx, "http://"+h.Host+"/", "owner", " a-wrong-token-for-this-host\n"))
	ok(t, p.SetToken(ctx, "Git.Example:443", "", "short"))
	ok(t, p.SetToken(ctx, "git.example", "me", secret.Mask("short")))
	same(t, p.Tokens(), []git.HostToken{{Host: h.Host, User: "owner", Token: "••••host"}, {Host: "git.example", User: "me", Token: "••••"}})
	want(t, failure(p.pull()), "git_token_refused")
	want(t, p.SetToken(ctx, "git.example", "", " "), "git_token_unfit")
	ok(t, p.DeleteToken(ctx, h.Host))
	want(t, failure(p.push()), "git_token_missing")
}

// No address here is dialled.
func TestAddresses(t *testing.T) {
	p := started(t, "a", "0")
	p.listed = []string{"nas.example:3000"}
	for typed, clean := range map[string]string{
		" HTTPS://me@Git.Example:443/A/b.git/\n": "https://git.example/A/b.git", "http://nas.example:3000/a": "http://nas.example:3000/a", "https://[fd00::1]/a": "https://[fd00::1]/a",
	} {
		got, err := p.Address(typed)
		same(t, []any{got, err}, []any{clean, nil})
	}
	for typed, code := range map[string]string{
		"git@git.example:a/b.git": "git_address", "ssh://git.example/a": "git_address", "git://git.example/a": "git_address", "file:///a": "git_address",
		"../a": "git_address", "https://git.example/a?token=hunter2": "git_address", "https://git.example/a\n[core]": "git_address",
		"https://me:hunter2@git.example/a": "git_address_password", "http://git.example/a": "address_not_https",
	} {
		_, err := p.Address(typed)
		if want(t, err, code); strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%v repeats the password", err)
		}
	}
	settings := "# Mine\n[core]\n\tfileMode\n[remote \"origin\"]\n\tURL = https://me:hunter2@git.example/a\n\tfetch = +refs/heads/x:refs/remotes/origin/x\n"
	p.put(".git/config", settings)
	status, err := p.Status(t.Context(), "")
	same(t, []any{status.Remote, err}, []any{"https://git.example/a", nil})
	want(t, failure(p.PlanPush(t.Context(), ".", "", "")), "git_address_password")
	ok(t, p.SetRemote(t.Context(), ".", "origin", "https://git.example/a;b"))
	same(t, p.git("config", "--get-all", "remote.origin.url"), "https://git.example/a;b")
	same(t, p.in(".git").files()["config"], strings.Replace(settings, "URL = https://me:hunter2@git.example/a", `url = "https://git.example/a;b"`, 1))
}

func TestAServerThatIsNotListedIsNotReached(t *testing.T) {
	p := newPhone(t)
	h := p.host(gittest.StartTLS(t))
	h.Intercept(func(http.ResponseWriter, *http.Request, http.Handler) { t.Error("the server was reached") })
	p.listed = nil
	want(t, p.clone(h.address), "address_private")
}

func TestAClonedTreeStaysInItsFolder(t *testing.T) {
	p := newPhone(t)
	h := p.host(gittest.Start(t), "config", "theirs")
	object := func(kind, content string) string {
		h.bare.put("object", content)
		return h.bare.git("hash-object", "--literally", "-w", "-t", kind, "object")
	}
	entry := func(mode, name, hash string) string {
		var raw []byte
		ok(t, failure(fmt.Sscanf(hash, "%x", &raw)))
		return mode + " " + name + "\x00" + string(raw)
	}
	inside := h.bare.git("rev-parse", "main^{tree}")
	for _, tree := range []string{
		entry("40000", "..", inside), entry("40000", ".git", inside), entry("40000", ".GIT.", inside), entry("40000", ".g\u200cit", inside),
		entry("40000", "../x", inside), entry("120000", "a", object("blob", ".git")) + entry("40000", "a", inside),
	} {
		h.bare.git("update-ref", "refs/heads/main", h.bare.git("commit-tree", "-m", "Odd", object("tree", tree)))
		want(t, p.clone(h.address), "git_unsafe_path")
		left, err := os.ReadDir(p.dir)
		same(t, []any{len(left), err}, []any{0, nil})
	}
}

func TestCloneAndPullKeepToTheQuotas(t *testing.T) {
	zeros := strings.Repeat("0", 900<<10)
	for name, row := range map[string]struct {
		code  string
		pairs []string
	}{
		"the download": {"workspace_full", []string{"a", noise(900 << 10), "b", noise(900 << 10), "c", noise(900 << 10)}},
		"the files":    {"workspace_full", []string{"a", zeros, "b", zeros, "c", zeros}},
		"one file":     {"file_too_large", []string{"a", zeros + zeros}},
	} {
		t.Run(name, func(t *testing.T) {
			p, h := cloned(t, "a", "0")
			p.limits.MaxFileMB, p.limits.MaxTotalMB = 1, 2
			h.publish(row.pairs...)
			before := p.in("notes").state()
			want(t, failure(p.pull()), row.code)
			same(t, p.in("notes").state(), before)
			p.in("notes").sound()
			p.put("notes", "-")
			want(t, p.clone(h.address), row.code)
			same(t, p.files(), map[string]string{})
		})
	}
}

func TestAnInterruptedCloneLeavesNothing(t *testing.T) {
	for _, how := range []string{"silent", "broke off", "stopped"} {
		t.Run(how, func(t *testing.T) {
			p := newPhone(t)
			h := p.host(gittest.Start(t), "a", noise(200_000))
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			h.Intercept(func(w http.ResponseWriter, r *http.Request, backend http.Handler) {
				if r.Method == http.MethodGet {
					backend.ServeHTTP(w, r)
					return
				}
				whole := httptest.NewRecorder()
				backend.ServeHTTP(whole, r)
				w.Header().Set("Content-Type", whole.Header().Get("Content-Type"))
				_, _ = w.Write(whole.Body.Bytes()[:100_000])
				if how == "stopped" {
					stop()
				}
				if how != "broke off" {
					<-r.Context().Done()
				}
			})
			if how == "silent" {
				p.Patience = 300 * time.Millisecond
			}
			if _, err := p.Clone(ctx, h.address, "new/notes", "", io.Discard); how == "stopped" {
				same(t, err.Error(), context.Canceled.Error())
			} else {
				want(t, err, "git_server_failed", how)
			}
			left, err := os.ReadDir(p.dir)
			same(t, []any{len(left), err}, []any{0, nil})
		})
	}
}

func TestALargeFileIsNeverWholeInMemory(t *testing.T) {
	const size = 48 << 20
	p := serialPhone(t)
	h := p.host(gittest.Start(t))
	ok(t, p.clone(h.address))
	p.put("notes/film", "")
	ok(t, os.Truncate(filepath.Join(p.dir, "notes/film"), size))
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	p.record("notes", "a", "0")
	ok(t, failure(p.push()))
	p.put("notes", "-")
	ok(t, p.clone(h.address))
	runtime.ReadMemStats(&after)
	if info, err := p.Space.Stat("notes/film"); err != nil || info.Size != size || after.TotalAlloc-before.TotalAlloc > size/2 {
		t.Errorf("got %d bytes and %v, and allocated %d", info.Size, err, after.TotalAlloc-before.TotalAlloc)
	}
}
