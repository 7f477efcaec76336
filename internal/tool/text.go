package tool

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Prefix returns at most limit bytes from the start of text, without splitting a character.
func Prefix[Text string | []byte](text Text, limit int) Text {
	if len(text) <= limit {
		return text
	}
	for end := limit; end >= 0 && end > limit-utf8.UTFMax; end-- {
		if utf8.RuneStart(text[end]) {
			return text[:end]
		}
	}
	return text[:limit] // These bytes are no character.
}

// Clip is Prefix with an ellipsis where something was left out.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return Prefix(text, limit) + "…"
}

// strokes are the letters whose accent Unicode does not take apart, and the small letters with no capital of their own.
var strokes = map[rune]rune{'ł': 'l', 'ø': 'o', 'đ': 'd', 'ı': 'i', 'ς': 'σ'}

// Fold drops case, width, and the accents of Latin, Greek and Cyrillic letters. In other scripts a mark is a vowel.
func Fold(text string) string {
	return strings.ReplaceAll(strings.Map(func(r rune) rune {
		if r = unicode.ToLower(r); r < utf8.RuneSelf {
			return r
		} else if r >= '\u0300' && r <= '\u036F' || unicode.Is(unicode.Variation_Selector, r) {
			return -1
		}
		return cmp.Or(strokes[r], r)
	}, norm.NFKD.String(text)), "ß", "ss")
}

// Visible spells out each character that draws nothing, moves the cursor or
// changes the direction of text, so that a card cannot hide part of an action.
func Visible(text string) string {
	var out strings.Builder
	runes := []rune(" " + text + " ")
	for i, r := range runes[1 : len(runes)-1] {
		if hidden(r) && !shapes(runes[i], r, runes[i+2]) {
			fmt.Fprintf(&out, "⟦U+%04X⟧", r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// shapes reports whether r is part of how its neighbours are spelt or drawn, and so hides nothing.
func shapes(before, r, after rune) bool {
	const emojiForm, joiner, nonJoiner = '\uFE0F', '\u200D', '\u200C'
	joins := func(r rune) bool {
		return unicode.In(r, unicode.Arabic, unicode.Devanagari, unicode.Bengali, unicode.Sinhala, unicode.Malayalam) && !hidden(r)
	}
	emojiBefore := unicode.In(before, unicode.So, unicode.Sk) && before > unicode.MaxLatin1
	return r == emojiForm && unicode.Is(unicode.So, before) ||
		r == joiner && (emojiBefore || before == emojiForm) && unicode.Is(unicode.So, after) ||
		(r == joiner || r == nonJoiner) && joins(before) && joins(after)
}

func hidden(r rune) bool {
	const brailleBlank = '\u2800'
	if r == '\n' || r == '\t' {
		return false
	}
	return !unicode.IsPrint(r) || r == brailleBlank ||
		unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
}

// RedactJSON applies redact to a document. If that breaks it, the text is kept as a JSON string.
func RedactJSON(document json.RawMessage, redact func(string) string) json.RawMessage {
	original := string(document)
	switch redacted := redact(original); {
	case redacted == original:
		return document
	case json.Valid([]byte(redacted)):
		return json.RawMessage(redacted)
	default:
		return JSON(redacted)
	}
}
