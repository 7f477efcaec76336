package termux

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"joey/internal/fault"
	"joey/internal/tool"
)

var (
	dialable = regexp.MustCompile(`^\+?[0-9]{3,17}$`)
	// A slash after an area code, as in 030/901820, is no second number.
	areaCode = regexp.MustCompile(`^(\+?[0-9]{2,6})/`)
)

// Number reduces a phone number as people type it to digits after an optional plus.
func Number(typed string) (string, error) {
	text := strings.TrimPrefix(strings.TrimSpace(width.Narrow.String(typed)), "tel:")
	if strings.Contains(text, "+") {
		text = strings.Replace(text, "(0)", "", 1) // As in +44 (0)20: not dialled from abroad.
	}
	text = areaCode.ReplaceAllString(strings.Map(dialled, text), "$1")
	if !dialable.MatchString(text) {
		return "", &fault.Error{
			Kind:    fault.Invalid,
			Code:    "bad_phone_number",
			Message: fmt.Sprintf("%q is not one phone number.", tool.Clip(typed, 60)),
			Fix:     "Give the digits of one number, such as +1 555 0100.",
		}
	}
	return text, nil
}

// dialled drops what only spaces a number out, and turns any script's digits into ASCII.
func dialled(r rune) rune {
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
func SameNumber(one, other string) bool {
	a, errA := Number(one)
	b, errB := Number(other)
	if errA != nil || errB != nil {
		return false
	}
	// The national form of a number is its international form less the country code.
	a, b = strings.TrimLeft(a, "+0"), strings.TrimLeft(b, "+0")
	const shortestLocal = 7
	return a == b || min(len(a), len(b)) >= shortestLocal && (strings.HasSuffix(a, b) || strings.HasSuffix(b, a))
}
