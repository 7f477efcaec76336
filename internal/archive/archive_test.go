package archive_test

import (
	"bytes"
	"encoding/binary"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"joey/internal/archive"
	"joey/internal/archive/archivetest"
	"joey/internal/fault/faulttest"
	"joey/internal/proptest"
)

var pack = archivetest.Pack

func read(t *testing.T, packed []byte) ([]archive.Entry, error) {
	return archive.Read(t.Context(), bytes.NewReader(packed), int64(len(packed)), archive.Limits{Files: 8, Bytes: 1 << 20})
}

func content(entry archive.Entry) ([]byte, error) {
	stream, err := entry.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = stream.Close() }()
	return io.ReadAll(stream)
}

func TestArchivesAsPeoplePackThem(t *testing.T) {
	for claim, row := range map[string]struct {
		packed []byte
		want   string
	}{
		"plain":                           {pack("a", "1", "b/c", "2"), "a=1 b/c=2"},
		"a top folder goes":               {pack("top/", "", "top/a", "1", "top/b/", "", "top/b/c", "2"), "a=1 b/ b/c=2"},
		"only one does":                   {pack("top/in/a", "1"), "in/a=1"},
		"a lone file is no folder":        {pack("a", "1"), "a=1"},
		"nor is a name's start":           {pack("top/a", "1", "topic", "2"), "top/a=1 topic=2"},
		"from a Mac":                      {pack("__MACOSX/top/._a", "x", ".DS_Store", "x", "top/.DS_Store", "x", "top/a", "1"), "a=1"},
		"litter deeper in is content":     {pack("a", "1", "b/.DS_Store", "2"), "a=1 b/.DS_Store=2"},
		"backslashes":                     {pack(`top\`, "", `top\a`, "1", `top\b\c`, "2"), "a=1 b/c=2"},
		"a backslash in a Unix name":      {pack(`b/c\d`, "#!", "a", "1"), `b/c\d=#! a=1`},
		"dots and doubled slashes":        {pack("./", "", "./a", "1", "./b//c", "2"), "a=1 b/c=2"},
		"the format's own code page":      {pack("r\x82sum\x82.md", "1"), "résumé.md=1"},
		"the code page of Chinese":        {pack("\xb2\xce\xbf\xbc.md", "1"), "参考.md=1"},
		"a link, for the caller to judge": {pack("a", "-> ../x"), "a@../x"},
		"nothing":                         {pack(), ""},
	} {
		entries, err := read(t, row.packed)
		faulttest.OK(t, err)
		var got []string
		for _, entry := range entries {
			data, err := content(entry)
			faulttest.OK(t, err)
			got = append(got, entry.Path+map[fs.FileMode]string{0: "=", fs.ModeDir: "/", fs.ModeSymlink: "@"}[entry.Mode.Type()]+string(data))
		}
		if strings.Join(got, " ") != row.want {
			t.Errorf("%s: got %q, want %q", claim, got, row.want)
		}
	}
}

// patched changes a field of the first entry in an archive's directory.
func patched(packed []byte, offset int, value uint16) []byte {
	binary.LittleEndian.PutUint16(packed[bytes.Index(packed, []byte("PK\x01\x02"))+offset:], value)
	return packed
}

const flagsAt, methodAt, checksumAt, sizeAt = 8, 10, 16, 24

func TestWhatIsRefusedBeforeAnythingIsUnpacked(t *testing.T) {
	for _, row := range []struct {
		packed      []byte
		code, words string
	}{
		{[]byte("hello"), "zip_unreadable", "other kind of file"},
		{pack("a", "1")[:40], "zip_unreadable", "cut short"},
		{patched(pack("a", "1"), flagsAt, 1), "zip_unreadable", "password"},
		{patched(pack("a", "1"), methodAt, 14), "zip_unreadable", "method"},
		{pack("../a", "1"), "zip_unsafe_path", "leads out"},
		{pack(`a\..\..\b`, "1"), "zip_unsafe_path", "leads out"},
		{pack("/a", "1"), "zip_unsafe_path", "leads out"},
		{pack(`C:\a`, "1"), "zip_unsafe_path", "leads out"},
		{pack("a\x00b", "1"), "zip_unsafe_path", "cannot be"},
		{pack("a", "1", "./a", "2"), "zip_unsafe_path", "twice"},
		{pack("a/", "", "a", "2"), "zip_unsafe_path", "twice"},
		{pack("a/b/c", "1", "a", "-> elsewhere"), "zip_unsafe_path", "through a file or a link"},
		{pack(strings.Fields("1 . 2 . 3 . 4 . 5 . 6 . 7 . 8 . 9 .")...), "zip_too_large", "more than 8"},
		{pack("a", strings.Repeat("x", 1<<20), "b", "1"), "zip_too_large", "more than 1 MB"},
	} {
		_, err := read(t, row.packed)
		faulttest.Want(t, err, row.code, row.words)
	}
}

func TestAnEntryGivesOnlyWhatItsDirectoryStates(t *testing.T) {
	for _, field := range []int{sizeAt, checksumAt} {
		entries, err := read(t, patched(pack("a", strings.Repeat("x", 60_000)), field, 10))
		faulttest.OK(t, err)
		data, err := content(entries[0])
		if faulttest.Want(t, err, "zip_unreadable", "damaged"); int64(len(data)) > entries[0].Size {
			t.Errorf("%d bytes came from an entry of %d", len(data), entries[0].Size)
		}
	}
}

func TestEntriesThatShareTheirBytesEachCount(t *testing.T) {
	const countsAt, directorySizeAt, nameAt = 8, 12, 46
	packed := pack("a", strings.Repeat("x", 600<<10))
	start, end := bytes.Index(packed, []byte("PK\x01\x02")), bytes.Index(packed, []byte("PK\x05\x06"))
	twin := bytes.Clone(packed[start:end])
	twin[nameAt] = 'b'
	copy(packed[end+countsAt:], []byte{2, 0, 2, 0})
	packed[end+directorySizeAt] *= 2
	_, err := read(t, slices.Insert(packed, end, twin...))
	faulttest.Want(t, err, "zip_too_large", "more than 1 MB")
}

func TestNoPathLeavesItsFolder(t *testing.T) {
	name := rapid.StringMatching(`(\.\.|\.|a|b|/|\\|C:){1,6}`)
	proptest.Check(t, func(r *rapid.T) {
		kind := rapid.SampledFrom([]string{"", "#!", "-> x"})
		entries, _ := read(t, pack(name.Draw(r, "first"), kind.Draw(r, "kind"), name.Draw(r, "second"), ""))
		for _, entry := range entries {
			if !filepath.IsLocal(entry.Path) || filepath.Clean(entry.Path) != entry.Path || entry.Path == "." {
				r.Fatalf("an entry has the path %q", entry.Path)
			}
		}
	})
}
