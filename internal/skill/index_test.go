package skill_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func (s *shelf) fill(count int) {
	for i := range count {
		name := fmt.Sprintf("monthly-report-number-%02d", i)
		s.copy(name+"/SKILL.md", md(name, "Use when the owner wants a report of the month. "+strings.Repeat("每月的报告。", 10)))
	}
}

func TestTheIndexGivesUpDescriptionsAndThenNames(t *testing.T) {
	for _, row := range []struct {
		skills int
		ends   string
	}{
		{2, "每月的报告。"}, {12, "wants a report of the month.…"}, {30, "number-28, monthly-report-number-29"}, {50, "number-40, 9 more in skill_list"},
	} {
		s := newShelf(t)
		s.fill(row.skills)
		if index := s.Index(1100); !strings.HasSuffix(index, row.ends) {
			t.Errorf("the index of %d skills is\n%s", row.skills, index)
		}
		for room := 0; room < 3000; room += 37 {
			if index := s.Index(room); len(index) > room || !utf8.ValidString(index) || index != s.Index(room) {
				t.Fatalf("the index of %d skills in %d bytes is %q", row.skills, room, index)
			}
		}
	}
}

func TestAMessageBringsTheLinesThatTheIndexHadNoRoomFor(t *testing.T) {
	s := newShelf(t)
	s.copy("pdf/SKILL.md", md("pdf", "Merge, split and fill forms."), "bus/SKILL.md", md("bus", "查询公交车到站时间"),
		"plants/SKILL.md", md("plants", "Says when the tomatoes need watering."), "hidden/SKILL.md", md("hidden", "Watering tomatoes"))
	ok(t, s.Switch("hidden", false, ""))
	matching := func(room int, message string) []string {
		_, lines := s.Offer(room, message)
		return lines
	}
	same(t, matching(1100, "merge these PDFs"), nil)

	s.fill(50)
	same(t, matching(20_000, "merge these PDFs"), nil)
	for message, lines := range map[string][]string{
		"merge these PDFs":           {"- pdf: Merge, split and fill forms."},
		"Should I water my tomato?":  {"- plants: Says when the tomatoes need watering."},
		"公交车几点到":                     {"- bus: 查询公交车到站时间"},
		"hello":                      nil,
		"fill the tank":              nil,
		"the owner wants the report": nil,
	} {
		same(t, matching(1100, message), lines)
	}
	same(t, len(matching(1100, "a pdf on the bus, about plants")), 2)
}
