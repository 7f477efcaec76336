package termux

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"joey/internal/fault"
	"joey/internal/tool"
)

// Number reduces a phone number as people type it to digits after an optional plus.
func Number(typed string) (string, error) {
	number, ok := reduce(typed)
	if !ok {
		return "", &fault.Error{
			Kind:    fault.Invalid,
			Code:    "bad_phone_number",
			Message: fmt.Sprintf("%q is not one phone number.", tool.Clip(typed, 60)),
			Fix:     "Give the digits of one number, such as +1 555 0100.",
		}
	}
	return number, nil
}

func reduce(typed string) (number string, ok bool) {
	text := strings.TrimPrefix(strings.TrimSpace(width.Narrow.String(typed)), "tel:")
	if strings.Contains(text, "+") || strings.HasPrefix(text, "00") {
		text = strings.Replace(text, "(0)", "", 1) // As in +44 (0)20: not dialled from abroad.
	}
	text = strings.Map(dialled, text)
	// A slash after an area code, as in 030/901820, starts no second number.
	const longestArea, fewest, most = 7, 3, 17
	if area, rest, cut := strings.Cut(text, "/"); cut && len(strings.TrimPrefix(area, "+")) < longestArea {
		text = area + rest
	}
	if digits := strings.TrimPrefix(text, "+"); len(digits) < fewest || len(digits) > most || strings.Trim(digits, "0123456789") != "" {
		return "", false
	}
	return text, true
}

// dialled drops what only spaces a number out, and turns any script's digits into ASCII.
func dialled(r rune) rune {
	if r >= '0' && r <= '9' {
		return r
	}
	if unicode.IsSpace(r) || unicode.In(r, unicode.Pd, unicode.Cf) || strings.ContainsRune("().\u2212", r) {
		return -1
	}
	for _, digits := range unicode.Nd.R16 { // Each range starts at a zero.
		if r >= rune(digits.Lo) && r <= rune(digits.Hi) {
			return '0' + (r-rune(digits.Lo))%10
		}
	}
	return r
}

// SameNumber reports whether two numbers, however they are written, would reach the same phone.
// It errs toward yes, so it serves to find and to deny, and never to allow.
func SameNumber(one, other string) bool {
	a, _ := reduce(one)
	b, _ := reduce(other)
	// The national form of a number is its international form less the country code.
	a, b = strings.TrimLeft(a, "+0"), strings.TrimLeft(b, "+0")
	const shortestLocal = 7
	return a != "" && a == b || min(len(a), len(b)) >= shortestLocal && (strings.HasSuffix(a, b) || strings.HasSuffix(b, a))
}
