package pdftext

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"fmt"
	"slices"
	"testing"

	"joey/internal/document/pdftest"
)

// onePage has its content as object 3, and any more objects from 4 on.
func onePage(trailer, resources, content string, more ...string) []byte {
	return []byte(pdftest.File(trailer, append([]string{
		"<</Type/Pages/Count 1/Kids[2 0 R]>>", "<</Type/Page/Contents 3 0 R/Resources<<" + resources + ">>>>", content,
	}, more...)...))
}

func TestTextIsPutTogetherAsItIsRead(t *testing.T) {
	const wide = "<</Subtype/Type0/Encoding/Identity-H/ToUnicode 4 0 R/DescendantFonts[<</W[1[250]2 3 500]>>]>>"
	cmap := pdftest.Stream("", "2 beginbfchar <0001><FB03> <0010><D83DDE00> endbfchar 3 beginbfrange <0002><0003><0061> "+
		"<0004><0006>[<9505><7089><2F54>] <0007><0007>[<2ED4>] endbfrange")
	for name, c := range map[string]struct{ font, content, want string }{
		"a gap is a space, and kerning is not":    {"", "[(Wa)40(ter)-300(pump)]TJ", "Water pump"},
		"glyphs placed one by one make words":     {"", "(a)Tj 5 0 Td(b)Tj 9 0 Td(c)Tj", "ab c"},
		"lines and paragraphs":                    {"", "(a)Tj 0 -12 TD(b)Tj(c)' 0 -30 Td(d)Tj", "a\nb\nc\n\nd"},
		"a column follows the one before":         {"", "(a)Tj 0 -12 Td(b)Tj 300 12 Td(c)Tj 0 -12 Td(d)Tj", "a\nb\nc\nd"},
		"a turned line stays a line":              {"", "0 1 -1 0 0 0 Tm(ab)Tj 10 0 Td(cd)Tj", "abcd"},
		"a raised figure stays in its word":       {"", "(m)Tj 5 4 Td(2)Tj", "m2"},
		"escapes":                                 {"", `(caf\351 \(a\) (b) c\\)Tj<41 4>Tj`, `café (a) (b) c\A@`},
		"an inline picture is no text":            {"", "(a)Tj BI /W 1 ID \xff(EI\x01 (x)Tj \xfe EI (b)Tj 0 0 Td", "ab"},
		"actual text stands for its glyphs":       {"", "/Span<</ActualText<FEFF00660069>>>BDC /P BMC(x)Tj EMC(y)Tj EMC(n)Tj", "fin"},
		"glyph names":                             {"<</Encoding<</Differences[1/f_i/eacute/uni4E2D/one.oldstyle/g7]>>>>", "<0102030405>Tj", "fie\u0301中1\uFFFD"},
		"a map to Unicode, with its ligatures":    {wide, "<0001000200030010>Tj 22.5 0 Td<0002>Tj", "ffiab😀a"},
		"radicals are the characters that match":  {wide, "<0004000500060007>Tj", "锅炉水门"},
		"a wrapped Chinese line is joined":        {wide, "<" + string(bytes.Repeat([]byte("0004"), 15)) + ">Tj 0 -12 Td<0005>Tj 0 -12 Td<0004>Tj", "锅锅锅锅锅锅锅锅锅锅锅锅锅锅锅炉\n锅"},
		"codes that are characters":               {"<</Subtype/Type0/Encoding/UniGB-UCS2-H>>", "<95057089>Tj", "锅炉"},
		"codes in GBK":                            {"<</Subtype/Type0/Encoding/GBK-EUC-H>>", "<B9F8C2AF41>Tj", "锅炉A"},
		"codes that the font does not make known": {"<</Subtype/Type0/Encoding/Identity-H>>", "<00410042>Tj", "\uFFFD\uFFFD"},
	} {
		if c.font == "" {
			c.font = pdftest.Helvetica
		}
		got := extract(onePage("", "/Font<</F#31 "+c.font+">>", pdftest.Stream("", "BT /F#31 10 Tf % (no)Tj\n"+c.content+" ET"), cmap), 1000)
		if !slices.Equal(got.Pages, []string{c.want}) {
			t.Errorf("%s: got %+v, want %q", name, got, c.want)
		}
	}
}

func TestFormsAndSplitContentsAreRead(t *testing.T) {
	form := pdftest.Stream("/Subtype/Form/Matrix[1 0 0 1 0 -50]/Resources<</Font<</G "+pdftest.Helvetica+">>>>", "BT /G 10 Tf(in a form)Tj ET")
	file := onePage("", "/Font<</F "+pdftest.Helvetica+">>/XObject<</X 6 0 R>>", "[4 0 R 5 0 R]",
		pdftest.Stream("", "BT /F 10 Tf(on the page)Tj"), pdftest.Stream("", "ET /X Do"), form)
	file = slices.Concat([]byte("a mail header\n"), bytes.Replace(file, []byte("1.7"), []byte("2.0"), 1), make([]byte, 500))
	if got := extract(file, 1000); !slices.Equal(got.Pages, []string{"on the page\n\nin a form"}) {
		t.Errorf("got %+v", got)
	}
}

func TestWhatIsFilledInFollowsItsPage(t *testing.T) {
	const font = "<</Font<</F " + pdftest.Helvetica + ">>>>"
	file := pdftest.File("/Root 5 0 R", "<</Type/Pages/Count 1/Kids[2 0 R]>>",
		"<</Type/Page/Contents 3 0 R/Resources"+font+"/Annots[<</Subtype/Widget/Rect[0 -50 9 9]/AP<</N 4 0 R>>>><</Subtype/Widget/F 2/AP<</N 4 0 R>>>>]>>",
		pdftest.Stream("", "BT /F 10 Tf(Payee)Tj ET"), pdftest.Stream("/Subtype/Form", "BT /F 10 Tf(Plumber)Tj ET"),
		"<</Type/Catalog/Pages 1 0 R/AcroForm<</Fields[<<>>]/DR"+font+">>>>")
	if got := extract([]byte(file), 1000); !slices.Equal(got.Pages, []string{"Payee\n\nPlumber"}) {
		t.Errorf("got %+v", got)
	}
}

func encrypt(key, vector, plain []byte) []byte {
	block, _ := aes.NewCipher(key)
	sealed := make([]byte, len(plain))
	cipher.NewCBCEncrypter(block, vector).CryptBlocks(sealed, plain)
	return sealed
}

func TestAES256OpensOnlyWithoutAPassword(t *testing.T) {
	// The U that qpdf wrote for an empty password.
	user := []byte(fromHex("12eab5e27e46cdc16754138367cbd2bd1ddedb464eb97c2a63e53c132df2c36af08763414638e1a16c0957eac56f6596"))
	key, vector, content := bytes.Repeat([]byte{7}, 32), []byte("0123456789abcdef"), []byte(pdftest.Pack(pdftest.Lines("Open")))
	padding := aes.BlockSize - len(content)%aes.BlockSize
	sealed := string(vector) + string(encrypt(key, vector, append(content, bytes.Repeat([]byte{byte(padding)}, padding)...)))
	file := func() []byte {
		lock := fmt.Sprintf("<</Filter/Standard/V 5/R 6/Length 256/U<%x>/UE<%x>>>", user, encrypt(emptyPassword(user[40:]), make([]byte, aes.BlockSize), key))
		return onePage("/Encrypt 4 0 R", "/Font<</F "+pdftest.Helvetica+">>", pdftest.Stream("/Filter/FlateDecode", sealed), lock)
	}
	if got := extract(file(), 1000); !slices.Equal(got.Pages, []string{"Open"}) {
		t.Errorf("got %+v", got)
	}
	user[0]++
	if got := extract(file(), 1000); got.Problem != locked {
		t.Errorf("with a password, got %+v", got)
	}
}

func TestTextPastTheLimitIsRefused(t *testing.T) {
	file := pdftest.Pages(pdftest.Lines("12345"), pdftest.Lines("67890"))
	if fits, over := extract([]byte(file), 10), extract([]byte(file), 9); len(fits.Pages) != 2 || over.Problem != tooLong {
		t.Errorf("got %+v and %+v", fits, over)
	}
}
