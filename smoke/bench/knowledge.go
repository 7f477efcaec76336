package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"time"

	"joey/internal/document/pdftest"
)

var knowledgeRows = []row{
	{"Adding a text of 10 KB to the knowledge base, until it can be searched", inMillis, nil, timed(starts, shortGap, addDocuments("a.txt", 10))},
	{"Adding a text of 3 MB, a long novel", inMillis, nil, timed(3, shortGap, addDocuments("a.txt", 3000))},
	{"Adding a PDF of 2 pages", inMillis, nil, timed(starts, shortGap, addDocuments("a.pdf", 6))},
	{"Adding a PDF of 300 pages", inMillis, nil, timed(3, shortGap, addDocuments("a.pdf", 900))},
	{"Slowest plain turn while a text of 15 MB is added", inMillis, nil, timed(1, shortGap, turnsBesideAdding)},
	{"`POST /api/tools/kb_search`, 100 passages", inMillis, nil, timed(samples, shortGap, searchPassages(100))},
	{"`POST /api/tools/kb_search`, 15,000 passages", inMillis, nil, timed(samples, shortGap, searchPassages(15_000))},
}

// madeUpParagraphs each fill a passage, with words as unevenly common as a language's. The last has the word "radiator".
func madeUpParagraphs(count int, seed uint64) []string {
	ranks, paragraphs := rand.NewZipf(rand.New(rand.NewPCG(seed, 0)), 1.1, 2, 30_000), make([]string, count)
	for i := range paragraphs {
		var text strings.Builder
		for text.Len() < 970 {
			for rank := ranks.Uint64() + 1; rank > 0; rank /= 50 {
				text.WriteString(string("bdfgklmnpt"[rank%10]) + string("aeiou"[rank/10%5]))
			}
			text.WriteByte(' ')
		}
		paragraphs[i] = text.String()
	}
	paragraphs[count-1] += "radiator"
	return paragraphs
}

func (d *daemon) addDocument(name string, paragraphs []string) (time.Duration, error) {
	file := strings.Join(paragraphs, "\n\n")
	if strings.HasSuffix(name, ".pdf") {
		var pages []string
		for page := range slices.Chunk(paragraphs, 3) {
			pages = append(pages, pdftest.Lines(page...))
		}
		file = pdftest.Pages(pages...)
	}
	return stopwatch(func() error {
		var added struct {
			Passages  int
			Duplicate bool
		}
		reply, err := drain(d.send(http.MethodPost, "/api/knowledge/files?name="+name, strings.NewReader(file)))
		return cmp.Or(err, json.Unmarshal(reply, &added), expect(added.Passages >= len(paragraphs) && !added.Duplicate, "it answered %s", reply))
	})
}

func addDocuments(name string, paragraphs int) probe {
	return func(d *daemon) (sample, error) {
		var seed uint64
		return func() (time.Duration, error) {
			seed++
			return d.addDocument(name, madeUpParagraphs(paragraphs, seed))
		}, nil
	}
}

func turnsBesideAdding(d *daemon) (sample, error) {
	paragraphs, turn := madeUpParagraphs(15_000, 1), d.chats(turnsPerChat, hello)
	return func() (slowest time.Duration, _ error) {
		added := make(chan error, 1)
		go func() {
			_, err := d.addDocument("a.txt", paragraphs)
			added <- err
		}()
		for len(added) == 0 {
			took, err := turn()
			if err != nil {
				return 0, err
			}
			slowest = max(slowest, took)
			d.lab.sleep(plainGap)
		}
		return slowest, <-added
	}, nil
}

func searchPassages(count int) probe {
	return func(d *daemon) (sample, error) {
		paragraphs := madeUpParagraphs(count, 1)
		question := fmt.Sprint(strings.Join(strings.Fields(paragraphs[count-1])[:5], " "), " radiators")
		_, err := d.addDocument("a.txt", paragraphs)
		return func() (time.Duration, error) {
			var found struct{ Items []struct{ Text string } }
			took, err := d.runTool("kb_search", object{"query": question}, &found)
			return took, cmp.Or(err, expect(len(found.Items) > 0 && strings.HasSuffix(found.Items[0].Text, "radiator"), "the passage did not come first"))
		}, err
	}
}
