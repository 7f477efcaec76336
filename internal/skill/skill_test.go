package skill_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"joey/internal/fault/faulttest"
	"joey/internal/proptest"
	"joey/internal/skill"
)

var ok, want = faulttest.OK, faulttest.Want

type shelf struct {
	*skill.Library
	t   *testing.T
	dir string
}

func newShelf(t *testing.T) *shelf {
	dir := filepath.Join(t.TempDir(), "skills")
	return &shelf{skill.New(dir, nil), t, dir}
}

func md(name, description string) string {
	return fmt.Sprintf("---\nname: %s\ndescription: %s\n---\nDo it well.\n", name, description)
}

// copy puts files there by hand, as names and contents in turn. A content of "-> x" links.
func (s *shelf) copy(pairs ...string) {
	s.t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		path := filepath.Join(s.dir, pair[0])
		ok(s.t, os.MkdirAll(filepath.Dir(path), 0o700))
		if target, isLink := strings.CutPrefix(pair[1], "-> "); isLink {
			ok(s.t, os.Symlink(target, path))
		} else {
			ok(s.t, os.WriteFile(path, []byte(pair[1]), 0o600))
		}
	}
}

func (s *shelf) Index(room int) string {
	index, _ := s.Offer(room, "")
	return index
}

func (s *shelf) show(name string) skill.Bundle {
	s.t.Helper()
	b, err := s.Show(name)
	ok(s.t, err)
	return b
}

// holds checks every file on disk, hidden ones too.
func (s *shelf) holds(paths ...string) {
	s.t.Helper()
	var got []string
	_ = fs.WalkDir(os.DirFS(s.dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			got = append(got, path)
		}
		return err
	})
	same(s.t, got, paths)
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestInstructionsAsPeopleSaveThem(t *testing.T) {
	const description = "Café bills: split them, and post to #home."
	clean := md("split-bill", `"`+description+`"`)
	utf16 := func(order unicode.Endianness) string {
		text, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, "\n", "\r\n"))
		return text
	}
	for claim, row := range map[string][2]string{
		"clean":                  {"split-bill/SKILL.md", clean},
		"a byte-order mark":      {"split-bill/SKILL.md", "\uFEFF" + clean},
		"CRLF":                   {"split-bill/SKILL.md", strings.ReplaceAll(clean, "\n", "\r\n")},
		"CR":                     {"split-bill/SKILL.md", strings.ReplaceAll(clean, "\n", "\r")},
		"UTF-16":                 {"split-bill/SKILL.md", utf16(unicode.LittleEndian)},
		"big-endian UTF-16":      {"split-bill/SKILL.md", utf16(unicode.BigEndian)},
		"Windows-1252":           {"split-bill/SKILL.md", strings.ReplaceAll(clean, "é", "\xe9")},
		"small letters":          {"split-bill/skill.md", clean},
		"another folder":         {"bills-main/SKILL.md", clean},
		"a name as a title":      {"x/SKILL.md", md("Split Bill", `"`+description+`"`)},
		"no name":                {"Split_Bill/SKILL.md", strings.Replace(clean, "name: split-bill\n", "", 1)},
		"blank lines and spaces": {"split-bill/SKILL.md", "\n\n" + strings.ReplaceAll(clean, "\n", " \n")},
		"an unquoted colon":      {"split-bill/SKILL.md", md("split-bill # a comment", description)},
		"wrapped, with a colon":  {"split-bill/SKILL.md", md("split-bill", "Café bills: split them,\n\tand post to #home.")},
		"folded":                 {"split-bill/SKILL.md", md("split-bill", ">-\n  Café bills: split them,\n  and post to #home.")},
		"literal":                {"split-bill/SKILL.md", md("split-bill", "|\n  Café bills: split them,\n\n  and post to #home.")},
		"a fault in another key": {"split-bill/SKILL.md", md("split-bill", `"`+description+"\"\nargument-hint: [a] [b]\nmetadata:\n  name: other")},
		"capital keys":           {"split-bill/SKILL.md", strings.NewReplacer("name", "Name", "description", "Description").Replace(clean)},
		"hidden characters":      {"split-bill/SKILL.md", strings.Replace(clean, "bills: ", "bi\u202Ells\U000E0041:\u00A0", 1)},
	} {
		s := newShelf(t)
		if s.copy(row[0], row[1]); s.Index(1000) != "- split-bill: "+description {
			t.Errorf("%s: the index is %q", claim, s.Index(1000))
		} else if text, _, err := s.Source("split-bill", ""); err != nil || !strings.Contains(text, "\nDo it well.") || strings.Contains(text, "\r") {
			t.Errorf("%s: the text is %q, %v", claim, text, err)
		}
	}
}

func TestADescriptionThatYAMLWouldCutIsWhole(t *testing.T) {
	for _, description := range []string{"Post to #home daily", "[Draft] Post it", `"Post" it`, "[post]", "42", "@home: post"} {
		s := newShelf(t)
		s.copy("a/SKILL.md", md("a", description))
		same(t, s.show("a").Description, description)
	}
}

func TestABrokenFolderIsListedWithItsReason(t *testing.T) {
	s, elsewhere := newShelf(t), newShelf(t)
	elsewhere.copy("linked/SKILL.md", md("linked", "Elsewhere"))
	s.copy("fine/SKILL.md", md("fine", "Works"), "twin/SKILL.md", md("fine", "Again"),
		"bare/SKILL.md", "# Hello", "open/SKILL.md", "---\nname: open\n", "mute/SKILL.md", md("mute", ""), "deep/in/SKILL.md", md("in", "Deep"),
		"wide/SKILL.md", "-\x00-\x00-\x00", "huge/SKILL.md", md("huge", "Big")+strings.Repeat("x", 1<<20), "loose.zip", "PK",
		"linked", "-> "+elsewhere.dir+"/linked", "through/SKILL.md", "-> "+elsewhere.dir+"/linked/SKILL.md")
	reasons := map[string]string{
		"twin": `name "fine"`, "bare": "does not start", "open": "no line of ---", "mute": "no description", "deep": "No SKILL.md",
		"wide": "UTF-16", "huge": "over 1 MB", "loose.zip": "a file or a link", "linked": "a file or a link", "through": "No SKILL.md",
	}
	for name, reason := range reasons {
		if problem := s.show(name).Problem; !strings.Contains(problem, reason) {
			t.Errorf("%s has the problem %q, want %q", name, problem, reason)
		}
		_, err := s.Open(name)
		want(t, err, "skill_off")
	}
	same(t, s.Index(1000), "- fine: Works")
	for name := range reasons {
		ok(t, s.Delete(name))
	}
	s.holds("fine/SKILL.md")
	elsewhere.holds("linked/SKILL.md")
}

func TestAChangeByHandShowsAtOnce(t *testing.T) {
	s := newShelf(t)
	same(t, s.Index(1000), "")
	if _, err := os.Stat(s.dir); err == nil {
		t.Error("a look made the folder")
	}
	s.copy("a/SKILL.md", md("a", "First"))
	same(t, s.Index(1000), "- a: First")
	s.copy("a/SKILL.md", md("a", "The second"))
	same(t, s.Index(1000), "- a: The second")
	ok(t, s.Switch("a", false, ""))
	same(t, s.Index(1000), "")
	ok(t, s.Switch("a", true, ""))
	same(t, s.Index(1000), "- a: The second")
}

func TestADamagedStateSwitchesASkillOff(t *testing.T) {
	s := newShelf(t)
	s.copy("a/SKILL.md", md("a", "First"), "a/.joey.json", `{"outside":"a web pa`)
	s.copy("b/SKILL.md", md("b", "Linked"), "b/.joey.json", "-> ../../state", "../state", "{}", "c/SKILL.md", md("c", "Piped"))
	ok(t, syscall.Mkfifo(filepath.Join(s.dir, "c/.joey.json"), 0o600))
	want(t, s.Switch("a", true, ""), "skill_unseen")
	same(t, s.Index(1000), "")
}

func TestNoLinkOrPathLeadsOutOfASkill(t *testing.T) {
	s := newShelf(t)
	s.copy("../key", "secret", "b/SKILL.md", md("b", "B"), "a/SKILL.md", md("a", "A"), "a/key", "-> ../../key", "a/up", "-> ../..", "a/Forms.md", "forms")
	ok(t, s.Switch("a", true, ""))
	for _, path := range []string{"key", "up/key", "../../key", "../b/SKILL.md", filepath.Join(s.dir, "../key"), ".joey.json"} {
		_, _, err := s.Source("a", path)
		want(t, err, "skill_file_missing")
		_, err = s.Peek("a", path)
		want(t, err, "skill_file_missing")
	}
	for _, name := range []string{"", ".", "..", ".aside", "../skills"} {
		want(t, s.Delete(name), "skill_missing")
	}
	same(t, s.show("a").LeftOut, []string{"key", "up"})
	text, _, err := s.Source("A", "./FORMS.md")
	ok(t, err)
	same(t, text, "forms")
}

func TestEditing(t *testing.T) {
	s := newShelf(t)
	s.copy("taken/SKILL.md", md("taken", "Taken"), "taken/logo.png", "\x89PNG\x00")
	draft, err := s.Draft("Tip_Calc", "Tips", "print(1)")
	ok(t, err)
	_, err = s.Save(draft, "")
	ok(t, err)
	hash := s.show("tip-calc").Hash
	edit := func(name, path, text, hash string) error {
		_, err := s.Edit(name, path, text, hash)
		return err
	}
	want(t, edit("tip-calc", "SKILL.md", "no front matter", hash), "skill_front_matter")
	want(t, edit("tip-calc", "SKILL.md", md("taken", "Tips"), hash), "skill_name_taken")
	want(t, edit("tip-calc", "script.py", strings.Repeat("x", 16<<20), hash), "skill_too_large")
	want(t, edit("taken", "logo.png", "x", s.show("taken").Hash), "file_not_text")
	ok(t, edit("tip-calc", "SKILL.md", md("tips", "Renamed"), hash))
	want(t, edit("tips", "script.py", "stale", hash), "skill_changed")
	same(t, s.Index(1000), "- taken: Taken\n- tips: Renamed")

	_, err = s.Draft("tips", "Over the owner's edit", "print(2)")
	want(t, err, "skill_name_taken")
	_, err = s.Create("tips", "Again", "")
	want(t, err, "skill_name_taken")
	_, err = s.Create("../x", "Out", "")
	want(t, err, "skill_bad_name")
	_, err = s.Create("tip-calc", "The old name is free", "")
	ok(t, err)
}

func TestWhatIsWrittenReadsBackAsOneLine(t *testing.T) {
	s := newShelf(t)
	proptest.Check(t, func(r *rapid.T) {
		words := rapid.SliceOfN(rapid.StringMatching(`---|null|name:|[a-c#:"'>|&*!%@\[{\\,é账😀-]{1,5}`), 1, 30).Draw(r, "words")
		gap := rapid.SampledFrom([]string{" ", "\n", "\r\n\t", "\u2028"}).Draw(r, "gap")
		draft, err := s.Draft("null", strings.Join(words, gap), "pass")
		ok(t, err)
		preview, err := s.PreviewFile(t.Context(), "SKILL.md", draft.Files[0].Data)
		if err != nil || preview.Items[0].Name != "null" || preview.Items[0].Description != strings.Join(words, " ") {
			r.Fatalf("%s reads back as %+v, %v", draft.Files[0].Data, preview, err)
		}
	})
}

func TestAKillInAReplacementLeavesTheOldSkillOrTheNew(t *testing.T) {
	s := newShelf(t)
	s.copy(".replaced/a/SKILL.md", md("a", "Old"), ".aside/1/SKILL.md", md("a", "Never came"),
		".replaced/b/SKILL.md", md("b", "Old"), "b/SKILL.md", md("b", "New"))
	same(t, s.Index(1000), "- a: Old\n- b: New")
	s.holds("a/SKILL.md", "b/SKILL.md")
}
