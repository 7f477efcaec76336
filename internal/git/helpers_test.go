package git_test

import (
	"encoding/pem"
	"fmt"
	"io"
	"io/fs"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"joey/internal/config"
	"joey/internal/fault/faulttest"
	"joey/internal/git"
	"joey/internal/git/gittest"
	"joey/internal/netguard"
	"joey/internal/secret"
	"joey/internal/store/storetest"
	"joey/internal/workspace"
)

var ok, want = faulttest.OK, faulttest.Want

// TestMain trusts httptest's certificate, as Termux's own are trusted: by SSL_CERT_FILE.
func TestMain(m *testing.M) {
	server := httptest.NewTLSServer(nil)
	server.Close()
	file, err := os.CreateTemp("", "certificate")
	if err != nil || pem.Encode(file, &pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}) != nil || os.Setenv("SSL_CERT_FILE", file.Name()) != nil {
		panic("could not trust the test certificate")
	}
	defer func() { _ = os.Remove(file.Name()) }()
	m.Run()
}

// folder is a working tree, as its owner and the real git see it.
type folder struct {
	t   *testing.T
	dir string
}

func (f folder) git(args ...string) string {
	f.t.Helper()
	return gittest.Run(f.t, f.dir, args...)
}

func (f folder) in(name string) folder { return folder{f.t, filepath.Join(f.dir, name)} }

// put takes names and contents in turn. A content of "-" removes, "-> x" links, and one that starts with #! can be run.
func (f folder) put(pairs ...string) {
	f.t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		path, content := filepath.Join(f.dir, pair[0]), pair[1]
		for above := filepath.Dir(path); len(above) > len(f.dir); above = filepath.Dir(above) {
			if info, err := os.Lstat(above); err == nil && !info.IsDir() {
				ok(f.t, os.Remove(above))
			}
		}
		ok(f.t, os.MkdirAll(filepath.Dir(path), 0o700))
		ok(f.t, os.RemoveAll(path))
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			ok(f.t, os.Symlink(target, path))
		} else if strings.HasPrefix(content, "#!") {
			ok(f.t, os.WriteFile(path, []byte(content), 0o700))
		} else if content != "-" {
			ok(f.t, os.WriteFile(path, []byte(content), 0o600))
		}
	}
}

func (f folder) commit(pairs ...string) {
	f.t.Helper()
	f.put(pairs...)
	f.git("add", "-A")
	f.git("commit", "--quiet", "--allow-empty", "-m", "Change "+strings.Join(pairs[:min(len(pairs), 1)], ""))
}

// files has the contents, as put takes them, of all but .git.
func (f folder) files() map[string]string {
	files := map[string]string{}
	ok(f.t, filepath.WalkDir(f.dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == ".git" && path != f.dir {
			return fs.SkipDir
		} else if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(path)
		if target, notLink := os.Readlink(path); notLink == nil {
			content, err = []byte("-> "+target), nil
		}
		files[path[len(f.dir)+1:]] = string(content)
		return err
	}))
	return files
}

// state is all that a refused change must leave alone.
func (f folder) state() []any {
	return []any{f.files(), f.git("ls-files", "--stage"), f.git("rev-parse", "HEAD", "--symbolic-full-name", "HEAD")}
}

// sound checks that git finds nothing wrong, and these changes.
func (f folder) sound(changes ...string) {
	f.t.Helper()
	if out := f.git("fsck", "--strict", "--no-dangling"); out != "" && !strings.Contains(out, "notice:") {
		f.t.Errorf("fsck says: %s", out)
	}
	same(f.t, f.git("status", "--porcelain", "--no-renames", "-uall"), strings.Join(changes, "\n"))
	for _, name := range []string{"index.lock", "joey-scratch"} {
		if _, err := os.Stat(filepath.Join(f.dir, ".git", name)); err == nil {
			f.t.Errorf("%s was left behind", name)
		}
	}
}

func same[T any](t *testing.T, got, wanted T) {
	t.Helper()
	if diff := cmp.Diff(wanted, got); diff != "" {
		t.Fatalf("(-want +got)\n%s", diff)
	}
}

// phone is Joey's side. Its folder is the workspace.
type phone struct {
	*git.Service
	folder
	limits config.Workspace
	listed []string
}

func newPhone(t *testing.T) *phone {
	t.Parallel()
	return serialPhone(t)
}

func serialPhone(t *testing.T) *phone {
	database, home := storetest.New(t), t.TempDir()
	space, err := workspace.New(filepath.Join(home, "space"), database)
	ok(t, err)
	vault, err := secret.Open(t.Context(), t.TempDir(), database, &secret.Redactor{})
	ok(t, err)
	p := &phone{folder: folder{t, space.Dir}, limits: space.Limits()}
	space.Home, space.Limits = home, func() config.Workspace { return p.limits }
	p.Service = &git.Service{
		Space: space, Vault: vault, Guard: netguard.Guard{Listed: func() []string { return p.listed }},
		AgentName: func() string { return "Joey" }, Patience: time.Minute,
	}
	return p
}

// started has a repository in the workspace, whose first commit the real git has made.
func started(t *testing.T, pairs ...string) *phone {
	p := newPhone(t)
	p.git("init", "--quiet")
	p.commit(pairs...)
	return p
}

// record puts, adds and commits through Joey.
func (p *phone) record(repository string, pairs ...string) {
	p.t.Helper()
	p.in(repository).put(pairs...)
	_, err := p.Add(p.t.Context(), repository, []string{"."})
	ok(p.t, err)
	_, err = p.Commit(p.t.Context(), repository, "Record "+pairs[0])
	ok(p.t, err)
}

func (p *phone) checkout(name string) error {
	_, err := p.Checkout(p.t.Context(), ".", name, false, "")
	return err
}

// changes is Joey's status in the words of `git status --porcelain`.
func (p *phone) changes(repository string) []string {
	p.t.Helper()
	status, err := p.Status(p.t.Context(), repository)
	ok(p.t, err)
	letters := map[git.State]string{"": " ", git.Added: "A", git.Modified: "M", git.Deleted: "D", git.Conflicted: "U", git.Untracked: " "}
	var tracked, untracked []string
	for _, item := range status.Items {
		if item.Unstaged == git.Untracked {
			untracked = append(untracked, "?? "+item.Path)
		}
		if code := letters[item.Staged] + letters[item.Unstaged]; code != "  " {
			tracked = append(tracked, code+" "+item.Path)
		}
	}
	return append(tracked, untracked...)
}

// host is a server with one repository, and a colleague who pushes to it.
type host struct {
	*gittest.Server
	address         string
	bare, colleague folder
}

func (p *phone) host(server *gittest.Server, pairs ...string) *host {
	address, dir := server.Create("notes")
	h := &host{Server: server, address: address, bare: folder{p.t, dir}, colleague: folder{p.t, p.t.TempDir()}}
	h.colleague.git("clone", "--quiet", dir, ".")
	if len(pairs) > 0 {
		h.publish(pairs...)
	}
	p.listed = append(p.listed, server.Host)
	ok(p.t, p.SetToken(p.t.Context(), server.Host, "", gittest.Token))
	return h
}

func (h *host) publish(pairs ...string) {
	h.colleague.commit(pairs...)
	h.colleague.git("push", "--quiet", "origin", "HEAD")
}

// cloned has a clone in "notes".
func cloned(t *testing.T, pairs ...string) (*phone, *host) {
	p := newPhone(t)
	h := p.host(gittest.Start(t), pairs...)
	ok(t, p.clone(h.address))
	return p, h
}

func (p *phone) clone(address string) error {
	_, err := p.Clone(p.t.Context(), address, "notes", "", io.Discard)
	return err
}

func (p *phone) pull() (*git.Transfer, error) {
	route, err := p.PlanPull(p.t.Context(), "notes", "", "")
	if err != nil {
		return nil, err
	}
	return p.Pull(p.t.Context(), route, io.Discard)
}

func (p *phone) push() (*git.Transfer, error) {
	plan, err := p.PlanPush(p.t.Context(), "notes", "", "")
	if err != nil {
		return nil, err
	}
	return p.Push(p.t.Context(), plan, io.Discard)
}

func failure[T any](_ T, err error) error { return err }

func many(count int) (pairs []string) {
	for i := range count {
		pairs = append(pairs, fmt.Sprintf("many/%d/%d.txt", i%7, i), fmt.Sprintln("file", i))
	}
	return pairs
}
