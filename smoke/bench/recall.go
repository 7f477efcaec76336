package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"time"
)

const (
	recallLimit = 10
	leastRecall = 0.78
)

// locomoFile is LoCoMo's JSON (Maharana et al. 2024), whose licence keeps it out of the repository.
var locomoFile string

var recallRows = []row{
	// The row checks its own target, since without the file there is nothing to judge.
	{"Recall@10 on LoCoMo, no embeddings; it fails under 0.78", inWords, nil, recallOnLocomo},
	{"`memory_recall`, 10,000 entries", inMillis, atMost(10e6, "≤ 10 ms"), withoutPeer(timed(samples, shortGap, recallAmong(10_000)))},
	{"`memory_recall`, 100,000 entries", inMillis, atMost(50e6, "≤ 50 ms"), withoutPeer(timed(samples, shortGap, recallAmong(100_000)))},
	{"First `memory_recall` after 1,000 more `memory_store` calls", inMillis, atMost(10e6, "≤ 10 ms"), withoutPeer(timed(starts, 0, recallAfterStores(1000)))},
}

func (d *daemon) recall(query string) (texts []string, _ time.Duration, _ error) {
	var found struct{ Items []struct{ Text string } }
	took, err := d.runTool("memory_recall", object{"query": query, "limit": recallLimit}, &found)
	for _, item := range found.Items {
		texts = append(texts, item.Text)
	}
	return texts, took, cmp.Or(err, expect(len(texts) <= recallLimit, "%d entries came back", len(texts)))
}

type locomoConversation struct {
	Conversation map[string]json.RawMessage
	QA           []struct {
		Question string
		Evidence []string
		Category int
	}
}

// recallOnLocomo is the mean, over the questions, of the share of their evidence that comes back.
func recallOnLocomo(l *lab, programs []*program) ([]figure, error) {
	if locomoFile == "" {
		return []figure{{words: "not measured: needs `-locomo`"}}, nil
	}
	content, err := os.ReadFile(locomoFile)
	if err != nil {
		return nil, err
	}
	var conversations []locomoConversation
	if err := json.Unmarshal(content, &conversations); err != nil {
		return nil, err
	}
	var sum, questions float64
	for _, c := range conversations {
		d, err := l.launch(programs[0], defaults)
		if err != nil {
			return nil, err
		}
		shares, err := c.score(d)
		if err != nil {
			return nil, err
		}
		for _, share := range shares {
			sum, questions = sum+share, questions+1
		}
	}
	words := fmt.Sprintf("%.3f (%.0f questions in %d conversations)", sum/questions, questions, len(conversations))
	return []figure{{words: words}}, expect(sum/questions >= leastRecall, "it is %s", words)
}

// score asks the questions that have an answer: those of categories 1 to 4 with evidence among the turns.
func (c locomoConversation) score(d *daemon) (shares []float64, _ error) {
	const lastCategory = 4
	said, err := c.store(d)
	if err != nil {
		return nil, err
	}
	for _, qa := range c.QA {
		evidence := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(qa.Evidence))), func(turn string) bool { return said[turn] == "" })
		if qa.Category > lastCategory || len(evidence) == 0 {
			continue
		}
		texts, _, err := d.recall(qa.Question)
		if err != nil {
			return nil, err
		}
		wanted := float64(len(evidence))
		missed := slices.DeleteFunc(evidence, func(turn string) bool { return slices.Contains(texts, said[turn]) })
		shares = append(shares, 1-float64(len(missed))/wanted)
	}
	return shares, nil
}

// store gives the daemon every turn in order, and returns each one's text by its ID.
func (c locomoConversation) store(d *daemon) (map[string]string, error) {
	texts := map[string]string{}
	for n := 1; c.Conversation[fmt.Sprint("session_", n)] != nil; n++ {
		var turns []struct {
			Speaker, Text string
			ID            string `json:"dia_id"`
		}
		at, err := time.Parse(`"3:04 pm on 2 January, 2006"`, string(c.Conversation[fmt.Sprint("session_", n, "_date_time")]))
		if err := cmp.Or(err, json.Unmarshal(c.Conversation[fmt.Sprint("session_", n)], &turns)); err != nil {
			return nil, err
		}
		for _, turn := range turns {
			text := turn.Speaker + ": " + turn.Text
			if _, err := d.runTool("memory_store", object{"text": text, "at": at}, nil); err != nil {
				return nil, err
			}
			texts[turn.ID] = strings.TrimSpace(text)
		}
	}
	return texts, nil
}

// dialogueLine is the nth of a dialogue between two, each of whom is therefore in half of it.
// Its words are as uneven as a language's, but none is a stop word.
func dialogueLine(n int) string {
	const vocabulary, length, syllables = 30_000, 20, "balekimonupirasotuvezodifa"
	words := []string{[]string{"Mum:", "Plumber:"}[n%2]}
	ranks := rand.NewZipf(rand.New(rand.NewPCG(uint64(n), 0)), 1.1, 8, vocabulary)
	for range length {
		var word string
		for rank := int(ranks.Uint64()) + len(syllables); rank > 0; rank /= len(syllables) / 2 {
			at := 2 * (rank % (len(syllables) / 2))
			word += syllables[at : at+2]
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

// recallLine asks for a line by its speaker and five of its words. Another that holds them all will do.
func (d *daemon) recallLine(n int) (time.Duration, error) {
	asked := strings.Fields(dialogueLine(n))[:6]
	texts, took, err := d.recall(fmt.Sprintf("What did %s say about %s?", strings.TrimSuffix(asked[0], ":"), strings.Join(asked[1:], " ")))
	holdsAll := func(text string) bool {
		return !slices.ContainsFunc(asked, func(word string) bool { return !slices.Contains(strings.Fields(text), word) })
	}
	return took, cmp.Or(err, expect(slices.ContainsFunc(texts, holdsAll), "none of %q holds %q", texts, asked))
}

func recallAmong(entries int) probe {
	return func(d *daemon) (sample, error) {
		const perImport, perDay = 10_000, 30
		for first := 0; first < entries; first += perImport {
			var memories []object
			for n := first; n < first+perImport; n++ {
				at := time.Date(2016, 1, 1+n/perDay, 12, 0, 0, 0, time.UTC)
				memories = append(memories, object{"id": fmt.Sprintf("%036d", n), "text": dialogueLine(n), "at": at})
			}
			if _, err := drain(d.request("/api/import", object{"format": "joey-export", "version": 1, "memories": memories})); err != nil {
				return nil, err
			}
			if _, err := d.recallLine(first); err != nil { // It waits for the import to be indexed.
				return nil, err
			}
		}
		n := 0
		return func() (time.Duration, error) {
			n = (n + 7919) % entries
			return d.recallLine(n)
		}, nil
	}
}

func recallAfterStores(entries int) probe {
	return func(d *daemon) (sample, error) {
		stored := 0
		return func() (time.Duration, error) {
			if err := repeat(entries, func() (time.Duration, error) {
				stored++
				return d.runTool("memory_store", object{"text": dialogueLine(stored)}, nil)
			}); err != nil {
				return 0, err
			}
			return d.recallLine(stored - entries/2)
		}, nil
	}
}
