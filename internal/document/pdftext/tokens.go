package pdftext

import (
	"encoding/hex"
	"iter"
	"strconv"
	"strings"
	"unicode/utf16"
)

// operand is a string, a name, a number, or a bracket of an array or a dictionary, which stay flat.
type operand struct {
	// kind is ( for a string, / for a name, 0 for a number, and otherwise the bracket.
	kind   byte
	text   string
	number float64
}

const (
	blanks     = " \t\r\n\f\x00"
	delimiters = blanks + "()<>[]{}/%"
)

// operations yields each operator of a content stream or a CMap, with its operands.
// The library's interpreter would not do: it takes the bytes of an inline picture for operators.
func operations(program string) iter.Seq2[string, []operand] {
	return func(yield func(string, []operand) bool) {
		var operands []operand
		for rest := strings.TrimLeft(program, blanks); rest != ""; rest = strings.TrimLeft(rest, blanks) {
			next := operand{kind: rest[0]}
			switch {
			case next.kind == '%':
				_, rest = cutBefore(rest, "\r\n")
				continue
			case next.kind == '(':
				next.text, rest = literal(rest[1:])
			case strings.HasPrefix(rest, "<<"):
				rest = rest[2:]
			case next.kind == '<':
				next.text, rest, _ = strings.Cut(rest[1:], ">")
				next = operand{kind: '(', text: fromHex(next.text)}
			case next.kind == '/':
				next.text, rest = cutBefore(rest[1:], delimiters)
				next.text = unescapeName(next.text)
			case strings.IndexByte(delimiters, next.kind) >= 0:
				rest = rest[1:]
			case strings.IndexByte("0123456789+-.", next.kind) >= 0:
				next.text, rest = cutBefore(rest, delimiters)
				number, _ := strconv.ParseFloat(next.text, 64) // Viewers take a bad number for 0 too.
				next = operand{number: number}
			default:
				var operator string
				if operator, rest = cutBefore(rest, delimiters); operator == "ID" {
					rest = afterPicture(rest)
				}
				if !yield(operator, operands) {
					return
				}
				operands = operands[:0]
				continue
			}
			operands = append(operands, next)
		}
	}
}

func cutBefore(text, ends string) (before, rest string) {
	if end := strings.IndexAny(text, ends); end >= 0 {
		return text[:end], text[end:]
	}
	return text, ""
}

// literal reads a string from after its opening bracket.
func literal(source string) (text, rest string) {
	var out []byte
	for i, depth := 0, 1; i < len(source); i++ {
		c := source[i]
		switch {
		case c == '(':
			depth++
		case c == ')':
			if depth--; depth == 0 {
				return string(out), source[i+1:]
			}
		case c == '\\' && i+1 < len(source):
			i++
			c = source[i]
			ahead := source[i:min(i+3, len(source))]
			if digits := len(ahead) - len(strings.TrimLeft(ahead, "01234567")); digits > 0 {
				code, _ := strconv.ParseUint(ahead[:digits], 8, 8)
				c, i = byte(code), i+digits-1
			} else if at := strings.IndexByte("nrtbf", c); at >= 0 {
				c = "\n\r\t\b\f"[at]
			} else if c == '\r' || c == '\n' {
				if strings.HasPrefix(ahead, "\r\n") {
					i++
				}
				continue
			}
		}
		out = append(out, c)
	}
	return string(out), ""
}

func fromHex(digits string) string {
	// A last digit that stands alone is followed by a zero. After an even number, that zero is left over.
	decoded, _ := hex.DecodeString(strings.Join(strings.Fields(digits), "") + "0")
	return string(decoded)
}

func unescapeName(name string) string {
	before, after, found := strings.Cut(name, "#")
	if !found || len(after) < 2 {
		return name
	}
	return before + fromHex(after[:2]) + unescapeName(after[2:])
}

// afterPicture skips an inline picture. Its bytes may spell EI by chance, but are then seldom followed by plain text.
func afterPicture(data string) string {
	for found := true; found; {
		_, data, found = strings.Cut(data, "EI")
		ahead := data[:min(10, len(data))]
		binary := strings.ContainsFunc(ahead, func(r rune) bool { return r > '~' || r < ' ' && r != '\n' && r != '\r' && r != '\t' })
		if strings.IndexAny(ahead, blanks) == 0 && !binary {
			break
		}
	}
	return data
}

// code is the number that some bytes spell.
func code(raw string) (value int) {
	for i := range len(raw) {
		value = value<<8 | int(raw[i])
	}
	return value
}

func fromUTF16(raw string) []rune {
	var units []uint16
	for ; raw != ""; raw = raw[min(2, len(raw)):] {
		units = append(units, uint16(code(raw[:min(2, len(raw))])))
	}
	return utf16.Decode(units)
}
