package git_test

import (
	"context"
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
)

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
		"HTTPS://me@Git.Example:443/A/b.git/": "https://git.example/A/b.git", "http://nas.example:3000/a": "http://nas.example:3000/a", "https://[fd00::1]/a": "https://[fd00::1]/a",
	} {
		got, err := p.Address(" " + typed + "\n")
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
