package workspace_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"joey/internal/fault/faulttest"
	"joey/internal/workspace"
)

// savings are the ways in which people save a text.
func savings() map[string]func(text string) string {
	all := map[string]func(string) string{}
	for name, encoding := range map[string]encoding.Encoding{
		"UTF-8": unicode.UTF8, "UTF-8 with a BOM": unicode.UTF8BOM, "Windows-1252": charmap.Windows1252,
		"UTF-16LE": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "UTF-16BE": unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		for _, end := range []string{"\n", "\r\n"} {
			all[fmt.Sprintf("%s %q", name, end)] = func(text string) string {
				saved, _ := encoding.NewEncoder().String(strings.ReplaceAll(text, "\n", end))
				return saved
			}
		}
	}
	return all
}

func wantBytes(t *testing.T, space *workspace.Workspace, path, want, note string) {
	t.Helper()
	if got, _ := os.ReadFile(space.Dir + "/" + path); string(got) != want {
		t.Errorf("%s: got %q, want %q", note, got, want)
	}
}

func TestAnEditKeepsEncodingLineEndsAndMode(t *testing.T) {
	const before, after = "thé\ncafé 3 €\nmilk\nend", "thé\ncrème 4 €\nsugar\nmilk\nend"
	space := newSpace(t)
	edit := workspace.Replacement{Old: "café 3 €\nmilk", New: "crème 4 €\nsugar\nmilk"}
	for name, save := range savings() {
		put(t, space, "file", save(before))
		faulttest.OK(t, os.Chmod(space.Dir+"/file", 0o751))
		if diff, err := space.PreviewEdit("file", edit); !strings.Contains(diff, " thé\n-café 3 €\n+crème 4 €\n+sugar\n milk\n") {
			t.Errorf("%s: the diff is %q, with %v", name, diff, err)
		}
		_, err := space.Edit(t.Context(), "file", edit, "")
		faulttest.OK(t, err)
		wantBytes(t, space, "file", save(after), name)

		draft, err := space.Draft("file")
		if err != nil || draft.Content != after || !draft.Editable {
			t.Fatalf("%s: the editor has %+v and %v", name, draft, err)
		}
		_, err = space.Save(t.Context(), "file", before, draft.Version)
		faulttest.OK(t, err)
		wantBytes(t, space, "file", save(before), name)
		if info, _ := space.Stat("file"); info.Mode != 0o751 {
			t.Errorf("%s: the mode is %v", name, info.Mode)
		}
	}
}

func TestEditsThatFitAndEditsThatDoNot(t *testing.T) {
	space := newSpace(t)
	for _, row := range []struct {
		claim, saved string
		edit         workspace.Replacement
		want, code   string
	}{
		{"mixed ends stay", "a\r\nb\nc\r\nd\re", workspace.Replacement{Old: "c\n", New: "x\ny\n"}, "a\r\nb\nx\r\ny\r\nd\re", ""},
		{"old may have the file's ends", "a\r\nb\r\n", workspace.Replacement{Old: "a\r\nb", New: "b"}, "b\r\n", ""},
		{"all takes each", "a a\r\na", workspace.Replacement{Old: "a", New: "$1aa", All: true}, "$1aa $1aa\r\n$1aa", ""},
		{"stray bytes stay", "你\xff a", workspace.Replacement{Old: "a", New: "b"}, "你\xff b", ""},
		{"twice is ambiguous", "a a", workspace.Replacement{Old: "a"}, "", "edit_ambiguous"},
		{"so is an overlap", "aaa", workspace.Replacement{Old: "aa"}, "", "edit_ambiguous"},
		{"spaces count", "a\tb", workspace.Replacement{Old: "a b"}, "", "edit_no_match"},
		{"1252 has no Chinese", "caf\xe9", workspace.Replacement{Old: "caf", New: "茶"}, "", "file_encoding"},
		{"an unknown encoding takes only ASCII", "\xc4\xa3\xba a", workspace.Replacement{Old: "a", New: "茶"}, "", "file_encoding"},
		{"broken UTF-16 is left", "\xff\xfea\x00\x00\xd8", workspace.Replacement{Old: "a", New: "b"}, "", "file_encoding"},
		{"a binary is named", "a\x00", workspace.Replacement{Old: "a"}, "", "file_not_text"},
		{"line ends are not converted", "a\r\n", workspace.Replacement{Old: "\r\n", New: "\n", All: true}, "", "bad_argument"},
		{"growth is refused unbuilt", strings.Repeat("a", 1<<20), workspace.Replacement{Old: "a", New: strings.Repeat("b", 1<<20), All: true}, "", "edit_too_large"},
		{"there is a limit", strings.Repeat("a", workspace.EditLimit+1), workspace.Replacement{Old: "a"}, "", "edit_too_large"},
	} {
		put(t, space, "file", row.saved)
		if _, err := space.Edit(t.Context(), "file", row.edit, ""); row.code != "" {
			faulttest.Want(t, err, row.code)
			row.want = row.saved
		}
		wantBytes(t, space, "file", row.want, row.claim)
	}
}

func TestSavingNoticesAnotherChange(t *testing.T) {
	space := newSpace(t)
	first, err := space.Save(t.Context(), "file", "one", "")
	faulttest.OK(t, err)
	second, err := space.Save(t.Context(), "file", "two", first)
	faulttest.OK(t, err)
	for _, stale := range []string{"", first} {
		_, err = space.Save(t.Context(), "file", "three", stale)
		faulttest.Want(t, err, "file_changed")
	}
	apart()
	put(t, space, "file", "2\r\n\n")
	_, err = space.Save(t.Context(), "file", "three", second)
	faulttest.Want(t, err, "file_changed")
	wantBytes(t, space, "file", "2\r\n\n", "after conflicts")

	for _, mark := range []string{"", "\ufeff"} {
		put(t, space, "large", mark+strings.Repeat("你", workspace.DraftLimit))
		if draft, err := space.Draft("large"); err != nil || draft.Editable || draft.Note != "" || len(draft.Content) > workspace.DraftLimit {
			t.Errorf("a part of a file is editable, or damaged: %v", err)
		}
	}
}

func TestDiffSaysWhatLinesCannot(t *testing.T) {
	for want, pair := range map[string][2][]byte{
		"--- /dev/null\n+++ b/f\n@@ -0,0 +1 @@\n+a\n":   {nil, []byte("a\n")},
		"+++ /dev/null\n\\ Empty file":                  {{}, nil},
		"Binary file, from 2 to 1 bytes":                {[]byte("a\x00"), []byte("a")},
		"Only the line ends or the encoding differ":     {[]byte("a\r\n"), []byte("a\n")},
		"+b\n\\ The line ends or the encoding differ":   {[]byte("a\r\n"), []byte("b\n")},
		"+thé\n\\ The line ends or the encoding differ": {[]byte("caf\xe9\n"), []byte("thé\n")},
		"Too large to compare line":                     {nil, []byte(strings.Repeat("\n", 300_000))},
		"Too large to compare":                          {make([]byte, workspace.DiffLimit+1), nil},
		"The rest is too long":                          {nil, []byte(strings.Repeat("line\n", 100_000))},
	} {
		if got := workspace.Diff("f", pair[0], pair[1]); !strings.Contains(got, want) {
			t.Errorf("got %.200q, want %q in it", got, want)
		}
	}
}

func TestReadByLines(t *testing.T) {
	space := newSpace(t)
	for name, save := range savings() {
		put(t, space, "file", save("one\ntwö\nthrée\nfour"))
		for part, want := range map[workspace.Part]string{{Line: 2, Lines: 2}: "twö thrée>4", {Lines: 1}: "one>2", {Line: 4}: "four>0", {Line: 9}: ">0"} {
			text, err := space.Read(t.Context(), "file", part)
			faulttest.OK(t, err)
			if got := fmt.Sprintf("%s>%d", strings.Join(strings.Fields(text.Content), " "), text.NextLine); got != want {
				t.Errorf("%s %+v: got %q", name, part, got)
			}
		}
	}

	whole := strings.Repeat("a line\n", 50_000) + strings.Repeat("长", 200_000) + "\nlast\n"
	put(t, space, "file", whole)
	var joined string
	for part := (workspace.Part{}); ; {
		text, err := space.Read(t.Context(), "file", part)
		faulttest.OK(t, err)
		if joined += text.Content; text.NextOffset == 0 {
			break
		} else if part = (workspace.Part{Line: text.NextLine}); text.NextLine == 0 {
			part.Offset = text.NextOffset
		}
	}
	if joined != whole {
		t.Errorf("the pages have %d bytes of %d", len(joined), len(whole))
	}
}
