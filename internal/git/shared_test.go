package git_test

import (
	"strings"
	"testing"

	"joey/internal/git/gittest"
)

// These tests are of repositories that the git program works in too.

func TestLineEndsAreCommittedAsGitWouldCommitThem(t *testing.T) {
	for name, row := range map[string]struct{ attributes, autocrlf string }{
		"nothing asked": {"", "false"},
		"autocrlf":      {"*.bat -text\n", "input"},
		"auto":          {"* text=auto\n*.bat text eol=crlf\n*.pdf binary\n", "false"},
		"eol alone":     {"* eol=lf\nd/* !eol\n", "false"},
	} {
		t.Run(name, func(t *testing.T) {
			p := started(t, "was-crlf", "a\r\n", "was-lf", "a\n")
			p.git("config", "core.autocrlf", row.autocrlf)
			p.put(".gitattributes", row.attributes, "was-crlf", "b\r\n", "was-lf", "b\r\n", "run.bat", "a\r\nb\r\n", "d/new", "a\r\nb\n",
				"a.pdf", "a\r\n", "nul", "a\x00\r\n", "lone", "a\rb\r\n", "controls", "\x01\r\n")
			index := p.in(".git").files()["index"]
			p.git("add", "-A")
			wanted := p.git("write-tree")
			p.put(".git/index", index)
			p.record(".", "run.bat", "a\r\nb\r\n")
			same(t, p.git("rev-parse", "HEAD^{tree}"), wanted)

			p.put("run.bat", "a\r\nb\r\n") // As after a restore, it has to be read again.
			same(t, p.changes(""), nil)
			ok(t, p.checkout("HEAD~1"))
		})
	}
}

func TestAFileThatGitRecodesIsNotAdded(t *testing.T) {
	p := started(t, ".gitattributes", "*.ps1 text working-tree-encoding=UTF-16\n")
	p.put("a.ps1", "\xff\xfea\x00")
	want(t, failure(p.Add(t.Context(), ".", everything)), "git_unsupported", "a.ps1")
}

func TestEachFormOfTheIndexIsRead(t *testing.T) {
	for _, version := range []string{"3", "4"} {
		p := serialPhone(t)
		p.git("init", "--quiet")
		p.commit("a", "0", strings.Repeat("long", 50), "0", "m/a", "0", "m/b", "0", "z", "0")
		p.put("b", "1")
		p.git("add", "--intent-to-add", "b")
		p.git("update-index", "--index-version", version)
		index := p.in(".git").files()["index"]
		p.put(".git/index", index[:len(index)-20]+strings.Repeat("\x00", 20))
		same(t, p.changes(""), []string{" A b"})

		p.put(".git/index", index)
		p.git("update-index", "--assume-unchanged", "z")
		want(t, failure(p.Add(t.Context(), ".", everything)), "git_unsupported", "assume-unchanged")
	}
}

func TestAPartialCloneIsNotCalledDamaged(t *testing.T) {
	p := newPhone(t)
	h := p.host(gittest.Start(t), "a", "0")
	h.publish("a", "1")
	h.bare.git("config", "uploadpack.allowFilter", "true")
	p.git("clone", "--quiet", "--filter=blob:none", "file://"+h.bare.dir, ".")
	want(t, p.checkout("HEAD~1"), "git_unsupported", "partial clone")
}

func TestGitGoesOnWorkingAfterBranchesAreRemoved(t *testing.T) {
	p, h := cloned(t, "a", "0")
	ctx, notes := t.Context(), p.in("notes")
	notes.git("branch", "topic")
	ok(t, p.DeleteBranch(ctx, "notes", "topic"))
	notes.git("checkout", "--quiet", "-b", "topic/new")
	notes.git("checkout", "--quiet", "main")

	h.bare.git("branch", "old")
	ok(t, failure(p.pull()))
	notes.git("remote", "set-head", "origin", "main")
	h.bare.git("branch", "-D", "old")
	ok(t, failure(p.pull()))
	same(t, notes.git("branch", "--remotes", "--format=%(refname)"), "refs/remotes/origin/HEAD\nrefs/remotes/origin/main")
	ok(t, p.SetRemote(ctx, "notes", "origin", h.URL+"/other.git"))
	notes.sound()
}

func TestARemoteWithSeveralAddresses(t *testing.T) {
	p, h := cloned(t, "a", "0")
	ctx, notes := t.Context(), p.in("notes")
	notes.git("remote", "set-url", "--add", "origin", h.URL+"/mirror.git")
	route, err := p.PlanPull(ctx, "notes", "", "")
	same(t, []any{route.Address, err}, []any{h.address, nil})

	notes.git("remote", "set-url", "--push", "origin", "git@git.example:notes.git")
	want(t, failure(p.push()), "git_address")
	ok(t, p.SetRemote(ctx, "notes", "origin", h.address))
	same(t, notes.git("remote", "get-url", "--push", "--all", "origin"), h.address)
}
