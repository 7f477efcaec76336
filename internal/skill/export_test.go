package skill_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"joey/internal/skill"
)

func (s *shelf) exported() (all []skill.Folder) {
	ok(s.t, s.Each(s.t.Context(), func(f skill.Folder) error {
		all = append(all, f)
		return nil
	}))
	return all
}

func TestAnImportedSkillArrivesWholeAndOff(t *testing.T) {
	from, to := newShelf(t), newShelf(t)
	from.copy("a-main/SKILL.md", md("a", "A"), "a-main/x/y.bin", "\x00\xff", "a-main/.joey.json", `{"origin":"agent","outside":"a web page"}`,
		"broken/SKILL.md", "no front matter", "none/README.md", "no skill", "here/SKILL.md", md("here", "Theirs"))
	ok(t, os.Chmod(filepath.Join(from.dir, "a-main/x/y.bin"), 0o700))
	to.copy("here/SKILL.md", md("here", "Ours"))
	for _, f := range from.exported() {
		f.Files = append(f.Files, skill.File{Path: ".joey.json", Data: []byte("{}")})
		commit, discard, err := to.Stage(t.Context(), f)
		ok(t, err)
		if same(t, commit == nil, f.Name == "here"); commit != nil {
			ok(t, commit())
		}
		discard()
	}
	same(t, to.exported()[:2], from.exported()[:2])
	same(t, to.Index(1000), "- here: Ours")
	want(t, to.Switch("a", true, ""), "skill_unseen")
	want(t, to.Switch("a", true, "another"), "skill_changed")
	ok(t, to.Switch("a", true, to.show("a").Hash))
	same(t, to.Index(1000), "- a: A\n- here: Ours")
}

func TestAnImportWritesNothingOutOfPlace(t *testing.T) {
	s, main := newShelf(t), skill.File{Path: "SKILL.md", Data: []byte(md("a", "A"))}
	for _, f := range []skill.Folder{
		{Name: "../a", Files: []skill.File{main}},
		{Name: ".aside", Files: []skill.File{main}},
		{Files: []skill.File{main}},
		{Name: "a", Files: []skill.File{main, {Path: "../b"}}},
		{Name: "a", Files: []skill.File{main, {Path: "/b"}}},
		{Name: "a", Files: []skill.File{main, main}},
		{Name: "a", Files: []skill.File{main, {Path: "SKILL.md/b"}}},
	} {
		_, _, err := s.Stage(t.Context(), f)
		want(t, err, "skill_bad_name")
	}
	_, discard, err := s.Stage(t.Context(), skill.Folder{Name: "a", Files: []skill.File{main}})
	ok(t, err)
	discard()
	s.holds()
}

func TestAnOddFolderIsReadAndExportedAsFarAsAnImportTakesIt(t *testing.T) {
	from, to := newShelf(t), newShelf(t)
	for _, name := range []string{"full", "huge", "long", "many", "named"} {
		from.copy(name+"/SKILL.md", md(name, "Odd"), name+"/run.py", "pass")
	}
	for i := range 998 {
		from.copy(fmt.Sprint("full/", i), "", fmt.Sprint("many/.venv/", i), "")
	}
	from.copy("many/.venv/more", "", "huge/model.bin", strings.Repeat("x", 16<<20), "long/"+strings.Repeat("deep/", 210)+"file", "",
		"named/caf\xe8", "1", "named/caf\xe9", "2", "caf\xe9/SKILL.md", "broken")
	_, err := from.Peek("many", "run.py")
	ok(t, err)
	_, err = from.Open("many")
	want(t, err, "skill_too_large")
	same(t, from.show("café").ProblemCode, "skill_front_matter")

	var got []string
	for _, f := range from.exported() {
		var paths []string
		for _, file := range f.Files[max(0, len(f.Files)-4):] {
			paths = append(paths, file.Path)
		}
		got = append(got, fmt.Sprint(f.Name, " ", len(f.Files), paths))
		if len(f.Files) > 10 { // A thousand syncs would take long.
			continue
		}
		commit, _, err := to.Stage(t.Context(), f)
		ok(t, err)
		ok(t, commit())
	}
	same(t, got, []string{
		"café 1 [SKILL.md]", "full 1000 [996 997 SKILL.md run.py]", "huge 3 [LEFT-OUT.txt SKILL.md run.py]", "long 3 [LEFT-OUT.txt SKILL.md run.py]",
		"many 1000 [.venv/996 LEFT-OUT.txt SKILL.md run.py]", "named 4 [SKILL.md cafè café run.py]",
	})
	same(t, to.exported(), slices.DeleteFunc(from.exported(), func(f skill.Folder) bool { return len(f.Files) > 10 }))
}
