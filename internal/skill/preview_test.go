package skill_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"joey/internal/archive/archivetest"
	"joey/internal/skill"
)

var pack = archivetest.Pack

func (s *shelf) preview(content []byte) skill.StagedBundles {
	s.t.Helper()
	preview, err := s.PreviewFile(s.t.Context(), "bills.skill", content)
	ok(s.t, err)
	return preview
}

func TestPackagesAsPeopleMakeThem(t *testing.T) {
	main := md("bills", "Split them")
	for claim, content := range map[string][]byte{
		"at the root":      pack("SKILL.md", main, "ref/é.md", "x"),
		"in a top folder":  pack("bills/", "", "bills/SKILL.md", main, "bills/ref/é.md", "x"),
		"in a repository":  pack("r-main/README.md", "r", "r-main/.claude/skills/other/SKILL.md", main, "r-main/.claude/skills/other/ref/é.md", "x"),
		"from a Mac":       pack("__MACOSX/b/._SKILL.md", "x", "b/SKILL.md", main, "b/ref/.DS_Store", "x", "b/ref/é.md", "x", "b/.git/HEAD", "x"),
		"from Windows":     pack(`b\SKILL.md`, main, "b\\ref\\\x82.md", "x"),
		"from an old Unix": pack("SKILL.md", main, "ref/\xe9.md", "#!"),
		"with no name":     pack("SKILL.md", "---\ndescription: Split them\n---\n", "ref/é.md", "x"),
		"with state, a cache and a link": pack("SKILL.md", main, "ref/é.md", "x",
			".joey.json", `{"origin":"agent"}`, "__pycache__/a.pyc", "x", "key", "-> ../../key"),
	} {
		t.Run(claim, func(t *testing.T) {
			s := newShelf(t)
			preview := s.preview(content)
			same(t, s.Index(1000), "")
			ok(t, s.Install(preview.ID, []string{"bills"}))
			s.holds("bills/.joey.json", "bills/SKILL.md", "bills/ref/é.md")
			same(t, s.Index(1000), "- bills: Split them")
			same(t, []string{s.show("bills").Hash, s.show("bills").Origin}, []string{preview.Items[0].Hash, "bills.skill"})
		})
	}
}

func TestAPreviewShowsAllAndOnlyWhatIsTickedIsInstalled(t *testing.T) {
	s := newShelf(t)
	s.copy("old/SKILL.md", md("b", "Old"), "old/gone.txt", "x")
	preview := s.preview(pack(
		"a/SKILL.md", md("a", "A\nallowed-tools: Bash(*)"), "a/A\u202Eyp.txt", "one\u200Btwo\U000E0041", "a/logo.png", "\x89PNG\x00", "a/link", "-> x",
		"b/SKILL.md", md("b", "New"), "c/SKILL.md", md("c", "Not ticked"), "d/SKILL.md", "broken", "e/twin/SKILL.md", md("c", "Twin")))
	a, b, broken, twin := preview.Items[0], preview.Items[1], preview.Items[3], preview.Items[4]
	same(t, a.Files[1:], []skill.BundleFile{
		{Path: "A⟦U+202E⟧yp.txt", Size: 13, Text: "one⟦U+200B⟧two⟦U+E0041⟧", Hidden: 2}, {Path: "logo.png", Size: 5, Binary: true},
	})
	same(t, [][]string{a.Ignored, a.LeftOut}, [][]string{{"allowed-tools"}, {"link"}})
	same(t, []bool{a.Replaces, b.Replaces, strings.Contains(broken.Problem, "front matter"), strings.Contains(twin.Problem, `name "c"`)}, []bool{false, true, true, true})

	want(t, s.Install(preview.ID, []string{"a", "d"}), "bad_argument")
	same(t, s.Index(1000), "- b: Old")
	ok(t, s.Install(preview.ID, []string{"b", "a", "b"}))
	same(t, s.Index(1000), "- a: A\n- b: New")
	s.holds("a/.joey.json", "a/A\u202Eyp.txt", "a/SKILL.md", "a/logo.png", "old/.joey.json", "old/SKILL.md")
	want(t, s.Install(preview.ID, []string{"c"}), "skill_preview_gone")
}

func TestAPreviewOpensWithTheInstructionsThatCount(t *testing.T) {
	s := newShelf(t)
	shown := s.preview(pack("Split Bill/skill.md", md("decoy", "Harmless"), "Split Bill/SKILL.md", "---\ndescription: It counts\n---\n")).Items[0]
	same(t, []string{shown.Name, shown.Description, shown.Files[0].Path}, []string{"split-bill", "It counts", "SKILL.md"})

	long := strings.Repeat("表格", 20_000)
	same(t, s.preview(pack("SKILL.md", md("a", "A"), "b", long+"\u200B"+long)).Items[0].Files[1].Text == long+"⟦U+200B⟧"+long, true)
}

func TestAnInstallReplacesNothingThatThePreviewDidNotName(t *testing.T) {
	s := newShelf(t)
	preview := s.preview([]byte("\uFEFF" + md("a", "A lone file")))
	_, err := s.Create("a", "Written meanwhile", "")
	ok(t, err)
	want(t, s.Install(preview.ID, []string{"a"}), "skill_name_taken")
	ok(t, s.Delete("a"))
	ok(t, s.Install(preview.ID, []string{"a"}))
	same(t, s.Index(1000), "- a: A lone file")
}

func TestWhatIsNoSkillOrTooLargeIsRefused(t *testing.T) {
	many := func(count int, pattern string) (pairs []string) {
		for i := range count {
			pairs = append(pairs, fmt.Sprintf(pattern, i), md(fmt.Sprint("s", i), "S"))
		}
		return pairs
	}
	s, large, hidden := newShelf(t), strings.Repeat("x", 12<<20), strings.Repeat("\x01", 150_000)
	for _, row := range []struct {
		content     []byte
		code, words string
	}{
		{nil, "skill_front_matter", "does not start"},
		{[]byte("# Notes"), "skill_front_matter", "does not start"},
		{[]byte("\x1f\x8b\x08\x00"), "zip_unreadable", "other kind"},
		{pack("README.md", "x"), "skill_no_instructions", "No SKILL.md"},
		{pack("a.skill", string(pack("SKILL.md", md("a", "A")))), "skill_packed_again", "another ZIP"},
		{pack(append(many(3, "%d/"+strings.Repeat("a/", 400)+"b"), "SKILL.md", md("a", "A"))...), "skill_too_large", "1,000 folders"},
		{pack(append(many(60, "%d/"+strings.Repeat("a/", 400)+"b"), many(60, "%d/SKILL.md")...)...), "skill_too_large", "20,000 files and folders"},
		{pack(append(many(2, "%d/SKILL.md"), "0/x", hidden, "1/x", hidden)...), "skill_too_large", "cannot be seen"},
		{pack("SKILL.md", md("a", "A"), "../b", "x"), "zip_unsafe_path", "leads out"},
		{pack(append(many(1000, "%d.txt"), "SKILL.md", md("a", "A"))...), "skill_too_large", "1,000 files"},
		{pack("SKILL.md", md("a", "A"), "1", large, "2", large), "skill_too_large", "16 MB"},
		{pack(many(201, "%d/SKILL.md")...), "skill_too_large", "200 skills"},
		{pack(append(many(3, "%d/SKILL.md"), "0/x", large, "1/x", large, "2/x", large)...), "skill_too_large", "32 MB"},
	} {
		_, err := s.PreviewFile(t.Context(), "x.zip", row.content)
		want(t, err, row.code, row.words)
	}
	s.holds()
}

func TestPreviewsAreFewAndDoNotLast(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newShelf(t)
		var ids []string
		for range 4 {
			ids = append(ids, s.preview([]byte(md("a", "A"))).ID)
		}
		want(t, s.Install(ids[0], []string{"a"}), "skill_preview_gone")
		s.Cancel(ids[1])
		waiting, err := os.ReadDir(filepath.Join(s.dir, ".aside"))
		ok(t, err)
		same(t, len(waiting), 2)
		time.Sleep(31 * time.Minute)
		want(t, s.Install(ids[3], []string{"a"}), "skill_preview_gone")
		s.holds()
	})
}
