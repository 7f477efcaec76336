package document

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"joey/internal/fault"
	"joey/internal/tool"
)

const (
	// separators are in the order that settles a tie: a comma may be a decimal one.
	separators = "\t;,|"
	// sampled is how many rows tell a table's separator and its column names, within sampledBytes.
	sampled      = 30
	sampledBytes = 1 << 20
)

type row struct {
	// number is as a spreadsheet shows it.
	number int
	cells  []string
}

func (r row) text() string { return strings.Join(r.cells, " | ") }

// readCSV starts each passage with the names of the columns.
func readCSV(text string, out *packer) error {
	text, separator := findSeparator(text)
	var sample []row
	_ = eachRow(tool.Prefix(text, sampledBytes), separator, func(r row) bool { // Reading it all meets the same error.
		sample = append(sample, r)
		return len(sample) < sampled
	})
	t := table{out: out, names: findNames(sample)}
	err := eachRow(text, separator, func(r row) bool {
		if r.number < t.names.number {
			out.add(r.text())
		} else if r.number > t.names.number {
			t.add(r)
		}
		return !out.overfull()
	})
	if t.flush(); t.last == 0 {
		out.add(t.names.text())
	}
	return err
}

// findNames passes over a title and notes above a table, which are narrower than the rows that hold most of it.
func findNames(sample []row) row {
	cells, usual := map[int]int{}, 0
	for _, r := range sample {
		if cells[len(r.cells)] += len(r.cells); cells[len(r.cells)] > cells[usual] {
			usual = len(r.cells)
		}
	}
	for i, r := range sample {
		// Where figures follow, this is no title: the last column has no name.
		lacksOne := usual > 2 && len(r.cells) == usual-1 && i+1 < len(sample) && slices.ContainsFunc(sample[i+1].cells, isNumber)
		if len(r.cells) >= usual || lacksOne {
			return r
		}
	}
	return row{}
}

func isNumber(cell string) bool {
	_, err := strconv.ParseFloat(strings.ReplaceAll(cell, ",", ""), 64)
	return err == nil
}

// findSeparator takes the one that a first line names, as Excel's may, or else the one that parts the most rows alike.
func findSeparator(text string) (rest string, separator rune) {
	first, rest, _ := strings.Cut(text, "\n")
	separator, best := ',', 0
	for _, candidate := range separators {
		if strings.EqualFold(strings.Trim(first, `"`), strings.TrimSpace("sep="+string(candidate))) {
			return rest, candidate
		}
		rows, seen := map[int]int{}, 0
		_ = eachRow(tool.Prefix(text, sampledBytes), candidate, func(r row) bool { // A wrong one may well meet an error.
			if len(r.cells) > 1 {
				rows[len(r.cells)]++
			}
			seen++
			return seen < sampled
		})
		for _, alike := range rows {
			if alike > best {
				separator, best = candidate, alike
			}
		}
	}
	return text, separator
}

// eachRow visits the rows that hold something, without their empty last cells, while visit returns true.
// A spreadsheet counts blank lines as rows, and not the line breaks in a cell.
func eachRow(text string, separator rune, visit func(row) bool) error {
	rest, ends := text, string(separator)+"\n"
	for number := 1; rest != ""; number++ {
		var cells []string
		next := row{number: number}
		for more := true; more; {
			cell, after, closed := cutCell(rest, ends)
			if !closed {
				return unclosedQuote(1 + strings.Count(text[:len(text)-len(rest)], "\n"))
			}
			if cells = append(cells, OneLine(cell)); len(cells) > MaxColumns {
				return errTooLarge
			} else if cells[len(cells)-1] != "" {
				next.cells = cells
			}
			more, rest = after != "" && after[0] != '\n', after[min(1, len(after)):]
		}
		if next.cells != nil && !visit(next) {
			break
		}
	}
	return nil
}

// cutCell stops before one of the ends. Package encoding/csv would not do: it either refuses a cell
// such as `"Big" valve`, or lets it take in the rows that follow.
func cutCell(text, ends string) (cell, rest string, closed bool) {
	text = strings.TrimLeft(text, " ")
	quoted := 0
	// A doubled mark in a quotation is read as the end of one and the start of another.
	for strings.HasPrefix(text[quoted:], `"`) {
		length := strings.IndexByte(text[quoted+1:], '"')
		if length < 0 {
			return "", "", false
		}
		quoted += length + len(`""`)
	}
	end := len(text)
	if at := strings.IndexAny(text[quoted:], ends); at >= 0 {
		end = quoted + at
	}
	if quoted > 0 && strings.TrimSpace(text[quoted:end]) == "" {
		return strings.ReplaceAll(text[1:quoted-1], `""`, `"`), text[end:], true
	}
	return text[:end], text[end:], !strings.Contains(text[:quoted], "\n")
}

func unclosedQuote(line int) error {
	return &fault.Error{
		Kind:    fault.Invalid,
		Code:    "document_quote",
		Message: fmt.Sprintf("A quotation mark on line %d is never closed, so the rows after it cannot be told apart.", line),
		Fix:     "Close it, or save the table again from a spreadsheet.",
	}
}

// table gathers rows into passages.
type table struct {
	out         *packer
	names       row
	lines       []string
	size        int
	first, last int
}

func (t *table) add(r row) {
	for rest := r.text(); rest != ""; {
		var piece string
		if piece, rest = cut(rest, passageSize); t.size+len(piece) > passageSize {
			t.flush()
		}
		if len(t.lines) == 0 {
			t.first = r.number
		}
		t.lines, t.size, t.last = append(t.lines, piece), t.size+len(piece)+1, r.number
	}
}

func (t *table) flush() {
	if len(t.lines) == 0 {
		return
	}
	place := fmt.Sprintf("rows %d–%d", t.first, t.last)
	if t.first == t.last {
		place = fmt.Sprint("row ", t.first)
	}
	t.out.flush()
	t.out.emit(place, strings.Join(slices.Insert(t.lines, 0, t.names.text()), "\n"))
	t.lines, t.size = nil, 0
}
