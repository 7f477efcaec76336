package document

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"joey/internal/fault"
)

const (
	// separators are in the order that settles a tie: a comma may be a decimal one.
	separators = "\t;,|"
	// sampled is how many rows tell a table's separator and its column names.
	sampled = 30
)

type row struct {
	// number is as a spreadsheet shows it.
	number int
	cells  []string
}

func (r row) text() string { return strings.Join(r.cells, " | ") }

// readCSV starts each passage with the names of the columns.
func readCSV(text string, out *packer) error {
	for line := range strings.Lines(text) {
		// A row is in memory whole, at dozens of bytes for each cell.
		if slices.ContainsFunc([]rune(separators), func(r rune) bool { return strings.Count(line, string(r)) >= MaxColumns }) {
			return errTooLarge
		}
	}
	text, separator := findSeparator(text)
	var sample []row
	_ = eachRow(text, separator, func(r row) bool { // Reading it all meets the same error.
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
	for _, r := range sample {
		if len(r.cells) >= usual {
			return r
		}
	}
	return row{}
}

// findSeparator takes the one that a first line names, as Excel's may, or else the one that parts the most rows alike.
func findSeparator(text string) (rest string, separator rune) {
	first, rest, _ := strings.Cut(text, "\n")
	separator, best := ',', 0
	for _, candidate := range separators {
		if strings.EqualFold(strings.Trim(first, `"`), "sep="+string(candidate)) {
			return rest, candidate
		}
		rows, seen := map[int]int{}, 0
		_ = eachRow(text, candidate, func(r row) bool { // A wrong one may well meet an error.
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
func eachRow(text string, separator rune, visit func(row) bool) error {
	reader := csv.NewReader(strings.NewReader(text + "\n"))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.TrimLeadingSpace = separator, -1, true, separator != '\t'
	// A spreadsheet counts blank lines as rows, and not the line breaks in a cell.
	for breaks := 0; ; {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		line, _ := reader.FieldPos(0)
		// Only a quotation mark that is never closed takes in the line break that was added.
		if reader.InputOffset() > int64(len(text)) && strings.HasSuffix(cells[len(cells)-1], "\n") && !strings.HasSuffix(text, "\n\"") {
			return &fault.Error{
				Kind:    fault.Invalid,
				Code:    "document_quote",
				Message: fmt.Sprintf("A quotation mark in the row on line %d is never closed, so the rows after it cannot be told apart.", line),
				Fix:     "Close it, or save the table again from a spreadsheet.",
			}
		}
		next := row{number: line - breaks}
		for i, cell := range cells {
			breaks += strings.Count(cell, "\n")
			if cells[i] = OneLine(cell); cells[i] != "" {
				next.cells = cells[:i+1]
			}
		}
		if next.cells != nil && !visit(next) {
			return nil
		}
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
