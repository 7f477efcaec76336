package store

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// maxWordBytes keeps pasted keys and encoded data from swelling the index.
const maxWordBytes = 64

// word is a word without case or accents, and the bytes of the text that it came from.
type word struct {
	folded     string
	start, end int
	// single is a character of a script without spaces.
	single bool
	// paired is set where it may make one word with the next: in such a script, or across a hyphen.
	paired bool
}

// split returns the words of text. In scripts without spaces, such as Chinese, each character is one.
func split(text string) []word {
	words := make([]word, 0, len(text)/5+1)
	var letters []byte
	var start, end int
	var single bool
	finish := func() {
		if len(letters) == 0 {
			return
		}
		if n := len(words) - 1; n >= 0 && words[n].single == single {
			gap := text[min(words[n].end, start):start]
			words[n].paired = single && gap == "" || !single && gap == "-"
		}
		folded := text[start:end]
		if folded != string(letters) { // Most words are as they were written, and need no copy.
			folded = string(letters)
		}
		words, letters = append(words, word{folded: folded, start: start, end: end, single: single}), letters[:0]
	}
	for at, next := 0, 0; at < len(text); at = next {
		if c := text[at]; c >= 'a' && c <= 'z' && !single && len(letters) > 0 && len(letters) < maxWordBytes {
			letters, next, end = append(letters, c), at+1, at+1 // Most of most texts.
			continue
		}
		_, size := utf8.DecodeRuneInString(text[at:])
		next = at + size
		for _, r := range decompose(text[at:next]) {
			switch kind := kindOf(r); {
			case kind == ignored:
			case kind == separator, kind == attached && len(letters) == 0:
				finish()
			default:
				if kind == alone || kind == letter && single {
					finish()
				}
				if len(letters) == 0 {
					start, single = at, kind == alone
				}
				if len(letters) < maxWordBytes {
					letters = appendFolded(letters, r)
				}
			}
			if len(letters) > 0 {
				end = next
			}
		}
	}
	finish()
	return words
}

func decompose(character string) string {
	if len(character) == 1 {
		return character
	}
	return norm.NFKD.String(character)
}

type runeKind int

const (
	separator runeKind = iota
	letter
	alone    // a word by itself
	attached // part of the character before it
	ignored  // accents, the optional vowels of Hebrew and Arabic, and what cannot be seen
)

func kindOf(r rune) runeKind {
	const zeroWidthSpace, firstEmoji = 0x200B, 0x2600
	if r >= utf8.RuneSelf && r != utf8.RuneError {
		switch mark := unicode.IsMark(r); {
		case mark && (r <= 0x036F || r >= 0x0591 && r <= 0x06ED || unicode.Is(unicode.Variation_Selector, r)),
			r != zeroWidthSpace && unicode.Is(unicode.Cf, r):
			return ignored
		case mark, r >= 0x1160 && r <= 0x11FF: // The second is the rest of a Korean syllable.
			return attached
		case r == 'ー', r >= firstEmoji && unicode.Is(unicode.So, r), unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana,
			unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
			return alone
		}
	}
	if unicode.IsLetter(r) || unicode.IsNumber(r) {
		return letter
	}
	return separator
}

// plainSpellings has the letters that Unicode does not take apart, as people type them without the key.
var plainSpellings = map[rune]string{'ß': "ss", 'æ': "ae", 'œ': "oe", 'ø': "o", 'ł': "l", 'đ': "d", 'ı': "i", 'ς': "σ"}

func appendFolded(letters []byte, r rune) []byte {
	if r = unicode.ToLower(r); r >= utf8.RuneSelf {
		if plain, ok := plainSpellings[r]; ok {
			return append(letters, plain...)
		}
	}
	return utf8.AppendRune(letters, r)
}
