package tool

import (
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Prefix returns at most limit bytes from the start of text, without splitting a character.
func Prefix(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	for limit > 0 && !utf8.RuneStart(text[limit]) {
		limit--
	}
	return text[:limit]
}

// Clip is Prefix with an ellipsis where something was left out.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return Prefix(text, limit) + "…"
}

// Visible spells out each character that draws nothing, moves the cursor or
// changes the direction of text, so that a card cannot hide part of an action.
func Visible(text string) string {
	var out strings.Builder
	previous := ' '
	for _, r := range text {
		// One emoji selector after a symbol only picks its colour form.
		emojiForm := r == '\uFE0F' && unicode.Is(unicode.So, previous)
		if hidden(r) && !emojiForm {
			fmt.Fprintf(&out, "⟦U+%04X⟧", r)
		} else {
			out.WriteRune(r)
		}
		previous = r
	}
	return out.String()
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
