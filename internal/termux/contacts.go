package termux

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"joey/internal/tool"
)

// Contact is a name with the one number that Termux:API gives for it.
type Contact struct {
	Name   string `json:"name"`
	Number string `json:"number"`
}

// IsCopyOf reports whether this is the same entry, as two accounts often hold it.
func (c Contact) IsCopyOf(other Contact) bool {
	return c == other || c.Name == other.Name && SameNumber(c.Number, other.Number)
}

// Contacts returns every contact that has a number.
func (p *Phone) Contacts(ctx context.Context) ([]Contact, error) {
	all, err := readList[Contact](ctx, p, ContactList)
	if err != nil {
		return nil, err
	}
	p.contacts.Store(&all)
	return slices.Clone(all), nil
}

// NameOf says whose number this was when the contacts were last read. It starts no command.
func (p *Phone) NameOf(number string) string {
	if known := p.contacts.Load(); known != nil {
		// Only the very same digits count: a number that merely ends alike may be a stranger's.
		if i := slices.IndexFunc(*known, func(c Contact) bool { saved, ok := reduce(c.Number); return ok && saved == number }); i >= 0 {
			return (*known)[i].Name
		}
	}
	return ""
}

// Likeness is how well a name fits what was asked for.
type Likeness int

// The degrees of likeness, from none to the whole name.
const (
	Unlike Likeness = iota
	// PartOfWord is "Den" for Dentist: a guess.
	PartOfWord
	// WholeWords is "Dentist" for "Dentist (Main Street)".
	WholeWords
	WholeName
)

// Fit returns a function that says how well a name fits a query, whatever their case, accents and emoji.
func Fit(query string) func(name string) Likeness {
	wanted := words(query)
	return func(name string) Likeness {
		has := words(name)
		joined := strings.Join(has, "")
		switch {
		case len(wanted) == 0 && name == query, len(wanted) > 0 && joined == strings.Join(wanted, ""):
			return WholeName
		case len(wanted) == 0:
			return Unlike
		case !slices.ContainsFunc(wanted, func(word string) bool { return !slices.Contains(has, word) }):
			return WholeWords
		case !slices.ContainsFunc(wanted, func(word string) bool { return !strings.Contains(joined, word) }):
			return PartOfWord
		}
		return Unlike
	}
}

// Best returns the contacts that fit a name best, each number once, and how well they fit.
func Best(contacts []Contact, name string) (best []Contact, likeness Likeness) {
	fit := Fit(name)
	for _, contact := range contacts {
		switch this := fit(contact.Name); {
		case this > likeness:
			best, likeness = []Contact{contact}, this
		case this == likeness && this > Unlike:
			best = append(best, contact)
		}
	}
	// Two accounts often hold the same person. So many matches are refused anyway.
	const worthComparing = 50
	for i := min(len(best), worthComparing) - 1; i > 0; i-- {
		if slices.ContainsFunc(best[:i], func(c Contact) bool { return SameNumber(c.Number, best[i].Number) }) {
			best = slices.Delete(best, i, i+1)
		}
	}
	return best, likeness
}

// words keeps "Mum's" whole, so that it is not taken for "Mum".
func words(text string) []string {
	joined := strings.ReplaceAll(strings.ReplaceAll(tool.Fold(text), "'", ""), "’", "")
	return strings.FieldsFunc(joined, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Number, unicode.Mark) })
}
