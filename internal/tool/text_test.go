package tool_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"joey/internal/proptest"
	"joey/internal/tool"
)

func TestVisible(t *testing.T) {
	for _, hidden := range "\x00\r\x1b\x7f\u0085\u00ad\u034f\u061c\u115f\u200b\u200d\u2028\u202e\u2066\u2800\u3164\ufe0f\ufeff\U000e0041\U000e0100" {
		if got, want := tool.Visible("a"+string(hidden)), fmt.Sprintf("a⟦U+%04X⟧", hidden); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if plain := "Grüße, 你好, שלום, é ❤️ 👍🏽\n\tok"; tool.Visible(plain) != plain {
		t.Errorf("ordinary text became %q", tool.Visible(plain))
	}
	if got := tool.Visible("❤\ufe0f\ufe0f"); got != "❤\ufe0f⟦U+FE0F⟧" {
		t.Errorf("a run of selectors became %q", got)
	}
}

func TestPagesReassemble(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		record := tool.Record{ID: "id", Result: &tool.Result{Status: tool.OK, Data: tool.JSON(rapid.String().Draw(t, "data"))}}
		limit, whole := rapid.IntRange(utf8.UTFMax, 40).Draw(t, "limit"), ""
		for cut := true; cut; {
			var page string
			page, cut = record.Page(len(whole), limit)
			text, note, _ := strings.Cut(page, "\n")
			whole += text
			if text == "" || len(text) > limit || !utf8.ValidString(text) || cut != strings.Contains(note, fmt.Sprintf(`"offset":%d}`, len(whole))) {
				t.Fatalf("bad page %q", page)
			}
		}
		if whole != record.Result.Text() {
			t.Fatalf("got %q, want %q", whole, record.Result.Text())
		}
	})
}

func TestVisibleLeavesJoinersThatAreSpelling(t *testing.T) {
	for text, want := range map[string]string{
		"👨\u200d👩\u200d👧": "👨\u200d👩\u200d👧", "می\u200cروم": "می\u200cروم",
		"r\u200dm": "r⟦U+200D⟧m", "👨\u200d\u200d👧": "👨⟦U+200D⟧⟦U+200D⟧👧",
	} {
		if got := tool.Visible(text); got != want {
			t.Errorf("Visible(%q) = %q", text, got)
		}
	}
}
