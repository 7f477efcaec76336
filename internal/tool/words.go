package tool

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"
)

// anyNumber stands for each number, so that the keyword "at 7" fits "at 6:30" and "at nine".
const anyNumber = "#"

const hanNumerals = "零一二两三四五六七八九十半"

var numberWords = strings.Fields("two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty fifty")

// split returns the words of text. Chinese has no spaces, so each of its characters is a word.
func split(text string) []string {
	var spaced strings.Builder
	for _, r := range strings.ToLower(text) {
		switch {
		case unicode.IsDigit(r) || r > unicode.MaxASCII && strings.ContainsRune(hanNumerals, r):
			spaced.WriteString(" " + anyNumber + " ")
		case unicode.Is(unicode.Han, r):
			spaced.WriteString(" " + string(r) + " ")
		case r == '\'' || r == '’': // People leave it out as often as not.
		case unicode.IsLetter(r):
			spaced.WriteRune(r)
		default:
			spaced.WriteByte(' ')
		}
	}
	var words []string
	for word := range strings.FieldsSeq(spaced.String()) {
		if slices.Contains(numberWords, word) {
			word = anyNumber
		}
		if word != anyNumber || len(words) == 0 || words[len(words)-1] != anyNumber {
			words = append(words, word)
		}
	}
	return words
}

func stem(word string) string {
	if len(word) < 3 || word[0] >= utf8.RuneSelf {
		return word
	}
	return english.Stem(word, false)
}

func stems(words []string) []string {
	found := make([]string, len(words))
	for i, word := range words {
		found[i] = stem(word)
	}
	return found
}

// phrases returns every distinct run of words, up to the longest that is indexed.
func phrases(words []string) []string {
	var found []string
	for i := range words {
		for end := i + 1; end <= min(i+longestPhrase, len(words)); end++ {
			found = append(found, strings.Join(words[i:end], " "))
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// slips returns a long word as thumbs mistype it: with an inner letter dropped, or two of them swapped.
func slips(word string) (typed []string) {
	const shortestSwapped, shortestDropped = 5, 7
	if len(word) < shortestSwapped || word[0] >= utf8.RuneSelf {
		return nil
	}
	for i := 1; i < len(word)-1; i++ {
		typed = append(typed, word[:i]+word[i+1:i+2]+word[i:i+1]+word[i+2:])
		if len(word) >= shortestDropped {
			typed = append(typed, word[:i]+word[i+1:])
		}
	}
	return typed
}
