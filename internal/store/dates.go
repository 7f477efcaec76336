package store

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// datesOf returns the year, the month and the day of the year of an entry's day: 2026, 05 and 0508.
func datesOf(day string) []string {
	if _, err := time.Parse(time.DateOnly, day); err != nil {
		return nil
	}
	return []string{day[:4], day[5:7], day[5:7] + day[8:]}
}

// dateReader finds dates in words: "8 May 2026", "May 8th", "the 8th of May", "2026-05-08" and "2026年5月8日".
type dateReader []word

// date returns what the word at i names of a date, as datesOf writes it, or nothing.
func (words dateReader) date(i int) string {
	if isYear(words.at(i)) {
		return words.at(i)
	}
	if month := words.month(i); month != 0 {
		return fmt.Sprintf("%02d", month)
	}
	day := words.number(i, 31)
	if day == 0 {
		return ""
	}
	before, after := i-1, i+1
	if words.at(before) == "月" {
		before--
	}
	if words.at(after) == "of" {
		after++
	}
	if month := cmp.Or(words.month(before), words.month(after)); month != 0 {
		return fmt.Sprintf("%02d%02d", month, day)
	}
	return ""
}

func (words dateReader) at(i int) string {
	if i < 0 || i >= len(words) {
		return ""
	}
	return words[i].folded
}

// number reads one from 1 to most, also as an ordinal. It is 0 for any other word.
func (words dateReader) number(i, most int) int {
	digits := words.at(i)
	for _, ending := range []string{"st", "nd", "rd", "th"} {
		digits = strings.TrimSuffix(digits, ending)
	}
	if n, err := strconv.Atoi(digits); err == nil && n <= most {
		return n
	}
	return 0
}

func (words dateReader) month(i int) int {
	name, before := words.at(i), words.at(i-1)
	if words.at(i+1) == "月" || isYear(before) && words[i-1].paired {
		return words.number(i, 12)
	}
	// The likes of "may" are ordinary words too, unless something makes a date of them.
	if len(name) > 3 || len(words) == 1 || slices.Contains([]string{"in", "of", "last", "since", "during"}, before) ||
		words.number(i-1, 31) != 0 || words.number(i+1, 9999) != 0 {
		return monthOf(name)
	}
	return 0
}

// monthOf reads the English name of a month, or its first three letters. It is 0 for any other word.
func monthOf(folded string) int {
	for month := time.January; month <= time.December; month++ {
		if name := month.String(); strings.EqualFold(folded, name) || strings.EqualFold(folded, name[:3]) {
			return int(month)
		}
	}
	return 0
}

func isYear(folded string) bool {
	return len(folded) == 4 && folded >= "1900" && folded < "2100" && strings.Trim(folded, "0123456789") == ""
}
