package document

import (
	"fmt"
	"strings"
	"unicode"
)

// readPlain gives each passage the line that it starts on.
func readPlain(text string, out *packer) {
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		out.add(paragraph)
	}
	if out.flush(); len(out.passages) < 2 {
		return
	}
	line := 1
	for i, passage := range out.passages {
		// Only white space has been left out, so a passage starts after as much else as came before it.
		start := len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace))
		line += strings.Count(text[:start], "\n")
		out.passages[i].Place = fmt.Sprint("line ", line)
		end := start
		for word := range strings.FieldsSeq(passage.Text) {
			end += strings.Index(text[end:], word) + len(word)
		}
		line, text = line+strings.Count(text[start:end], "\n"), text[end:]
	}
}

func readMarkdown(text string, out *packer) {
	var lines []string
	end := func() {
		out.add(strings.Join(lines, "\n"))
		lines = lines[:0]
	}
	// fence is what ends the code that a line is in.
	var fence string
	// Front matter has no headings either.
	if first, rest, _ := strings.Cut(text, "\n"); first == "---" && !strings.HasPrefix(rest, "\n") && strings.Contains(rest, "\n---\n") {
		fence, lines, text = first, []string{first}, rest
	}
	for line := range strings.SplitSeq(text, "\n") {
		if len(lines) > passageSize {
			end() // It is too long for one passage anyway.
		}
		bare := strings.TrimSpace(line)
		name := strings.TrimLeft(bare, "#")
		isCode := strings.HasPrefix(line, "    ") || strings.HasPrefix(line, "\t")
		switch level := len(bare) - len(name); {
		case fence != "":
			if lines = append(lines, line); strings.HasPrefix(bare, fence) && strings.Trim(bare, fence[:1]) == "" {
				fence = ""
			}
		case opensFence(bare) != "":
			fence, lines = opensFence(bare), append(lines, line)
		case bare == "":
			end()
		case level >= 1 && level <= 6 && strings.IndexAny(name, " \t") == 0 && !isCode:
			end()
			out.heading(level, headingName(name), line)
		case len(lines) == 1 && underlines(line, lines[0]):
			out.heading(1+strings.IndexByte("=-", line[0]), headingName(lines[0]), lines[0]+"\n"+line)
			lines = lines[:0]
		default:
			lines = append(lines, line)
		}
	}
	end()
}

// underlines is false of a rule below a list item, a quotation or another rule.
func underlines(line, above string) bool {
	first, _, _ := strings.Cut(above, " ")
	return len(line) > 1 && (strings.Trim(line, "=") == "" || strings.Trim(line, "-") == "") && strings.Trim(first, "-*+>") != ""
}

func opensFence(line string) string {
	for _, mark := range []string{"`", "~"} {
		if rest := strings.TrimLeft(line, mark); len(line)-len(rest) >= 3 && !strings.Contains(rest, "`") {
			return line[:len(line)-len(rest)]
		}
	}
	return ""
}

func headingName(text string) string {
	if open := strings.TrimRight(text, "#"); strings.HasSuffix(open, " ") {
		text = open
	}
	return OneLine(text)
}

// OneLine makes one space of each run of white space, and drops those at the ends.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
