package git_test

import (
	"maps"
	"os"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"joey/internal/fault"
	"joey/internal/git/gittest"
	"joey/internal/proptest"
)

// forked is on main, with a branch "side" that changes, adds and removes.
func forked(t *testing.T) *phone {
	p := started(t, ".gitignore", "*.env\n", "changed", "0", "removed/file", "0", "same", "0", "becomes-file/a", "0", "becomes-folder", "0")
	p.git("checkout", "--quiet", "-b", "side")
	p.put("local.env", "theirs")
	p.git("add", "--force", "local.env")
	p.commit("changed", "1", "removed", "-", "added/file", "1", "becomes-file", "1", "becomes-folder/a", "1")
	p.git("checkout", "--quiet", "main")
	return p
}

func TestCheckoutRefusesToLoseWork(t *testing.T) {
	for _, row := range []struct {
		claim, file string
		staged      bool
	}{
		{"an edit", "changed", false},
		{"an edit that is only in the index", "changed", true},
		{"an edit to a file that goes", "removed/file", false},
		{"an untracked file", "added/file", false},
		{"an ignored file", "local.env", false},
		{"a file where a folder must be", "added", false},
		{"a staged file where a folder must be", "added", true},
		{"a file in a folder that must go", "becomes-file/mine.env", false},
	} {
		t.Run(row.claim, func(t *testing.T) {
			p := forked(t)
			if p.put(row.file, "mine"); row.staged {
				p.git("add", row.file)
				p.put(row.file, "-")
			}
			before := p.state()
			want(t, p.checkout("side"), "git_work_in_the_way", row.file)
			same(t, p.state(), before)
		})
	}
}

func TestCheckoutCarriesOtherWorkAlong(t *testing.T) {
	p := forked(t)
	p.put("same", "staged", "new", "staged")
	p.git("add", ".")
	p.put("same", "edited", "removed/mine", "untracked", "mine.env", "ignored", "becomes-file/empty/x", "-")
	ok(t, p.checkout("side"))
	p.sound("A  new", "MM same", "?? removed/mine")
	same(t, []string{p.files()["mine.env"], p.files()["changed"], p.git("show", ":same")}, []string{"ignored", "1", "staged"})
}

func TestACheckoutThatFailsAtTheEndPutsAllBack(t *testing.T) {
	p := forked(t)
	before := p.state()
	p.put(".git/HEAD.lock", "")
	want(t, p.checkout("side"), "git_locked")
	same(t, p.state(), before)
	p.sound()
}

func TestACheckoutThatWasKilledHalfwayCanBeFinished(t *testing.T) {
	p := forked(t)
	p.put("changed", "-", "added/file", "1", "becomes-file", "1", "becomes-folder/a", "1", ".git/index.lock", "joey\n")
	ok(t, p.checkout("side"))
	p.sound()
}

func TestALinkInTheWayIsNotWrittenThrough(t *testing.T) {
	p := forked(t)
	p.put("added", "-> .git")
	want(t, p.checkout("side"), "git_work_in_the_way", "added")
	p.commit()
	ok(t, p.checkout("side"))
	want(t, p.Space.Exists(".git/file"), "file_missing")
	p.sound()
}

// Whatever the two commits and the uncommitted work, Joey sees what git sees, and a checkout keeps every piece of that work.
func TestStatusAddAndCheckoutAgreeWithGit(t *testing.T) {
	p := newPhone(t)
	names := rapid.SampledFrom([]string{"a", "a/b", "a/b/c", "a.b", "d/e", "d/f", "g"})
	edits := func(r *rapid.T, label string, most int, contents ...string) (pairs []string) {
		for range rapid.IntRange(0, most).Draw(r, label) {
			pairs = append(pairs, names.Draw(r, "name"), rapid.SampledFrom(contents).Draw(r, "content"))
		}
		return pairs
	}
	typeChanges, unstaged := regexp.MustCompile(`(?m)^T|(?:^(.))T`), regexp.MustCompile(`(?m)^.[^ ]`)
	porcelain := func() string {
		return typeChanges.ReplaceAllString(strings.ReplaceAll(p.git("status", "--porcelain", "--no-renames", "-uall"), "TT ", "MM "), "${1}M")
	}
	proptest.Check(t, func(r *rapid.T) {
		ok(t, os.RemoveAll(p.dir))
		ok(t, failure(p.Init(t.Context(), ".", "side")))
		p.commit(edits(r, "side", 4, "1", "2", "#!", "-> d")...)
		ok(t, failure(p.Checkout(t.Context(), ".", "main", true, "")))
		p.commit(edits(r, "main", 3, "2", "3", "-", "-> g")...)
		p.put(edits(r, "staged", 1, "mine 1", "-")...)
		p.git("add", "-A")
		p.put(edits(r, "unstaged", 2, "mine 2", "1", "-")...)
		if got, wanted := strings.Join(p.changes(""), "\n"), porcelain(); got != wanted {
			r.Fatalf("status is\n%s\nand git's\n%s", got, wanted)
		}
		work := func() []any {
			files := p.files()
			maps.DeleteFunc(files, func(_, content string) bool { return !strings.HasPrefix(content, "mine") })
			staged, _ := gittest.Try(p.dir, "grep", "--cached", "mine")
			return []any{files, staged}
		}
		before, mine, changes := p.state(), work(), p.changes("")
		switch err := p.checkout("side"); {
		case fault.Is(err, "git_work_in_the_way") && len(changes) > 0:
			same(t, p.state(), before)
		case err != nil:
			r.Fatal(err)
		default:
			same(t, work(), mine)
			if len(changes) == 0 && porcelain() != "" {
				r.Fatalf("a clean folder became %s", porcelain())
			}
		}
		ok(t, failure(p.Add(t.Context(), ".", everything)))
		if left := porcelain(); left != strings.Join(p.changes(""), "\n") || unstaged.MatchString(left) {
			r.Fatalf("after adding all, git says\n%s", left)
		}
	})
}
