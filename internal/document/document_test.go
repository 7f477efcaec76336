package document_test

import (
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"joey/internal/document"
	"joey/internal/fault/faulttest"
	"joey/internal/proptest"
)

type passages = []document.Passage

func read(t *testing.T, name, file string) (*document.Content, error) {
	return reader(t).Read(t.Context(), name, strings.NewReader(file), int64(len(file)))
}

func want(t *testing.T, name, file string, wanted passages) *document.Content {
	t.Helper()
	content, err := read(t, name, file)
	faulttest.OK(t, err)
	if diff := cmp.Diff(wanted, content.Passages); diff != "" {
		t.Errorf("%s from %.80q:\n%s", name, file, diff)
	}
	return content
}

func saved(t *testing.T, as encoding.Encoding, text string) string {
	t.Helper()
	encoded, err := as.NewEncoder().String(text)
	faulttest.OK(t, err)
	return encoded
}

func TestMarkdownIsPlacedByItsHeadings(t *testing.T) {
	content := want(t, "a.md", "# Boiler\n## Care ##\nBleed it.\n\n```sh\n# no heading\n\nls\n```\n### Winter\nCover it.\n\nParts\n---\n#1 valve\n## Empty", passages{
		{"Boiler › Care", "# Boiler\n\n## Care ##\n\nBleed it.\n\n```sh\n# no heading\n\nls\n```"},
		{"Boiler › Care › Winter", "### Winter\n\nCover it."},
		{"Boiler › Parts", "Parts\n---\n\n#1 valve"},
		{"Boiler › Empty", "## Empty"},
	})
	if content.Title != "Boiler" {
		t.Errorf("the title is %q", content.Title)
	}
}

func TestOnlyAHeadingIsAPlace(t *testing.T) {
	const front, body = "---\n# a comment\ntags: a\n---", "  # Boiler\n\n- item\n---\n\n    # code"
	want(t, "a.md", front+"\n"+body+"\n##\tCare", passages{{"", front}, {"Boiler", body}, {"Boiler › Care", "##\tCare"}})
}

func TestLinesAndRowsHaveTheNumbersThatAnEditorShows(t *testing.T) {
	long := strings.Repeat("a", 900)
	want(t, "a.txt", "\n\n"+long+"\fb\u2028c\n\n"+long, passages{{"line 3", long + " b c"}, {"line 5", long}})
	want(t, "a.csv", "\n\nPart,Price\nBig\vvalve,2", passages{{"row 4", "Part | Price\nBig valve | 2"}})
}

func TestAPageLosesAndJoinsNoWords(t *testing.T) {
	for page, text := range map[string]string{
		"10<sup>3</sup><button>On</button><button>Off</button>":                             "10^3 On Off",
		"<noscript><p>The <b>post</b></noscript>":                                           "The post",
		`<template shadowrootmode="open">Shown<template>no</template></template>`:           "Shown",
		"<div><svg><path></div><p>One<select><option>no<p>Two":                              "One\n\nTwo",
		"<table><tr><td>Valve<td><ul><li>old<li>bent</ul><td>12<tr><td>Pipe<td>new</table>": "Valve | old\nbent | 12\nPipe | new",
	} {
		want(t, "a.html", page, passages{{"", text}})
	}
}

const archive = "From: <Saved by Blink>\r\nMIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n\ttype=\"text/html\";\r\n\tboundary=\"x\"\r\n\r\n" +
	"--x\r\nContent-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n<html><h1>Caf=C3=\r\n=A9</h1><p>The menu of the day\r\n" +
	"--x\r\nContent-Type: text/css\r\n\r\np { color: red }\r\n--x--\r\n"

func TestWithoutAnEndingOnlyAWholePageIsHTML(t *testing.T) {
	const page = "<html><h1>Café<a>¶</a></h1><p>The menu of the day"
	for _, file := range []string{
		page, "\uFEFF" + page, `<?xml version="1.0"?>` + page, saved(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), page), archive,
	} {
		if content := want(t, "download", file, passages{{"Café", "Café\n\nThe menu of the day"}}); content.Format != document.HTML {
			t.Errorf("the format is %s", content.Format)
		}
	}
	const text = "<p>Logo</p>\nStop if a<b and go on"
	if content := want(t, "README", text, passages{{"", text}}); !strings.Contains(content.Note, "no ending") {
		t.Errorf("the note is %q", content.Note)
	}
}

func TestAPageGivesWhatItShows(t *testing.T) {
	content := want(t, "download", `<!DOCTYPE html><title>The  boiler</title><style>p{}</style><script>"<p>no"</script><!-- no -->
		<svg><title>no</title><svg></svg><text>no</text></svg><svg/><h1>Care <i>&amp;</i><br>repair</h1><p>B<b>lee</b>d
		it&nbsp;now.<ul><li>one<li>two</ul><h2>Parts</h2><table><tr><th>Part<th>Size<th>Price<tr><td><p>Valve</p><td><td><div>12</div></table><pre>a
  b</pre>`, passages{
		{"Care & repair", "Care & repair\n\nBleed it now.\n\none\ntwo"},
		{"Care & repair › Parts", "Parts\n\nPart | Size | Price\nValve | | 12\n\na\n  b"},
	})
	if content.Title != "The boiler" {
		t.Errorf("the title is %q", content.Title)
	}
	want(t, "deep.html", strings.Repeat("<div><b>", 50_000)+"Deep", passages{{"", "Deep"}})
}

func TestAPageIsReadInTheCharacterSetThatItDeclares(t *testing.T) {
	const page = `<meta charset="gb2312"><p>锅炉的保修期`
	for _, as := range []encoding.Encoding{simplifiedchinese.GBK, unicode.UTF8, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)} {
		want(t, "a.html", saved(t, as, page), passages{{"", "锅炉的保修期"}})
	}
	want(t, "a.html", saved(t, japanese.ISO2022JP, `<meta charset="iso-2022-jp">部品`), passages{{"", "部品"}})
	if content := want(t, "a.html", `<meta charset="gbk">a`+"\xFF", passages{{"", "a\uFFFD"}}); content.Note == "" {
		t.Error("a lost character has no note")
	}
}

func TestEachPassageOfATableHasItsColumns(t *testing.T) {
	table := "Part,Note\n"
	for i := range 60 {
		table += fmt.Sprintf("P%d,\"a note of\ntwo lines\"\n", i+2)
	}
	content, err := read(t, "a.csv", table)
	faulttest.OK(t, err)
	if got := content.Passages; len(got) != 2 || got[0].Place != "rows 2–39" || got[1].Place != "rows 40–61" ||
		!strings.HasPrefix(got[1].Text, "Part | Note\nP40 | a note of two lines\n") {
		t.Errorf("got %q", got)
	}
	want(t, "titled.csv", "Parts in stock,,\n\nPart,Size,Price\nValve,3\" wide,12\n", passages{{"", "Parts in stock"}, {"row 4", "Part | Size | Price\nValve | 3\" wide | 12"}})
	want(t, "bank.csv", "Account;1234\nFrom;May\n;Payee;Sum\n1;Plumber;80\n2;Dentist;45;late\n", passages{
		{"", "Account | 1234\n\nFrom | May"}, {"rows 4–5", " | Payee | Sum\n1 | Plumber | 80\n2 | Dentist | 45 | late"},
	})
	want(t, "unnamed.csv", "Part,Price,\nValve,1,old\nPipe,2,new", passages{{"rows 2–3", "Part | Price\nValve | 1 | old\nPipe | 2 | new"}})
	want(t, "quotes.tsv", "Part\tNote\n\"Big\" valve\t\"a \"\"b\"\"\"\n\"\"\tc", passages{{"rows 2–3", "Part | Note\n\"Big\" valve | a \"b\"\n | c"}})
	want(t, "list.csv", "Part\nValve\n", passages{{"row 2", "Part\nValve"}})
	want(t, "names.csv", "Part,Price", passages{{"", "Part | Price"}})
}

func TestATableIsTheSameWhateverPartsItsCells(t *testing.T) {
	for _, table := range []string{
		"Part,Price\nValve,\"12,50\"\n\"Pipe; bent\",3\n", "Part;Price\nValve;12,50\n\"Pipe; bent\";3", "Part\tPrice\nValve\t12,50\nPipe; bent\t3\n",
		"sep=\t\nPart\tPrice\nValve\t12,50\nPipe; bent\t3", "Part,Price\nValve,\"12,50\" \n\"Pipe; bent\" ,3",
		"sep=;\nPart;Price\nValve;12,50\n\"Pipe; bent\";3\n", "\"Part\", \"Price\",\nValve , \"12,50\",\nPipe; bent,3,\n,,\n\n",
	} {
		want(t, "a.csv", table, passages{{"rows 2–3", "Part | Price\nValve | 12,50\nPipe; bent | 3"}})
	}
}

func TestTheWayOfSavingChangesNothing(t *testing.T) {
	for name, clean := range map[string]string{
		"a.txt":  strings.Repeat("The café’s boiler is old. It leaks.\nCall the plumber.\n\n", 60),
		"a.md":   "# Café\n\nIt costs 5 €.\n\nRepairs\n---\nGröße: „groß“\n",
		"a.csv":  "Part,Note\nValve,\"café\nand more\"\n",
		"a.html": "<h1>Café</h1>\n<p>It costs\n5 €.</p>\n<pre>a\nb</pre>\n",
	} {
		content, err := read(t, name, clean)
		faulttest.OK(t, err)
		for _, variant := range []string{
			"\uFEFF" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), strings.ReplaceAll(clean, "\n", "\r"), strings.ReplaceAll(clean, "\n", " \t\n"),
			"\x1B[?25l\x1B[1;32m" + clean + "\x1B(B\x1B[0m", strings.TrimSpace(clean), clean + "\n\n\x1A", norm.NFD.String(clean), strings.ReplaceAll(clean, "s ", "s\u00A0"), saved(t, charmap.Windows1252, clean),
			saved(t, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), clean), saved(t, unicode.UTF16(unicode.BigEndian, unicode.UseBOM), clean),
		} {
			want(t, strings.ToUpper(name), variant, content.Passages)
		}
	}
	if content := want(t, "a.txt", "caf\xe9", passages{{"", "café"}}); !strings.Contains(content.Note, "1252") {
		t.Errorf("a guess has the note %q", content.Note)
	}
}

func TestWhatCannotBeReadRightlyIsNamed(t *testing.T) {
	for _, c := range [][4]string{
		{"a.txt", " \n\t\n", "document_empty", "no text"},
		{"a.html", "<script>app()</script>", "document_empty", "no text"},
		{"a.docx", "PK\x03\x04\x14\x00", "document_format", "office document"},
		{"a.doc", "\xD0\xCF\x11\xE0\xA1\xB1", "document_format", "office document"},
		{"a.zip", "PK\x03\x04\x14\x00", "document_format", "archive"},
		{"a.txt", "\x89PNG\r\n\x1a\n\x00\x00", "document_format", "picture"},
		{"a", "\x7fELF\x02\x01\x00", "document_encoding", "binary"},
		{"a.mhtml", archive[:len(archive)-80], "document_format", "web archive"},
		{"a.txt", saved(t, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "Котёл"), "document_encoding", "UTF-16 without"},
		{"a.txt", saved(t, japanese.ISO2022JP, "部品"), "document_encoding", "older encoding"},
		{"a.csv", "Part,Note\nValve,\"open\nPipe,\"bent\"\n", "document_quote", "line 2"},
		{"a.pdf", "<html>Please log in", "document_format", "download may have failed"},
		{"a.txt", saved(t, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "Boiler"), "document_encoding", "UTF-16 without"},
		{"a.txt", "Notes\n" + saved(t, simplifiedchinese.GBK, "锅炉的保修期为五年，从购买之日起计算。"), "document_encoding", "GBK"},
		{"a.txt", saved(t, simplifiedchinese.GBK, "锅炉"), "document_encoding", "GBK"},
		{"a.csv", saved(t, japanese.ShiftJIS, "部品,価格\nバルブ,12\n"), "document_encoding", "older encoding"},
		{"a.md", saved(t, charmap.Windows1251, "Котёл течёт"), "document_encoding", "Cyrillic"},
		{"a.txt", "café\nnaïve\ncaf\xe9", "document_encoding", "line 3"},
		{"a.csv", "Part,Note\nValve,\"open\nPipe,bent\n", "document_quote", "line 2"},
	} {
		t.Run(c[3], func(t *testing.T) {
			_, err := read(t, c[0], c[1])
			faulttest.Want(t, err, c[2], c[3])
		})
	}
	want(t, "a.txt", "BMW service\nID3 charger", passages{{"", "BMW service\nID3 charger"}})
}

func TestTooMuchIsRefused(t *testing.T) {
	unread := iotest.ErrReader(io.ErrClosedPipe)
	for start, size := range map[string]int64{"%PDF-": document.MaxPDF + 1, "Words": document.MaxOther + 1} {
		_, err := reader(t).Read(t.Context(), "a", io.MultiReader(strings.NewReader(start+strings.Repeat("a", 2000)), unread), size)
		faulttest.Want(t, err, "document_too_large", "100 MB", "32 MB")
	}
	_, err := reader(t).Read(t.Context(), "a.txt", strings.NewReader(strings.Repeat("a", document.MaxText+1)), -1)
	faulttest.Want(t, err, "document_too_large", "16 MB")
	for name, file := range map[string]string{
		"names that repeat.csv": strings.Repeat("a long name,", 10_000) + "\n" + strings.Repeat(strings.Repeat("x", 900)+",1\n", 200),
		"wide.csv":              strings.Repeat("a,", document.MaxColumns),
		"sections.md":           strings.Repeat("# a\nb\n", document.MaxPassages+1),
	} {
		_, err = read(t, name, file)
		faulttest.Want(t, err, "document_too_large")
	}
}

func TestAFileThatBreaksOffIsNotTakenForAShortOne(t *testing.T) {
	for _, size := range []int{10, 5000} {
		broken := io.MultiReader(strings.NewReader(strings.Repeat("a", size)), iotest.ErrReader(io.ErrUnexpectedEOF))
		if content, err := reader(t).Read(t.Context(), "a.txt", broken, 9000); err == nil {
			t.Errorf("got %+v", content)
		}
	}
}

func TestLongParagraphsAreCutAfterASentence(t *testing.T) {
	for end, sentence := range map[string]string{".": "It leaks a little, at night. ", "。": "锅炉在夜里有一点漏水，要修。"} {
		content, err := document.FromText(strings.Repeat(sentence, 200), document.Text)
		faulttest.OK(t, err)
		for _, passage := range content.Passages[:len(content.Passages)-1] {
			if !strings.HasSuffix(passage.Text, end) || len(passage.Text) < 900 {
				t.Errorf("got %q", passage.Text)
			}
		}
	}
}

func TestPassagesHoldAllOfATextInOrder(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"word ", "End. ", "\n", "\n\n", "\n\n\n", "  ", "\u3000", "锅炉", "。", "😀", strings.Repeat("字", 400), strings.Repeat("long ", 150)})
	proptest.Check(t, func(t *rapid.T) {
		text := "Start" + strings.Join(rapid.SliceOfN(pieces, 0, 80).Draw(t, "pieces"), "")
		content, err := document.FromText(text, document.Text)
		if err != nil {
			t.Fatal(err)
		}
		lines, whole := strings.Split(text, "\n"), ""
		for _, passage := range content.Passages {
			line := 1
			_, _ = fmt.Sscanf(passage.Place, "line %d", &line)
			if len(passage.Text) > 1000 || !utf8.ValidString(passage.Text) || !strings.Contains(lines[line-1], strings.Fields(passage.Text)[0]) {
				t.Fatalf("got %q", passage)
			}
			whole += passage.Text
		}
		if bare := func(text string) string { return strings.Join(strings.Fields(text), "") }; bare(whole) != bare(text) {
			t.Fatalf("got %q", whole)
		}
	})
}
