package pdftext

import (
	"strings"

	"github.com/ledongthuc/pdf"
	"golang.org/x/text/encoding/charmap"
)

// These are the usual names of Latin glyphs. The library's whole list is a map that every start of Joey would have to build.
const (
	signs = " zero=0 one=1 two=2 three=3 four=4 five=5 six=6 seven=7 eight=8 nine=9 space=\u00A0 exclam=! quotedbl=\" numbersign=# dollar=$" +
		" percent=% ampersand=& quotesingle=' parenleft=( parenright=) asterisk=* plus=+ comma=, hyphen=- period=. slash=/ colon=: semicolon=;" +
		" less=< equal== greater=> question=? at=@ bracketleft=[ backslash=\\ bracketright=] asciicircum=^ underscore=_ grave=` braceleft={" +
		" bar=| braceright=} asciitilde=~ quoteleft=‘ quoteright=’ quotedblleft=“ quotedblright=” quotesinglbase=‚ quotedblbase=„" +
		" guillemotleft=« guillemotright=» guilsinglleft=‹ guilsinglright=› endash=– emdash=— ellipsis=… bullet=• periodcentered=· minus=−" +
		" multiply=× divide=÷ plusminus=± degree=° section=§ paragraph=¶ dagger=† daggerdbl=‡ copyright=© registered=® trademark=™" +
		" Euro=€ sterling=£ yen=¥ cent=¢ mu=µ onehalf=½ onequarter=¼ threequarters=¾ twosuperior=² threesuperior=³ exclamdown=¡" +
		" questiondown=¿ ordfeminine=ª ordmasculine=º germandbls=ß ae=æ AE=Æ oe=œ OE=Œ oslash=ø Oslash=Ø lslash=ł Lslash=Ł eth=ð Eth=Ð" +
		" thorn=þ Thorn=Þ dotlessi=ı ff=ff fi=fi fl=fl ffi=ffi ffl=ffl "
	accents = " acute=\u0301 grave=\u0300 circumflex=\u0302 tilde=\u0303 macron=\u0304 breve=\u0306 dotaccent=\u0307 dieresis=\u0308" +
		" ring=\u030A hungarumlaut=\u030B caron=\u030C commaaccent=\u0326 cedilla=\u0327 ogonek=\u0328 "
)

func lookUp(list, name string) string {
	_, rest, _ := strings.Cut(list, " "+name+"=")
	text, _, _ := strings.Cut(rest, " ")
	return text
}

// textOfName reads names such as a, comma, eacute, uni4E2D, f_i and one.oldstyle.
func textOfName(name string) string {
	name, _, _ = strings.Cut(name, ".")
	if first, rest, joined := strings.Cut(name, "_"); joined {
		return textOfName(first) + textOfName(rest)
	}
	if sign := lookUp(signs, name); sign != "" {
		return sign
	}
	switch {
	case len(name) <= 1:
		return name
	case lookUp(accents, name[1:]) != "":
		return name[:1] + lookUp(accents, name[1:])
	case strings.HasPrefix(name, "uni") && len(fromHex(name[3:])) >= 2:
		return string(fromUTF16(fromHex(name[3:])))
	}
	return unknown
}

// simpleTexts reads the encoding of a font whose codes have one byte.
func simpleTexts(encoding pdf.Value) map[int]string {
	texts := map[int]string{}
	base, name := charmap.Windows1252, encoding.Name()+encoding.Key("BaseEncoding").Name()
	if name == "MacRomanEncoding" {
		base = charmap.Macintosh
	}
	for c := ' '; c <= 0xFF; c++ {
		texts[int(c)] = string(base.DecodeByte(byte(c)))
	}
	if name == "" || name == "StandardEncoding" {
		texts[0xAA], texts[0xAE], texts[0xAF], texts[0xB1], texts[0xBA], texts[0xD0] = "“", "fi", "fl", "–", "”", "—"
	}
	for differences, i, c := encoding.Key("Differences"), 0, 0; i < differences.Len(); i++ {
		if entry := differences.Index(i); entry.Kind() == pdf.Name {
			texts[c] = textOfName(entry.Name())
			c++
		} else {
			c = int(entry.Int64())
		}
	}
	return texts
}
