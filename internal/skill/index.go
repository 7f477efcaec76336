package skill

import (
	"cmp"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"unicode"

	"github.com/kljensen/snowball/english"

	"joey/internal/tool"
)

const (
	// longestLine and shortestLine bound the bytes of a description in a prompt. Less than the second says nothing.
	longestLine  = 400
	shortestLine = 40
	mostMatches  = 2
	// longestMessage keeps a pasted document from costing more than its ends, where the request is.
	longestMessage = 2048
)

// Offer is what a turn's prompt says of the skills.
//
// The index is in at most room bytes, with no line end after the last. As room runs out it shortens the descriptions,
// then gives names alone, and then says how many more there are. Matching has the lines of up to two skills
// that the message points to, and whose description the index cut or left out.
func (l *Library) Offer(room int, message string) (index string, matching []string) {
	skills, err := l.Usable()
	if err != nil {
		slog.Warn("could not list the skills", "error", err)
	}
	skills = slices.DeleteFunc(skills, func(s Skill) bool { return s.Waiting })
	width := widthFor(skills, room)
	if width == 0 {
		return names(skills, room), matches(skills, width, message)
	}
	lines := make([]string, len(skills))
	for i, s := range skills {
		lines[i] = s.line(width)
	}
	return strings.Join(lines, "\n"), matches(skills, width, message)
}

// widthFor is the most bytes that each description can have, or 0 if only names fit.
func widthFor(skills []Skill, room int) int {
	for width := longestLine; width >= shortestLine; width -= 10 {
		size := -1
		for _, s := range skills {
			size += len("- : \n") + len(s.Name) + min(len(s.Description), width)
		}
		if size <= room {
			return width
		}
	}
	return 0
}

func (s Skill) line(width int) string {
	text := s.Description
	if len(text) > width {
		text = tool.Prefix(text, width-len("…"))
		if space := strings.LastIndexByte(text, ' '); space > len(text)*3/4 {
			text = text[:space]
		}
		text += "…"
	}
	return "- " + s.Name + ": " + text
}

func names(skills []Skill, room int) string {
	all := make([]string, len(skills))
	for i, s := range skills {
		all[i] = s.Name
	}
	if line := strings.Join(all, ", "); len(line) <= room {
		return line
	}
	fitting, listed := "", ""
	for i, name := range all {
		line := fmt.Sprintf("%s%d more in skill_list", listed, len(all)-i)
		if len(line) > room {
			break
		}
		fitting, listed = line, listed+name+", "
	}
	return fitting
}

func matches(skills []Skill, width int, message string) (lines []string) {
	isCut := func(s Skill) bool { return width < min(len(s.Description), longestLine) }
	if !slices.ContainsFunc(skills, isCut) {
		return nil
	}
	if len(message) > longestMessage {
		message = message[:longestMessage/2] + " " + message[len(message)-longestMessage/2:]
	}
	for _, s := range pointedTo(skills, message) {
		if isCut(s) && len(lines) < mostMatches {
			lines = append(lines, s.line(longestLine))
		}
	}
	return lines
}

// What a word counts for, before it is shared among the skills that have it.
const (
	inName        = 2.0
	inDescription = 1.0
	// pointed takes a word of the name or two of the description, which few other skills have.
	pointed = 1.2
)

// pointedTo keeps the skills that share enough words with a text, best first.
func pointedTo(skills []Skill, text string) []Skill {
	scores := map[string]float64{}
	for _, word := range words(text) {
		holders := map[string]float64{}
		for _, s := range skills {
			if weight := s.weights()[word]; weight > 0 {
				holders[s.Name] = weight
			}
		}
		for name, weight := range holders {
			scores[name] += weight * 2 / float64(1+len(holders))
		}
	}
	ranked := slices.DeleteFunc(skills, func(s Skill) bool { return scores[s.Name] < pointed })
	slices.SortStableFunc(ranked, func(a, b Skill) int { return cmp.Compare(scores[b.Name], scores[a.Name]) })
	return ranked
}

func weigh(name, description string) map[string]float64 {
	weights := map[string]float64{}
	for _, word := range words(description) {
		weights[word] = inDescription
	}
	for _, word := range words(name) {
		weights[word] = inName
	}
	return weights
}

// words returns each stem of a text once. Chinese and Japanese have no spaces, so there each two characters are a word.
func words(text string) (found []string) {
	var spaced strings.Builder
	var last rune
	for _, r := range tool.Fold(text) {
		unspaced := r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
		if unspaced && last != 0 {
			found = append(found, string([]rune{last, r}))
		}
		if last = 0; unspaced {
			last = r
		}
		if unspaced || !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) {
			r = ' '
		}
		spaced.WriteRune(r)
	}
	for word := range strings.FieldsSeq(spaced.String()) {
		if len(word) > 1 && !english.IsStopWord(word) {
			found = append(found, strings.TrimSuffix(english.Stem(word, false), "s")) // The stemmer leaves "PDFs" as it is.
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}
