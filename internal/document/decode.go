package document

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/unicode/norm"

	"joey/internal/fault"
	"joey/internal/workspace"
)

const noteWindows = "It is not UTF-8, and was read as Western Windows text (1252). If it looks wrong, save it as UTF-8 and add it again."

func decode(raw []byte, format Format) (text, note string, err error) {
	// What a page declares is often left standing when it is saved anew as Unicode.
	if format == HTML && !utf8.Valid(raw) {
		if declared, name, marked := charset.DetermineEncoding(raw, ""); !marked && name != "utf-8" && name != "windows-1252" {
			raw, _ = declared.NewDecoder().Bytes(raw) // These replace what they cannot read.
		}
	}
	text, guessed := workspace.Decode(raw)
	nulls := strings.Count(text, "\x00")
	switch {
	case nulls > 0 && strings.ContainsFunc(text, func(r rune) bool { return r > 0 && r < '\t' }):
		return "", "", unsupported("binary data, not text")
	case nulls > 0:
		return "", "", badEncoding("it holds zero bytes, as UTF-32 does, and UTF-16 without a byte-order mark")
	case !utf8.ValidString(text):
		return "", "", badEncoding(fmt.Sprintf("line %d is not UTF-8, and may be in an older encoding such as GBK or Shift JIS", firstBadLine(text)))
	case guessed && !looksWestern(text):
		return "", "", badEncoding("it is in an older encoding that it does not name, such as GBK or Windows Cyrillic")
	case guessed:
		note = noteWindows
	}
	return text, note, nil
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

var colourCodes = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1B\[[0-9;]*[mK]`) })

// Clean takes out of a text what differs between two savings of it, and what draws nothing.
func Clean(text string) string {
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r == '\r' || r == '\f' || r == '\v' || r == '\u0085' || r == '\u2028' || r == '\u2029':
			return '\n'
		case r == '\u00A0' || r == '\u202F':
			return ' '
		case unicode.IsControl(r) || r == '\uFEFF' || r == '\u200B' || r == '\u00AD':
			return -1
		}
		return r
	}, strings.ReplaceAll(colourCodes().ReplaceAllString(text, ""), "\r\n", "\n"))
	var out strings.Builder
	out.Grow(len(text) + 1)
	for line := range strings.Lines(text) {
		out.WriteString(strings.TrimRight(line, " \t\n"))
		out.WriteByte('\n')
	}
	return norm.NFC.String(strings.Trim(out.String(), "\n"))
}
