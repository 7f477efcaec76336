package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"net/http"
	"strconv"
	"strings"
	"syscall"
	"time"
)

const (
	dimensions = 1536
	// Numbers that differ by synonyms mean the same to the model, and share no word.
	synonyms = 1_000_000
)

var embeddingRows = []row{
	{"`memory_recall` with 1,536-dimension embeddings, 100 entries", inMillis, nil, timed(samples, shortGap, recallByMeaning(100))},
	{"`memory_recall` with 1,536-dimension embeddings, 10,000 entries", inMillis, atMost(25e6, "≤ 25 ms"), withoutPeer(timed(samples, shortGap, recallByMeaning(10_000)))},
	{"Embedding 10,000 entries, instant provider", inMillis, nil, each(func(d *daemon) (figure, error) {
		took, err := d.embedParcels(10_000)
		return figure{value: float64(took)}, err
	})},
	{"Idle memory with 10,000 embedded entries, over that with 100", inTimes, atMost(1.1, "≤ 1.1×"), flatWithEmbeddings},
}

// serveEmbeddings gives vectors that lean one way, as real ones do, and are close for texts that end in the same number.
func serveEmbeddings(w http.ResponseWriter, r *http.Request) {
	var request struct{ Input []string }
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	var data []object
	for i, text := range request.Input {
		seed := uint64(crc32.ChecksumIEEE([]byte(text)))
		number, err := strconv.ParseUint(text[strings.LastIndex(text, " ")+1:], 10, 64)
		if err != nil {
			number = seed
		}
		lean, subject, own := rand.New(rand.NewPCG(0, 0)), rand.New(rand.NewPCG(number%synonyms, 1)), rand.New(rand.NewPCG(seed, 2))
		vector := make([]float32, dimensions)
		for i := range vector {
			vector[i] = float32(lean.NormFloat64()+subject.NormFloat64()+own.NormFloat64()/2) / 60
		}
		data = append(data, object{"index": i, "embedding": vector})
	}
	_ = json.NewEncoder(w).Encode(object{"data": data})
}

func parcel(n int) string {
	places := []string{"dentist", "plumber", "library", "garage", "bakery", "school", "harbour"}
	return fmt.Sprintf("The parcel for the %s was left on shelf %d with the label %d", places[n%len(places)], n%97, 1000+n)
}

// embedParcels stores entries, and times their embedding from the moment that a route is set.
func (d *daemon) embedParcels(entries int) (time.Duration, error) {
	for n := range entries {
		if _, err := d.runTool("memory_store", object{"text": parcel(n)}, nil); err != nil {
			return 0, err
		}
	}
	route := object{"provider": "custom", "base_url": d.model.URL + "/v1", "model": "vectors"}
	return stopwatch(func() error {
		_, err := drain(d.send(http.MethodPatch, "/api/settings", strings.NewReader(toJSON(object{"llm": object{"routes": object{"embedding": route}}}))))
		for done, moved := 0, time.Now(); err == nil && done < entries; {
			d.lab.sleep(plainGap)
			var summary struct {
				Embeddings struct {
					Done  int
					Error string
				}
			}
			if _, err = d.exchange("/api/memory/summary", nil, &summary); summary.Embeddings.Done > done {
				done, moved = summary.Embeddings.Done, time.Now()
			}
			err = cmp.Or(err, expect(time.Since(moved) < patience, "embedding stopped at %d entries: %s", done, summary.Embeddings.Error))
		}
		return err
	})
}

// recallByMeaning asks with words that every entry has, for one that only its meaning picks out.
func recallByMeaning(entries int) probe {
	return func(d *daemon) (sample, error) {
		_, err := d.embedParcels(entries)
		n := 0
		return func() (time.Duration, error) {
			n = (n + 37) % entries
			var found struct{ Items []struct{ Text string } }
			took, err := d.runTool("memory_recall", object{"query": fmt.Sprint("Where is the parcel numbered ", synonyms+1000+n), "limit": 10}, &found)
			return took, cmp.Or(err, expect(len(found.Items) > 0 && found.Items[0].Text == parcel(n), "entry %d is not the first of %v", n, found.Items))
		}, err
	}
}

// flatWithEmbeddings weighs two daemons that have each searched their embedded entries and gone idle.
func flatWithEmbeddings(l *lab, programs []*program) ([]figure, error) {
	var resident []figure
	for _, entries := range []int{100, 10_000} {
		d, err := l.launch(programs[0], defaults)
		if err != nil {
			return nil, err
		}
		recall, err := recallByMeaning(entries)(d)
		if err != nil {
			return nil, err
		}
		// Storing them took a hundred times the calls too, which is not what is weighed here.
		d.stop(syscall.SIGTERM)
		if _, err := d.start(); err != nil {
			return nil, err
		}
		l.sleep(settling)
		if err := repeat(samples, recall); err != nil {
			return nil, err
		}
		l.sleep(settling)
		weight, err := d.resident()
		if err != nil {
			return nil, err
		}
		resident = append(resident, figure{value: weight.value})
	}
	growth := figure{value: resident[1].value / resident[0].value, note: inMiB.show(resident[1]) + " over " + inMiB.show(resident[0])}
	return []figure{growth, {words: "not measured"}}[:len(programs)], nil
}
