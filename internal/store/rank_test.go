package store

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"joey/internal/fault/faulttest"
	"joey/internal/proptest"
)

var noon = time.Date(2026, time.February, 3, 12, 0, 0, 0, time.UTC)

func memorise(t failer, s *Store, at time.Time, texts ...string) {
	t.Helper()
	for _, text := range texts {
		exec(t, s, "INSERT INTO memories VALUES (NULL, hex(randomblob(8)), '', ?, ?, ?, 1, '', '', '', 0, '', 0)", text, Millis(at), at.Format(time.DateOnly))
	}
}

func filler(count int, format string) (texts []string) {
	for i := range count {
		texts = append(texts, fmt.Sprintf(format, 5000+i))
	}
	return texts
}

func rank(t failer, s *Store, c Corpus, question string, limit int) (texts []string, found []Ranked) {
	t.Helper()
	found, err := s.Rank(context.Background(), c, question, limit)
	for _, match := range found {
		var text string
		if err == nil {
			err = s.writer.QueryRowContext(context.Background(), c.sql("SELECT trim(text) FROM #_entries WHERE id = ?"), match.ID).Scan(&text)
		}
		texts = append(texts, text)
	}
	if err != nil {
		t.Fatal(err)
	}
	return texts, found
}

func wantRanked(t failer, s *Store, c Corpus, question string, want ...string) {
	t.Helper()
	if got, _ := rank(t, s, c, question, 10); !slices.Equal(got, want) {
		t.Fatal(fmt.Sprintf("%q found %q, want %q", question, got, want))
	}
}

// inEveryState checks a memory that is small enough to be read whole, and the same one through its index.
func inEveryState(t *testing.T, s *Store, check func()) {
	t.Helper()
	check()
	memorise(t, s, noon.AddDate(-3, 7, 9), filler(2*maxUnindexed, "filler %d")...)
	index(t, s)
	check()
}

func TestRankOrdersFacts(t *testing.T) {
	s := open(t, t.TempDir())
	// In each row the entries are stored in their order, in one second, and want is by their positions.
	for _, row := range []struct {
		claim, question, entries string
		want                     []int
	}{
		{"any word is enough, and more are better", "boiler leak kitchen", "boiler leaks|new kitchen|gym", []int{0, 1}},
		{"a rare word counts for more", "green tea", "likes tea|green door|hates tea", []int{1, 2, 0}},
		{"stop words count for nothing", "Where is my key?", "where is my hat|key under mat", []int{1}},
		{"facts lend their neighbours nothing", "dentist", "gym|Dentist at nine|bins", []int{1}},
		{"nor do labelled ones", "boiler", "Gym: 7|Plumber: boiler|Bins: 9", []int{1}},
		{"facts that look like a dialogue lend less than they hold", "boilers", "Mum: boiler?|Gym: today|Mum: tea", []int{0, 2, 1}},
		{"the newer of two equals is first", "wifi code", "wifi code 1234|wifi router|the wifi code has been 9876 since the move", []int{2, 0, 1}},
		{"an answer comes after its question", "gate code", "What is the gate code?|It is 4471|gym", []int{0, 1}},
		{"the word as typed is before its forms", "universe", "universe|university", []int{0, 1}},
		{"irregular forms", "What did the child buy?", "children bought sweets|bought milk", []int{0, 1}},
		{"whole words are before parts", "phone", "old phones|smartphone smartphone|phonebook|gym", []int{0, 2, 1}},
		{"a compound", "Versicherung", "Krankenversicherung: 12|Miete", []int{0}},
		{"an unfinished word", "dent", "the dentist", []int{0}},
		{"accents and case", "CAFE zurich", "Café in Zürich", []int{0}},
		{"words side by side", "red door", "red door|door is red", []int{0, 1}},
		{"a hyphen", "wifi", "Wi-Fi is slow", []int{0}},
		{"a Chinese word", "牙医", "明天去看牙医|医生说牙很好", []int{0}},
		{"one inside a question", "我的牙医叫什么名字？", "牙医姓王|我的猫是什么颜色", []int{0}},
		{"a word of one character there", "我的猫多大了", "猫三岁|我的车很旧", []int{0}},
		{"Japanese", "すしはどこで食べますか", "すしが好き|ガスを止める", []int{0}},
		{"any punctuation", `NEAR("boiler* AND) ^-{x}: "`, "boiler", []int{0}},
		{"nothing to look for", `?! "" *`, "?! boiler", nil},
		{"only stop words", "the who", "saw The Who live|who has the key|gym", []int{0, 1}},
		{"a stop word that is a name", "What does Will drink?", "Will drinks tea|Mum drinks tea", []int{0, 1}},
		{"stop words in quotes", `"the who" tickets`, "tickets for The Who|tickets for the zoo", []int{0, 1}},
		{"a contraction is no verb", "it won't start", "we won|start early", []int{1}},
		{"nor is an elision a word", "l'os", "l'eau|un os", []int{1}},
		{"German grammar counts for nothing", "Wo ist mein Schlüssel?", "Schlüssel unter der Matte|wo ist mein Hut", []int{0}},
		{"nor does French", "Où est la clé de l'hôtel ?", "clé sous le pot|où est la gare de l'est", []int{0}},
		{"but the like in capitals does", "LA flight", "flight to LA|flight to Rome", []int{0, 1}},
		{"katakana of either width", "ｺｰﾋｰはどこ", "コーヒーを買う|ガス", []int{0}},
		{"an address", "mum@example.com", "mum@example.com|com example of mum|home@example.com", []int{0, 1, 2}},
		{"the middle of a Chinese sentence", "今天早上出门之前突然想起应该预约牙医检查一下然后下午再去超市买点东西回家做饭", "牙医姓王|猫三岁", []int{0}},
		{"the middle of a message that repeats itself", strings.Repeat("tra la li ", 20) + "boiler" + strings.Repeat(" ho hum", 20), "boiler|gym", []int{0}},
		{"a letter can be a word", "vitamin d", "vitamin D|vitamin C", []int{0, 1}},
		{"both ends of a long message", "boiler " + strings.Repeat("so é ", 200_000) + "gym", "boiler|gym", []int{1, 0}},
	} {
		t.Run(row.claim, func(t *testing.T) {
			exec(t, s, "DELETE FROM memories")
			entries := strings.Split(row.entries, "|")
			memorise(t, s, noon, entries...)
			var want []string
			for _, i := range row.want {
				want = append(want, entries[i])
			}
			inEveryState(t, s, func() { wantRanked(t, s, Memories, row.question, want...) })
		})
	}
}

func TestRankReadsDates(t *testing.T) {
	s := open(t, t.TempDir())
	for _, day := range []string{"2026-05-08", "2026-05-20", "2025-08-05"} {
		at, _ := time.Parse(time.DateOnly, day)
		memorise(t, s, at, "a walk")
	}
	memorise(t, s, noon.AddDate(-2, 0, 0), "birthday in August")
	inEveryState(t, s, func() {
		for question, want := range map[string]int64{
			"walk on 8 May": 1, "May 8th, 2026": 1, "the 8th of May": 1, "2026-05-08": 1, "5月8日": 1,
			"walk in May": 2, "walk in 2025": 3, "5 Aug": 3, "August": 4, "May I ask": 0, "8 eggs": 0,
		} {
			if _, found := rank(t, s, Memories, question, 1); append(found, Ranked{})[0].ID != want {
				t.Errorf("%q found %+v, want entry %d", question, found, want)
			}
		}
	})
}

func TestRankFollowsADialogue(t *testing.T) {
	s := open(t, t.TempDir())
	memorise(t, s, noon, "Mum: Hello.", "Plumber: Good day.", "Mum: How old is the boiler?", "Plumber: Twenty.")
	memorise(t, s, noon.Add(2*longestPause), "Mum: Back again.", "Plumber: So I see.", "Mum: Tea?")
	inEveryState(t, s, func() {
		wantRanked(t, s, Memories, "old boiler", "Mum: How old is the boiler?", "Plumber: Twenty.", "Plumber: Good day.", "Mum: Hello.")
		texts, found := rank(t, s, Memories, "How old did the plumber say the boiler was?", 1)
		if texts[0] != "Plumber: Twenty." || found[0].Share > 0.25 {
			t.Errorf("the best is %q, %+v", texts, found)
		}
	})
}

func TestADialogueIsKnownInItsUsualForms(t *testing.T) {
	s := open(t, t.TempDir())
	for _, starts := range [][]string{
		{"The Dentist from next door: ", "Mum: "},
		{"隔壁的牙医：", "妈妈："},
		{"Mum:", "Plumber:"},
		{"**Mum**: ", "Plumber (Home) : "},
		{"Speaker 1: ", "Speaker 2: "},
		{"Mum: ", "Plumber: ", "Dentist: "},
		{"Mum: ", "Mum: ", "Plumber: ", "Plumber: "},
		{"[9:01] Mum: ", "[9:02] Plumber: ", "[9:03] Mum: ", "[9:04] Plumber: ", "[9:05] Mum: "},
	} {
		t.Run(starts[0], func(t *testing.T) {
			exec(t, s, "DELETE FROM memories")
			lines := []string{"Hello.", "Good day.", "The boiler broke.", "It is twenty.", "Oh."}
			for i := range lines {
				lines[i] = starts[i%len(starts)] + lines[i]
			}
			memorise(t, s, noon, lines...)
			inEveryState(t, s, func() { wantRanked(t, s, Memories, "boiler", lines[2], lines[4], lines[3], lines[1], lines[0]) })
		})
	}
	exec(t, s, "DELETE FROM memories")
	memorise(t, s, noon, "gym at 7:30", "see https://example.com", "gym at 7:45 boiler", "see https://example.org", "gym at 7:50")
	wantRanked(t, s, Memories, "boiler", "gym at 7:45 boiler")
}

func TestShareIsWhatTheEntryItselfHolds(t *testing.T) {
	s := open(t, t.TempDir())
	memorise(t, s, noon, "Is the boiler leaking?", "Yes", "看牙医")
	inEveryState(t, s, func() {
		for question, want := range map[string][]float64{
			"the boiler leaks": {1, 0}, "boiler zebra": {0.5, 0}, "is the": {0, 0}, "我的牙医是谁": {1},
		} {
			_, found := rank(t, s, Memories, question, 10)
			if !slices.EqualFunc(found, want, func(r Ranked, share float64) bool { return math.Abs(r.Share-share) < 1e-9 }) {
				t.Errorf("%q found %+v, want the shares %v", question, found, want)
			}
		}
	})
}

func TestRankFindsAnOldEntryAmongManyNewerMatches(t *testing.T) {
	s := open(t, t.TempDir())
	exec(t, s, "BEGIN")
	memorise(t, s, noon, "tea garden", "the universe", "saw the who", "a zebra drinks tea", "a garden gnome")
	memorise(t, s, noon, append(filler(3*minProposed, "gnome %d"), "a yak")...)
	for _, format := range []string{"tea at university %d", "who has the garden %d"} {
		memorise(t, s, noon, filler(minDepth+100, format)...)
	}
	exec(t, s, "COMMIT")
	for question, want := range map[string]string{
		"teas in gardens": "tea garden", "universe": "the universe", "the who": "saw the who", "zebra tea": "a zebra drinks tea",
		"university": fmt.Sprint("tea at university ", 5000+minDepth+99),
	} {
		if got, _ := rank(t, s, Memories, question, 3); got[0] != want {
			t.Errorf("%q found %q, want %q first", question, got, want)
		}
	}
	// No entry has all of these.
	for question, want := range map[string]string{"garden gnome yak": "a garden gnome", "tea garden yak": "tea garden"} {
		wanted := []string{"a yak", want}
		if got, _ := rank(t, s, Memories, question, 2); !slices.Equal(got, wanted) {
			t.Errorf("%q found %q, want %q", question, got, wanted)
		}
	}
}

func TestRankFollowsChangesAndSeldomWrites(t *testing.T) {
	s := open(t, t.TempDir())
	wantNoWrite(t, s, func() { wantRanked(t, s, Memories, "piano") })
	memorise(t, s, noon, "old piano", "old drum")
	wantNoWrite(t, s, func() { wantRanked(t, s, Memories, "piano", "old piano") })
	for _, text := range filler(3*maxUnindexed, "filler %d") {
		memorise(t, s, noon, text)
		faulttest.OK(t, s.KeepUp(t.Context(), Memories))
		wantNoWrite(t, s, func() { wantRanked(t, s, Memories, text[len("filler "):], text) })
	}
	exec(t, s, "UPDATE memories SET superseded = 1 WHERE text = 'old piano'")
	exec(t, s, "UPDATE memories SET text = 'new harp', day = '2019-01-01' WHERE text = 'old drum'")
	wantRanked(t, s, Memories, "old piano drum")
	wantRanked(t, s, Memories, "harp", "new harp")
	wantRanked(t, s, Memories, "2019", "new harp")
}

func TestRankReadsPassagesWithinTheirDocument(t *testing.T) {
	s := open(t, t.TempDir())
	add := func(document string, texts ...string) {
		for _, text := range texts {
			exec(t, s, tables[Passages].add, document, text)
		}
	}
	add("manual", "valve valve valve", "warranty one", "boiler", "index", "warranty two")
	add("other", append([]string{"boiler too"}, filler(3*minProposed, "valve %d")...)...)
	exec(t, s, "UPDATE passages SET place = 'Frost' WHERE text = 'index'")
	wantRanked(t, s, Passages, "boiler warranty", "boiler", "warranty one", "boiler too", "warranty two")
	wantRanked(t, s, Passages, "frost", "Frost Frost index")
	if got, _ := rank(t, s, Passages, "valves", 1); got[0] != "valve valve valve" {
		t.Errorf("the best is %q", got)
	}
}

func TestAmongFactsEveryHolderIsFoundAndNothingElse(t *testing.T) {
	s := open(t, t.TempDir())
	words := rapid.SliceOfNDistinct(rapid.SampledFrom(strings.Fields("piano drum harp flute tuba 牙医 天气 cello")), 1, 3, rapid.ID)
	proptest.Check(t, func(t *rapid.T) {
		exec(t, s, "DELETE FROM memories")
		asked := words.Draw(t, "question")
		var all, some []string
		for i, entry := range rapid.SliceOfN(words, 1, 3*maxUnindexed).Draw(t, "entries") {
			text := strings.Join(entry, " or ") + fmt.Sprint(" ", i)
			memorise(t, s, noon, text)
			if rapid.IntRange(0, 20).Draw(t, "index") == 0 {
				index(t, s)
			}
			if held := len(slices.DeleteFunc(entry, func(w string) bool { return !slices.Contains(asked, w) })); held == len(asked) {
				all = slices.Insert(all, 0, text)
			} else if held > 0 {
				some = append(some, text)
			}
		}
		got, _ := rank(t, s, Memories, strings.Join(asked, " "), 100)
		if len(got) != len(all)+len(some) || !slices.Equal(got[:len(all)], all) {
			t.Fatalf("found %q, want %q and then %q in some order", got, all, some)
		}
	})
}

func TestAnyTextIsRankedByItself(t *testing.T) {
	s := open(t, t.TempDir())
	memorise(t, s, noon, filler(maxUnindexed+1, "filler %d")...)
	proptest.Check(t, func(t *rapid.T) {
		text := rapid.StringN(0, 150, -1).Draw(t, "text")
		memorise(t, s, noon, text)
		id := int64(number(t, s, "SELECT max(position) FROM memories"))
		defer exec(t, s, "DELETE FROM memories WHERE position = ?", id)
		index(t, s)
		_, found := rank(t, s, Memories, text, 100)
		_, marks := Excerpt(text, text)
		ranked := slices.ContainsFunc(found, func(r Ranked) bool { return r.ID == id && r.Share >= 0 && r.Share <= 1 })
		if want := len(split(text)) > 0; ranked != want || (marks != nil) != want {
			t.Fatalf("found %+v, with the marks %v", found, marks)
		}
	})
}

func TestExcerptMarksWhatRankFinds(t *testing.T) {
	for _, row := range []struct{ question, text, want string }{
		{"Where did I buy the phone?", "I bought the\nsmartphone", "I [bought] the [smartphone]"},
		{"我的牙医是谁", "明天去看牙医", "明天去看[牙医]"},
		{"?", "no match", "no match"},
	} {
		if got := bracketed(Excerpt(row.question, row.text)); got != row.want {
			t.Errorf("%q gave %q, want %q", row.question, got, row.want)
		}
	}
}
