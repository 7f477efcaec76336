package store

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"

	"pgregory.net/rapid"

	"joey/internal/fault/faulttest"
	"joey/internal/proptest"
)

type failer interface {
	Helper()
	Fatal(...any)
}

func exec(t failer, s *Store, statement string, args ...any) {
	t.Helper()
	if _, err := s.writer.ExecContext(context.Background(), statement, args...); err != nil {
		t.Fatal(err)
	}
}

func addBody(t failer, s *Store, session, body string) {
	t.Helper()
	exec(t, s, "INSERT OR IGNORE INTO sessions (id, title, created_at, updated_at) VALUES (?1, 'About ' || ?1, 1, 1)", session)
	exec(t, s, "INSERT INTO messages (session_id, turn_id, created_at, body) VALUES (?, 'turn', 5000, ?)", session, body)
}

func say(t failer, s *Store, session, role, text string) {
	t.Helper()
	body, _ := json.Marshal(map[string]string{"role": role, "text": text})
	addBody(t, s, session, string(body))
}

func search(t failer, s *Store, query string) []Hit {
	t.Helper()
	hits, _, err := s.SearchMessages(context.Background(), query, "", maxHits)
	if err != nil {
		t.Fatal(err)
	}
	return hits
}

// bracketed shows the marks as the page would place them.
func bracketed(snippet string, marks [][2]int) string {
	units := utf16.Encode([]rune(snippet))
	for _, mark := range slices.Backward(marks) {
		units = slices.Insert(slices.Insert(units, mark[1], ']'), mark[0], '[')
	}
	return string(utf16.Decode(units))
}

func wantFound(t failer, s *Store, query string, want ...string) {
	t.Helper()
	var got []string
	for _, hit := range search(t, s, query) {
		got = append(got, bracketed(hit.Snippet, hit.Marks))
	}
	if !slices.Equal(got, want) {
		t.Fatal(fmt.Sprintf("searching for %q found %q, want %q", query, got, want))
	}
}

func number(t failer, s *Store, query string) (n int) {
	t.Helper()
	if err := s.writer.QueryRowContext(context.Background(), query).Scan(&n); err != nil {
		t.Fatal(err)
	}
	return n
}

func TestSearchReadsWhatPeopleType(t *testing.T) {
	s := open(t, t.TempDir())
	for _, row := range []struct{ claim, text, query, want string }{
		{"words match in any order", "Call the dentist on Tuesday", "tuesday dentist", "Call the [dentist] on [Tuesday]"},
		{"all words must match", "Call the dentist", "dentist plumber", ""},
		{"the last word is a prefix", "Call the dentist", "call dent", "[Call] the [dentist]"},
		{"another may be the start of a word", "Call the dentist", "dent call", "[Call] the [dentist]"},
		{"but not by two letters", "Call the dentist", "de call", ""},
		{"a word finds its other forms", "She paints doors", "painting door", "She [paints] [doors]"},
		{"and the irregular ones", "The children went and bought mice", "buy mouse child going", "The [children] [went] and [bought] [mice]"},
		{"an irregular one finds the rest", "We go swimming", "swam went", "We [go] [swimming]"},
		{"an unfinished word may be longer than its stem", "running happily", "runni", "[running] happily"},
		{"a quoted word is as typed", "doors", `"door"`, ""},
		{"a quoted phrase has no stems", "running shoes", `"running shoes"`, "[running shoes]"},
		{"a phrase ends with the text", "red doors", `"doors door"`, ""},
		{"the end of a compound", "a new smartphone", "phones", "a new [smartphone]"},
		{"a German one", "Krankenversicherung zahlen", "Versicherung zahlen", "[Krankenversicherung] [zahlen]"},
		{"the inside of one", "Krankenversicherungskarte", "versicherung", "[Krankenversicherungskarte]"},
		{"but not after a letter or two", "the flight", "light", ""},
		{"nor in quotes", "smartphone", `"phone"`, ""},
		{"a hyphen may be left out", "the Wi-Fi is down", "wifi down", "the [Wi-Fi] is [down]"},
		{"or put in", "check email", "e-mail check", "[check] [email]"},
		{"stop words are words", "tickets for The Who", "the who", "tickets for [The] [Who]"},
		{"a Japanese long vowel", "コーヒーmilk", "milk コーヒー", "[コーヒーmilk]"},
		{"quotes make a phrase", "red door, door red", `"red door"`, "[red door], door red"},
		{"a phrase keeps its order", "the door is red", `"red door"`, ""},
		{"a keyboard's curly quotes count", "the door is red", "“red door”", ""},
		{"a closed phrase is finished", "red doors", `"red door"`, ""},
		{"an open phrase is not", "red doors", `"red do`, "[red doors]"},
		{"case and accents do not matter", "Le CAFÉ de Łódź", "cafe lodz", "Le [CAFÉ] de [Łódź]"},
		{"nor in the query", "a creme brulee", "CRÈME brûlée", "a [creme] [brulee]"},
		{"nor how an accent is stored", "cafe\u0301 open", "café", "[cafe\u0301] open"},
		{"ß is ss", "Hauptstraße", "HAUPTSTRASSE", "[Hauptstraße]"},
		{"Greek and Cyrillic fold", "ΟΔΌΣ Ёлка", "οδος елка", "[ΟΔΌΣ] [Ёлка]"},
		{"full-width letters are letters", "ＷｉＦｉ密码", "wifi", "[ＷｉＦｉ]密码"},
		{"one Chinese character", "明天去看牙医。", "牙", "明天去看[牙]医。"},
		{"a Chinese word", "明天去看牙医。", "牙医", "明天去看[牙医]。"},
		{"a Chinese word keeps its order", "医生说牙很好", "牙医", ""},
		{"Chinese words apart", "明天去看牙医。", "牙医，明天", "[明天]去看[牙医]。"},
		{"Chinese beside Latin", "打开wifi设置", "wifi设置", "打开[wifi设置]"},
		{"Japanese", "明日ガスを止める", "ガス", "明日[ガス]を止める"},
		{"Korean before a particle", "학교에 갑니다", "학교 갑니다", "[학교]에 [갑니다]"},
		{"Thai", "ไปโรงเรียนวันนี้", "โรงเรียน", "ไป[โรงเรียน]วันนี้"},
		{"a Hindi vowel is no accent", "कुल", "कल", ""},
		{"an Arabic one is optional", "كَتَبَ", "كتب", "[كَتَبَ]"},
		{"marks count UTF-16 units", "🎂🎂 for 𠮷 Mum", "mum 𠮷", "🎂🎂 for [𠮷] [Mum]"},
		{"an emoji is a word", "cake🎂time", "🎂", "cake[🎂]time"},
		{"either apostrophe", "I don’t think so", "don't", "I [don’t] think so"},
		{"a number with a dash", "ring 555-0100 or 555-0199", "555-0100", "ring [555-0100] or 555-0199"},
		{"operators are words", "cats or dogs", "cats OR birds", ""},
		{"syntax is punctuation", "words near (this) not that", "words: NEAR(^this* -NOT {that}", "[words] [near] ([this]) [not] [that]"},
		{"punctuation alone finds nothing", `a "*" b`, `"*" (`, ""},
		{"so does nothing", "a", "  ", ""},
		{"a snippet is one line of plain text", "<b>one</b>\n\n\ttwo", "two", "<b>one</b> [two]"},
		{"a NUL ends nothing", "one\x00two", "\x00two\xff", "one\x00[two]"},
		{"a very long word", strings.Repeat("k", 100), strings.Repeat("k", 90), "[" + strings.Repeat("k", 100) + "]"},
	} {
		t.Run(row.claim, func(t *testing.T) {
			exec(t, s, "DELETE FROM sessions")
			say(t, s, "a", "user", row.text)
			wantFound(t, s, row.query, slices.DeleteFunc([]string{row.want}, func(w string) bool { return w == "" })...)
		})
	}
}

func TestSearchFindsOnlyWhatWasSaid(t *testing.T) {
	s := open(t, t.TempDir())
	say(t, s, "a", "user", "boiler one")
	say(t, s, "a", "tool", "boiler result")
	addBody(t, s, "a", `{"role":"assistant","reasoning":"boiler","context":"boiler","calls":[{"arguments":"boiler"}]}`)
	addBody(t, s, "a", `{"role":"user","text":"boiler`)
	say(t, s, "b", "assistant", "boiler two")
	wantFound(t, s, "boiler", "[boiler] two", "[boiler] one")
	hit := search(t, s, "two")[0]
	if hit.SessionID != "b" || hit.Title != "About b" || hit.TurnID != "turn" || hit.Role != "assistant" ||
		hit.MessageID != 5 || hit.CreatedAt.Unix() != 5 {
		t.Errorf("the hit is %+v", hit)
	}
	exec(t, s, "DELETE FROM sessions WHERE id = 'a'")
	wantFound(t, s, "boiler", "[boiler] two")
}

func TestSearchPages(t *testing.T) {
	s := open(t, t.TempDir())
	const total = 2*batchEntries + 22
	for range total {
		say(t, s, "a", "user", "again")
	}
	want := int64(total)
	for cursor := ""; cursor != "" || want == total; {
		hits, next, err := s.SearchMessages(t.Context(), "again", cursor, 50)
		if err != nil || len(hits) != 50 {
			t.Fatalf("after %q came %d hits (%v), want 50", cursor, len(hits), err)
		}
		for _, hit := range hits {
			if hit.MessageID != want {
				t.Fatalf("got message %d, want %d", hit.MessageID, want)
			}
			want--
		}
		cursor = next
	}
	if want != 0 {
		t.Errorf("%d messages were on no page", want)
	}
	_, _, err := s.SearchMessages(t.Context(), "again", "soon", 1)
	faulttest.Want(t, err, "bad_cursor")
	_, _, err = s.SearchMessages(t.Context(), strings.Repeat("a ", 251), "", 1)
	faulttest.Want(t, err, "search_too_long", "500")
}

func TestPartsOfWordsComeAfterWholeOnesOnEveryPage(t *testing.T) {
	s := open(t, t.TempDir())
	for _, text := range []string{"phone", "smartphone", "phones", "earphones", "phone smartphone", "telephone"} {
		say(t, s, "a", "user", text)
	}
	for limit := 1; limit <= 7; limit++ {
		var got []int64
		for cursor := ""; cursor != "" || got == nil; {
			hits, next, err := s.SearchMessages(t.Context(), "phone", cursor, limit)
			if err != nil || len(hits) == 0 {
				t.Fatalf("after %q came nothing (%v)", cursor, err)
			}
			for _, hit := range hits {
				got = append(got, hit.MessageID)
			}
			cursor = next
		}
		if want := []int64{5, 3, 1, 6, 4, 2}; !slices.Equal(got, want) {
			t.Errorf("pages of %d gave %v, want %v", limit, got, want)
		}
	}
}

func TestSnippetShowsWhereMostWordsAre(t *testing.T) {
	filler := strings.Repeat("filler ", 60)
	for _, row := range []struct{ text, query, want string }{
		{
			"boiler " + filler + "the boiler leaks " + filler, "boiler leak",
			"…" + strings.Repeat("filler ", 5) + "the [boiler] [leaks]" + strings.Repeat(" filler", 15) + "…",
		},
		{filler + "end", "end", "…" + strings.Repeat("filler ", 22) + "[end]"},
		{
			strings.Repeat("天", 300) + "牙医" + strings.Repeat("天", 300), "牙医",
			"…" + strings.Repeat("天", 40) + "[牙医]" + strings.Repeat("天", 118) + "…",
		},
		{strings.Repeat("k", 300), "k", "[" + strings.Repeat("k", 160) + "]…"},
	} {
		query, err := parseQuery(row.query)
		faulttest.OK(t, err)
		if got := bracketed(query.snippet(row.text)); got != row.want {
			t.Errorf("the snippet for %q is\n%q, want\n%q", row.query, got, row.want)
		}
	}
}

func TestAnyTextIsFoundByItself(t *testing.T) {
	s := open(t, t.TempDir())
	proptest.Check(t, func(t *rapid.T) {
		exec(t, s, "DELETE FROM sessions")
		text := rapid.StringN(0, 300, -1).Draw(t, "text")
		say(t, s, "a", "user", text)
		hits := search(t, s, text)
		if found := len(hits) == 1 && len(hits[0].Marks) > 0; found != (len(split(text)) > 0) {
			t.Fatalf("found %+v", hits)
		}
		for _, hit := range hits {
			if !utf8.ValidString(hit.Snippet) || utf8.RuneCountInString(bracketed(hit.Snippet, hit.Marks)) > snippetLength+2+2*len(hit.Marks) {
				t.Fatalf("the snippet is %q", hit.Snippet)
			}
		}
	})
}

func TestTheIndexAndTheMarksAgree(t *testing.T) {
	s := open(t, t.TempDir())
	pieces := strings.Fields("run ran phone smart y i e s es ed ing ly ble bility ation al ize ness sky die 7 é 牙 医 -")
	word := rapid.Custom(func(t *rapid.T) string {
		return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 4).Draw(t, "pieces"), "")
	})
	proptest.Check(t, func(t *rapid.T) {
		exec(t, s, "DELETE FROM sessions")
		texts := rapid.SliceOfN(word, 20, 20).Draw(t, "texts")
		for _, text := range texts {
			say(t, s, "a", "user", text)
		}
		typed := word.Draw(t, "query")
		wanted, _ := parseQuery(typed)
		var marked int
		for _, text := range texts {
			if _, marks := wanted.snippet(text); len(marks) > 0 {
				marked++
			}
		}
		if hits := search(t, s, typed); len(hits) != marked || slices.ContainsFunc(hits, func(h Hit) bool { return h.Marks == nil }) {
			t.Fatalf("%d texts get marks, and the search found %+v", marked, hits)
		}
	})
}
