package git_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"joey/internal/git"
	"joey/internal/git/gittest"
)

var everything = []string{"."}

func TestAFirstCommitIsOneThatGitAccepts(t *testing.T) {
	p, ctx := newPhone(t), t.Context()
	want(t, failure(p.Status(ctx, "")), "git_no_repository")
	created, err := p.Init(ctx, "deep/notes", "")
	same(t, []any{created, err}, []any{true, nil})
	notes := p.in("deep/notes")
	notes.sound()
	commits, err := p.Log(ctx, "deep/notes", "", 5)
	same(t, []any{len(commits), err}, []any{0, nil})
	want(t, failure(p.Commit(ctx, "deep/notes", "Nothing")), "git_nothing_staged")
	want(t, p.CreateBranch(ctx, "deep/notes", "side", ""), "git_no_commits")

	// Git orders a folder as if its name ended in a slash.
	p.record("deep/notes", append(many(50), "a.b", "1", "a/b", "2", "a0", "", "run", "#!/bin/sh", "link", "-> a/b", "笔记 1.md", "3")...)
	notes.sound()
	same(t, notes.git("log", "--format=%an <%ae> %s %D"), "Joey <agent@joey.invalid> Record many/0/0.txt HEAD -> main")
	same(t, notes.git("ls-tree", "--format=%(objectmode)", "HEAD", "link", "run"), "120000\n100755")
	created, err = p.Init(ctx, "deep/notes", "other")
	same(t, []any{created, err, notes.git("branch", "--show-current")}, []any{false, nil, "main"})
	found, err := p.Repositories(ctx)
	same(t, []any{found, err}, []any{[]string{"deep/notes"}, nil})
}

func TestTheAuthorIsWhoGitsSettingsName(t *testing.T) {
	p := started(t, "a", "0")
	folder{t, p.Space.Home}.put(".gitconfig", "\uFEFF[user]\r\n\tname = The <Owner>\r\n\temail = owner@example.com\r\n[alias]\n\tl = \"!git log | grep \\\"a\\\"\"\n")
	p.record(".", "a", "1")
	p.git("config", "user.email", "work@example.com")
	p.record(".", "a", "2")
	same(t, p.git("log", "-2", "--format=%an %ce"), "The Owner work@example.com\nThe Owner owner@example.com")
	p.sound()
}

func TestIgnoredFilesAreThoseThatGitIgnores(t *testing.T) {
	p := started(t, "build/kept", "0")
	folder{t, p.Space.Home}.put(".config/git/ignore", "*.swp\n")
	p.git("config", "core.excludesFile", filepath.Join(p.Space.Home, ".config/git/ignore"))
	p.put(".git/info/exclude", "private\n", "build/kept", "1",
		".gitignore", "\uFEFF*.log\r\n!keep.log\r\n# a\nbuild/\n/top\nlogs/**\n!logs/keep\n[!a]x  \n{a,b}\n\\#hash\na/**/z\nshut/\n!shut/in\n[[:digit:]].key\n",
		"only/.gitignore", "*\n!*/\n!*.md\n")
	for name := range strings.FieldsSeq(`a.log d/keep.log build/new d/build top d/top logs/x logs/keep ax bx {a,b} b #hash a/z a/b/c/z shut/in
		only/d/secret only/d/read.md x.swp d/private 1.key`) {
		p.put(name, "x")
	}
	changes := p.changes(".")
	p.sound(changes...)
	same(t, len(changes), 9)
	want(t, failure(p.Add(t.Context(), ".", []string{"a.log"})), "git_no_match", "a.log")
}

func TestAChangeThatKeepsSizeAndTimeIsSeen(t *testing.T) {
	p := started(t, "a", "0")
	path := filepath.Join(p.dir, "a")
	for i := range 20 {
		before, err := os.Stat(path)
		ok(t, err)
		ok(t, os.WriteFile(path, []byte{'a' + byte(i)}, 0o600))
		ok(t, os.Chtimes(path, before.ModTime(), before.ModTime()))
		count, err := p.Add(t.Context(), ".", everything)
		same(t, []any{count, err}, []any{1, nil})
	}
	p.sound("M  a")
}

func TestAddTakesOnlyWhatItIsGiven(t *testing.T) {
	p := started(t, "d/gone", "0", "d/changed", "0", "other", "0")
	p.put("d/gone", "-", "d/changed", "1", "d2", "1", "other", "1", "inner/x", "1", "later", "1")
	p.in("inner").git("init", "--quiet")
	p.git("add", "--intent-to-add", "later")
	files, err := p.Below(".", "d", nil)
	ok(t, err)
	ok(t, failure(p.Add(t.Context(), ".", files)))
	ok(t, failure(p.Commit(t.Context(), ".", "Part")))
	p.sound(" A later", " M other", "?? d2", "?? inner/")
	same(t, p.changes("d"), []string{" A later", " M other", "?? d2", "?? inner/"})
	p.record(".", "other", "2")
	p.sound("?? inner/")
	want(t, failure(p.Below("inner", "inner", []string{"../other"})), "git_no_match")
}

func TestDiffAndLog(t *testing.T) {
	large := strings.Repeat("line\n", 600_000)
	p, ctx := started(t, "a", "one\n", "gone", "bye\n", "large", large, "run", "#!"), t.Context()
	p.git("tag", "-a", "v1", "-m", "First")
	p.commit("a", "two\n")
	p.put("a", "three\n")
	p.git("add", "a")
	p.put("a", "four\n", "gone", "-", "new", "hello\n", "picture", "\x00\x01", "large", large+"more\n")
	ok(t, os.Chmod(filepath.Join(p.dir, "run"), 0o600))
	p.git("gc", "--quiet")
	for options, parts := range map[git.DiffOptions][]string{
		{}:                             {"-two\n+four", "-bye", "+hello", "Binary file", "Too large", "from 100755 to 100644"},
		{Staged: true}:                 {"-two\n+three"},
		{Commit: "HEAD"}:               {"-one\n+two"},
		{Commit: "main~1", File: "a"}:  {"--- /dev/null", "+one"},
		{Commit: "v1", File: "./gone"}: {"+bye"},
	} {
		diff, err := p.Diff(ctx, "", options)
		ok(t, err)
		if slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(diff, part) }) || len(parts) < 6 && strings.Count(diff, "+++") != 1 {
			t.Errorf("%+v gave:\n%s", options, diff)
		}
	}
	commits, err := p.Log(ctx, "", p.git("rev-parse", "--short=7", "HEAD"), 1)
	ok(t, err)
	same(t, []any{len(commits), commits[0].Hash, commits[0].Message, commits[0].Author}, []any{1, p.git("rev-parse", "HEAD"), "Change a", "Colleague"})
	for _, revision := range []string{"nowhere", "HEAD~9", "../config", "abcdef12", "~1"} {
		want(t, failure(p.Log(ctx, "", revision, 1)), "git_no_revision")
	}
}

func TestBranchesLoseNoCommit(t *testing.T) {
	p, ctx := started(t, "a", "0"), t.Context()
	ok(t, p.CreateBranch(ctx, ".", "old/one", ""))
	ok(t, failure(p.Checkout(ctx, ".", "side", true, "")))
	p.record(".", "a", "1")
	p.git("tag", "-a", "v1", "-m", "First", "main")
	p.git("pack-refs", "--all")
	want(t, p.CreateBranch(ctx, ".", "old", ""), "git_branch_exists", "old/one")
	want(t, p.DeleteBranch(ctx, ".", "side"), "git_branch_in_use")
	ok(t, p.checkout("v1"))
	p.put("b", "1")
	ok(t, failure(p.Add(ctx, ".", everything)))
	want(t, failure(p.Commit(ctx, ".", "Adrift")), "git_detached")
	p.commit()
	want(t, p.checkout("main"), "git_commits_at_risk")
	ok(t, failure(p.Checkout(ctx, ".", "saved", true, "")))
	p.git("tag", "side", "main")
	want(t, p.DeleteBranch(ctx, ".", "side"), "git_commits_at_risk")
	want(t, p.DeleteBranch(ctx, ".", "none"), "git_no_branch")
	ok(t, p.DeleteBranch(ctx, ".", "old/one"))
	ok(t, p.CreateBranch(ctx, ".", "old", "v1"))
	branches, err := p.Branches(ctx, "")
	same(t, []any{branches, err}, []any{&git.Branches{Current: "saved", Local: []string{"main", "old", "saved", "side"}}, nil})
	same(t, p.git("describe", "old"), "v1")
	p.sound()
}

func TestAnUnfinishedMergeIsShownAndLeftAlone(t *testing.T) {
	p, ctx := started(t, "a", "0"), t.Context()
	p.git("checkout", "--quiet", "-b", "side")
	p.commit("a", "side")
	p.git("checkout", "--quiet", "main")
	p.commit("a", "main")
	_, _ = gittest.Try(p.dir, "merge", "side")
	before := p.state()
	status, err := p.Status(ctx, "")
	ok(t, err)
	same(t, []any{status.Busy, p.changes("")}, []any{"merge", []string{"UU a"}})
	for _, err := range []error{failure(p.Add(ctx, ".", everything)), failure(p.Commit(ctx, ".", "Half")), p.checkout("side")} {
		want(t, err, "git_unfinished", "merge")
	}
	same(t, p.state(), before)
}

func TestOnlyALockOfJoeysOwnIsTakenOver(t *testing.T) {
	p := started(t, "a", "0")
	p.put(".git/index.lock", "")
	want(t, failure(p.Add(t.Context(), ".", everything)), "git_locked")
	same(t, p.Space.Exists(".git/index.lock"), nil)
	p.put(".git/index.lock", "joey\n", ".git/joey-scratch/1", "half")
	p.record(".", "a", "1")
	p.sound()
}

func TestWhatGitWouldTreatSpeciallyIsRefused(t *testing.T) {
	for _, command := range []string{"update-index --assume-unchanged z", "update-index --skip-worktree z", "update-index --split-index", "config core.bare true"} {
		t.Run(command, func(t *testing.T) {
			p := started(t, "a", "0", "longer/name", "0", "z", "0")
			p.git(strings.Fields(command)...)
			want(t, failure(p.Add(t.Context(), ".", everything)), "git_unsupported")
		})
	}
	t.Run("a filter", func(t *testing.T) {
		p := started(t, "d/.gitattributes", "*.key filter=git-crypt diff=git-crypt\npublic.key -filter\n")
		p.record(".", "top.key", "1", "d/public.key", "1")
		p.put("d/e/private.key", "1")
		want(t, failure(p.Add(t.Context(), ".", everything)), "git_unsupported", "private.key")
	})
	t.Run("an empty ref", func(t *testing.T) {
		p := started(t, "a", "0")
		p.put(".git/refs/heads/main", "")
		want(t, failure(p.Commit(t.Context(), ".", "Orphan")), "git_failed", "refs/heads/main")
	})
}

func TestNothingLeadsOutOfTheWorkspace(t *testing.T) {
	for name, plant := range map[string]func(outside string) []string{
		"a .git file":    func(outside string) []string { return []string{".git", "gitdir: " + outside} },
		"a .git link":    func(outside string) []string { return []string{".git", "-> " + outside} },
		"commondir":      func(outside string) []string { return []string{".git/commondir", outside} },
		"alternates":     func(outside string) []string { return []string{".git/objects/info/alternates", outside + "/objects"} },
		"core.worktree":  func(outside string) []string { return []string{".git/config", "[core]\nworktree = " + outside} },
		"linked objects": func(outside string) []string { return []string{".git/objects", "-> " + outside + "/objects"} },
		"linked refs":    func(string) []string { return []string{".git/refs", "-> ../../.git/refs"} },
	} {
		t.Run(name, func(t *testing.T) {
			p, ctx := newPhone(t), t.Context()
			home := folder{t, p.Space.Home}
			home.git("init", "--quiet")
			home.commit("secret", "0")
			want(t, failure(p.Status(ctx, "")), "git_no_repository")
			want(t, failure(p.Status(ctx, "..")), "outside_workspace")
			p.git("clone", "--quiet", "--no-hardlinks", home.dir, ".")
			before := home.in(".git").files()
			p.put(append(plant(home.dir+"/.git"), "new", "1")...)
			want(t, failure(p.Log(ctx, "", "", 1)), "git_unsupported")
			want(t, failure(p.Commit(ctx, ".", "Out")), "git_unsupported")
			same(t, home.in(".git").files(), before)
		})
	}
}

func TestClosedPathsAreNeverAddedOrShown(t *testing.T) {
	p, ctx := started(t, "private/old", "secret 0", "open", "0"), t.Context()
	p.git("branch", "before")
	p.commit("private/old", "secret 1")
	p.limits.BlockedPaths, p.limits.BlockedExtensions = []string{"private"}, []string{".kdbx"}
	p.put("private/old", "secret 2", "private/new", "secret", ".ssh/id", "secret", "Vault.KDBX", "secret", "open", "1")
	same(t, p.changes(""), []string{" M open"})
	for _, commit := range []string{"", "HEAD", "before"} {
		if diff, err := p.Diff(ctx, "", git.DiffOptions{Commit: commit}); err != nil || strings.Contains(diff, "secret") {
			t.Errorf("got %v and:\n%s", err, diff)
		}
	}
	want(t, failure(p.Diff(ctx, "", git.DiffOptions{File: "private/old"})), "path_closed")
	p.record(".", "open", "2")
	p.sound(" M private/old", "?? .ssh/id", "?? Vault.KDBX", "?? private/new")
	want(t, p.checkout("before"), "path_closed")
	p.git("add", ".ssh")
	same(t, p.changes(""), nil)
	want(t, failure(p.Commit(ctx, ".", "Keys")), "git_closed_path")
}
