package document

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"

	"joey/internal/fault"
	"joey/internal/proc"
	"joey/internal/workspace"
)

const (
	noteWindows = "It is not UTF-8, and was read as Western Windows text (1252). If it looks wrong, save it as UTF-8 and add it again."
	noteLost    = "Some characters could not be read, and show as \uFFFD."
	// shiftToJapanese is all that tells ISO-2022-JP from ASCII.
	shiftToJapanese = "\x1B$B"
)

func decode(raw []byte, format Format) (text, note string, err error) {
	// What a page declares is often left standing when it is saved anew as Unicode.
	if format == HTML && (!utf8.Valid(raw) || bytes.Contains(raw, []byte(shiftToJapanese))) {
		if declared, name, marked := charset.DetermineEncoding(raw, ""); !marked && name != "utf-8" && name != "windows-1252" {
			if raw, _ = declared.NewDecoder().Bytes(raw); bytes.Contains(raw, []byte("\uFFFD")) {
				note = noteLost
			}
		}
	}
	text, guessed := workspace.Decode(raw)
	if !utf8.ValidString(text) && isUTF8ByChance(text) {
		text, _ = charmap.Windows1252.NewDecoder().String(text) // It replaces what it cannot read.
		guessed = true
	}
	switch {
	case looksBinary(text):
		return "", "", badEncoding("it is binary data, or UTF-32, or UTF-16 without a byte-order mark")
	case !utf8.ValidString(text):
		return "", "", badEncoding(fmt.Sprintf("line %d is not UTF-8, and may be in an older encoding such as GBK or Shift JIS", firstBadLine(text)))
	case guessed && !looksWestern(text), strings.Contains(text, shiftToJapanese):
		return "", "", badEncoding("it is in an older encoding that it does not name, such as GBK or Windows Cyrillic")
	case guessed:
		note = noteWindows
	}
	return text, note, nil
}

// isUTF8ByChance is true where little is, as the end of „Gruß“ is in Windows text.
func isUTF8ByChance(text string) bool {
	var good, bad int
	for _, r := range text {
		if r == utf8.RuneError {
			bad++
		} else if r >= utf8.RuneSelf {
			good++
		}
	}
	return good*3 < bad
}

// looksBinary goes by control codes too, since UTF-16 in Cyrillic or Greek may have no zero byte.
func looksBinary(text string) bool {
	controls := 0
	for i := range len(text) {
		if text[i] < '\a' {
			controls++
		}
	}
	return controls*4 > len(text) || strings.Contains(text, "\x00")
}

func badEncoding(why string) error {
	return &fault.Error{
		Kind:    fault.Invalid,
		Code:    "document_encoding",
		Message: fmt.Sprintf("Joey cannot tell the file's encoding: %s.", why),
		Fix:     "Save it as UTF-8, and add it again.",
	}
}

func firstBadLine(text string) (number int) {
	for line := range strings.Lines(text) {
		if number++; !utf8.ValidString(line) {
			break
		}
	}
	return number
}

// looksWestern is false of other scripts that were read as Western: they give runs of accented letters, and odd signs.
func looksWestern(text string) bool {
	var run, beyondASCII, odd int
	var last rune
	for _, r := range text {
		if r < utf8.RuneSelf {
			run = 0
		} else if r != last {
			beyondASCII++
			if run++; run > 2 || strings.ContainsRune("ƒˆ˜¤¦¨¬¯¸\uFFFD", r) {
				odd++
			}
		}
		last = r
	}
	return odd*5 <= beyondASCII
}

// Clean takes out of a text what differs between two savings of it, and what draws nothing.
func Clean(text string) string { return strings.TrimLeft(cleanLines(text), "\n") }

// cleanLines is Clean that leaves each line at the number that an editor shows.
func cleanLines(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r == '\r':
			return '\n'
		case unicode.IsControl(r) || r == '\u00A0' || r == '\u202F' || r == '\u2028' || r == '\u2029':
			return ' '
		case r == '\uFEFF' || r == '\u200B' || r == '\u00AD':
			return -1
		}
		return r
	}, strings.ReplaceAll(proc.Plain(text), "\r\n", "\n"))
	var out strings.Builder
	out.Grow(len(text) + 1)
	for line := range strings.Lines(text) {
		out.WriteString(strings.TrimRight(line, " \t\n"))
		out.WriteByte('\n')
	}
	return norm.NFC.String(strings.TrimRight(out.String(), "\n"))
}
