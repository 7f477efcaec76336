package store

import (
	"fmt"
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

// dateAt returns what the word at i names of a date, as datesOf writes it, or nothing.
// It reads "8 May 2026", "May 8th", "the 8th of May", "2026-05-08" and "2026年5月8日".
func dateAt(words []word, i int) string {
	at := func(offset int) string {
		if i+offset < 0 || i+offset >= len(words) {
			return ""
		}
		return words[i+offset].folded
	}
	number := func(offset, most int) int {
		digits := at(offset)
		if len(digits) > 2 && strings.Contains("st nd rd th", digits[len(digits)-2:]) {
			digits = digits[:len(digits)-2]
		}
		if n, err := strconv.Atoi(digits); err == nil && n <= most {
			return n
		}
		return 0
	}
	month := func(offset int) int {
		switch name := at(offset); {
		case name == "":
			return 0
		case at(offset+1) == "月", isYear(at(offset-1)) && words[i+offset-1].paired:
			return number(offset, 12)
		// These are ordinary words too, unless something makes a date of them.
		case len(name) == 3 && len(words) > 1 && !strings.Contains(" in of last since during ", " "+at(offset-1)+" ") &&
			number(offset-1, 31) == 0 && number(offset+1, 9999) == 0:
			return 0
		default:
			return monthOf(name)
		}
	}
	if isYear(at(0)) {
		return at(0)
	}
	if m := month(0); m != 0 {
		return fmt.Sprintf("%02d", m)
	}
	if day := number(0, 31); day != 0 {
		for _, m := range []struct {
			offset int
			beside bool
		}{{-1, true}, {1, true}, {2, at(1) == "of"}, {-2, at(-1) == "月"}} {
			if m.beside && month(m.offset) != 0 {
				return fmt.Sprintf("%02d%02d", month(m.offset), day)
			}
		}
	}
	return ""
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
