package backup_test

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"joey/internal/backup"
	"joey/internal/fault/faulttest"
	"joey/internal/proptest"
)

const listing, document = "joey-backup.jsonl", "joey-export.json"

func TestBadFileWritesNothing(t *testing.T) {
	t.Parallel()
	good := newPhone(t).with("a", "first", "big", strings.Repeat("0", 2<<20), "z/last", "the last one").backup("")
	stored := repack(t, good, asItIs)
	listed := func(old, next string) []byte { return repack(t, good, replacing(listing, old, next)) }
	for _, row := range []struct {
		claim      string
		file       []byte
		code, says string
	}{
		{"cut short", good[:len(good)/2], "zip_unreadable", "cut short"},
		{"a wrong checksum in its last file", bytes.Replace(stored, []byte("the last one"), []byte("the lost one"), 1), "zip_unreadable", "z/last"},
		{"a wrong checksum in its listing", bytes.Replace(stored, []byte(`"mode":384`), []byte(`"mode":448`), 1), "backup_damaged", listing},
		{"a wrong checksum in its document", bytes.Replace(stored, []byte(`"version":1,`+"\n"), []byte(`"version":1, `), 1), "zip_unreadable", document},
		{"another ZIP", repack(t, nil, nil, "SKILL.md", "x"), "not_a_backup", listing},
		{"an entry that leads out", repack(t, good, asItIs, "../out", "x"), "zip_unsafe_path", "../out"},
		{"a listed path that leads out", listed(`"path":"a"`, `"path":"../out","stored":"a"`), "backup_damaged", "../out"},
		{"an absolute path", listed(`"path":"a"`, `"path":"/out","stored":"a"`), "backup_damaged", "/out"},
		{"an escaped path that leads out", listed(`"path":"a"`, `"path":"%2E%2E/out","stored":"a"`), "backup_damaged", "../out"},
		{"a path through its own link", listed(`"folder":true`, `"link":".."`), "backup_damaged", "z/last"},
		{"a path twice", listed(`"path":"big"`, `"path":"a"`), "backup_damaged", "twice"},
		{"a newer listing", listed(`"joey_backup":1`, `"joey_backup":2`), "backup_newer", "Update"},
		{"no document", repack(t, good, func(name string, _ fs.FileMode, content string) (string, string) {
			return strings.TrimPrefix(name, document), content
		}), "backup_damaged", document},
		{"a newer document", repack(t, good, replacing(document, `"version":1`, `"version":99`)), "import_newer", "newer"},
		{"a letter", []byte("Dear Mum"), "import_foreign", "JSON"},
	} {
		t.Run(row.claim, func(t *testing.T) {
			p := newPhone(t)
			_, err := p.try(row.file, backup.Restoring{})
			faulttest.Want(t, err, row.code, row.says)
			same(t, len(p.state()), 0)
			left, _ := fs.Glob(os.DirFS(p.dir), "[or]*")
			same(t, left, nil)
		})
	}

	p := newPhone(t)
	p.limits.MaxTotalMB = 1
	_, err := p.try(good, backup.Restoring{})
	faulttest.Want(t, err, "restore_over_quota", "would hold 3 MB, and its limit is 1 MB")
	_, err = p.RestoreStream(t.Context(), bytes.NewReader(good), 1<<60, backup.Restoring{})
	faulttest.Want(t, err, "restore_no_room", "free")
	same(t, len(p.state()), 0)
}

func TestWhatIsHereIsNeverReplaced(t *testing.T) {
	t.Parallel()
	file := newPhone(t).with("same", "1", "note", "theirs", "new", "3", "box/in", "4", "out/in", "5", "link", "->a", "private/x", "6").backup("")
	beyond := t.TempDir()
	p := newPhone(t).with("same", "1", "note", "mine!!", "box", "a file", "out", "->"+beyond, "link", "->b")
	p.limits.BlockedPaths = []string{"private"}
	files := p.restoreTwice(file)
	same(t, noted(files.Aside), []string{"box " + aside + "box", "link " + aside + "link", "note " + aside + "note", "out " + aside + "out"})
	same(t, []int{files.Added, files.Unchanged, files.Closed}, []int{5, 1, 1})
	same(t, p.files(), map[string]string{
		"same": "1", "note": "mine!!", "box": "a file", "out": "->" + beyond, "link": "->b", "new": "3",
		aside + "note": "theirs", aside + "box/in": "4", aside + "out/in": "5", aside + "link": "->a",
	})
	written, _ := os.ReadDir(beyond)
	same(t, len(written), 0)

	p.with(aside+"note", "edited")
	same(t, noted(p.restore(file).LeftOut), []string{"note in_the_way"})
	same(t, p.files()[aside+"note"], "edited")
}

func TestRepositoriesAreNotMixed(t *testing.T) {
	t.Parallel()
	file := newPhone(t).with("app/.git/HEAD", "main", "app/.git/objects/1", "one", "app/.git/objects/2", "two", "app/code", "x").backup("")
	for claim, row := range map[string]struct {
		here      []string
		added     int
		goesAside bool
	}{
		"one that differs":          {[]string{"app/.git/HEAD", "other"}, 4, true},
		"one with other objects":    {[]string{"app/.git/HEAD", "main", "app/.git/objects/3", "three"}, 4, true},
		"one that a kill cut short": {[]string{"app/.git/HEAD", "main", "app/.git/objects/1", "one"}, 2, false},
		"one that has only grown":   {[]string{"app/.git/HEAD", "main", "app/.git/objects/1", "one", "app/.git/objects/2", "two", "app/.git/objects/3", "3"}, 1, false},
	} {
		t.Run(claim, func(t *testing.T) {
			p := newPhone(t).with(row.here...)
			files := p.restoreTwice(file)
			same(t, files.Added, row.added)
			if now := p.files(); row.goesAside {
				same(t, noted(files.Aside), []string{"app/.git " + aside + "app/.git"})
				same(t, []string{now["app/.git/objects/2"], now[aside+"app/.git/objects/2"]}, []string{"", "two"})
			} else {
				same(t, now["app/.git/objects/2"], "two")
			}
		})
	}
}

func TestWhatCanRunArrivesSwitchedOff(t *testing.T) {
	t.Parallel()
	const plainConfig = "[core]\n\tbare = false\n[remote \"origin\"]\n\turl = https://example.org/a.git\n"
	old := newPhone(t).with(
		".envrc", "1", ".envrc.off", "2", ".husky/pre-commit", "3", "site.git/hooks/update", "4", "sub/.git", "gitdir: ../x",
		"a/.git/config", plainConfig, "a/.git/hooks/pre-push", "5", "a/.git/hooks/x.sample", "6", "a/.git/refs/heads/config", "7",
		"b/.git/config", plainConfig+"[core]\n\tfsmonitor = run\n[core] pager = run\n\tbare = true\n", "b/.git/commondir", "8", "b/.git/hooks", "->../h",
	)
	file, p := old.backup(""), newPhone(t)
	same(t, noted(p.restoreTwice(file).SwitchedOff), []string{
		".envrc .envrc.off", ".husky .husky.off", "a/.git/hooks/pre-push a/.git/hooks/pre-push.off", "b/.git/commondir b/.git/commondir.off",
		"b/.git/config b/.git/config.off", "b/.git/hooks b/.git/hooks.off", "site.git/hooks/update site.git/hooks/update.off", "sub/.git sub/.git.off",
	})
	now := p.files()
	same(t, []string{now["a/.git/config"], now["b/.git/config"], now[".husky.off/pre-commit"], now[".envrc"], now[aside+".envrc.off"]},
		[]string{plainConfig, plainConfig + "[core]\n", "3", "", "2"})

	must(t, os.Rename(p.at("b/.git/config.off"), p.at("b/.git/config")))
	must(t, os.Rename(p.at(".husky.off"), p.at(".husky")))
	same(t, p.restore(file).Added, 0)
	same(t, old.restore(file), backup.RestoredFiles{Unchanged: 12})
}

func TestGitFindsItsHistoryAndRunsNothing(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("there is no git")
	}
	old, next := newPhone(t).with("note", "1"), newPhone(t)
	shell := func(p *phone, script string) string {
		command := exec.Command("sh", "-ec", script)
		command.Dir, command.Env = p.space.Dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + p.dir, "GIT_CONFIG_NOSYSTEM=1"}
		output, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		return string(output)
	}
	const use = "git status >/dev/null; git commit -q --allow-empty -m second; git fsck 2>/dev/null; git log --format=%s; ls"
	shell(old, `git init -q; git config user.name Owner; git config user.email owner@example.org; git add .; git commit -qm first
		git config core.fsmonitor 'touch monitored; false'; printf '#!/bin/sh\ntouch hooked' >.git/hooks/pre-commit; chmod +x .git/hooks/pre-commit`)
	next.restore(old.backup(""))
	same(t, shell(next, use), "second\nfirst\nnote\n")
	same(t, shell(old, use), "second\nfirst\nhooked\nmonitored\nnote\n")
}

func TestAnyRestoreKeepsWhatIsHereAndSettles(t *testing.T) {
	t.Parallel()
	old, next := newPhone(t), newPhone(t)
	name := rapid.SampledFrom([]string{"a", "A", ".git", "hooks", "config", "config.off", ".envrc", ".envrc.off", "restored"})
	proptest.Check(t, func(r *rapid.T) {
		for _, p := range []*phone{old, next} {
			must(t, os.RemoveAll(p.space.Dir))
			must(t, os.Mkdir(p.space.Dir, 0o700))
			for _, parts := range rapid.SliceOfN(rapid.SliceOfN(name, 1, 3), 0, 6).Draw(r, "paths") {
				path, content := strings.Join(parts, "/"), rapid.SampledFrom([]string{"1", "2", "[core]\n", "->"}).Draw(r, "content")
				// What is in its way keeps a path from being made, which gives another tree.
				if content == "->" {
					_ = p.space.Link(path, "a")
				} else {
					_, _ = p.space.Write(t.Context(), path, strings.NewReader(content), "")
				}
			}
		}
		file, before := old.backup(""), next.state()
		next.restore(file)
		after := next.state()
		for path, was := range before {
			if after[path] != was {
				r.Fatalf("%s was %s, and is %s", path, was, after[path])
			}
		}
		if next.restore(file); !maps.Equal(next.state(), after) {
			r.Fatalf("the second restore made %v of %v", next.state(), after)
		}
	})
}
