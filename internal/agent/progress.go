package agent

import "joey/internal/tool"

// progress watches a turn's calls for a model that goes in circles.
type progress struct {
	calls, succeeded int
	failures         map[string]int
	tried            map[string]tool.Status
}

func newProgress() *progress {
	return &progress{failures: map[string]int{}, tried: map[string]tool.Status{}}
}

// add takes one step's records, and returns a call that has failed too often.
func (p *progress) add(records []tool.Record) (stuck *tool.Record) {
	counted := map[string]bool{}
	for _, record := range records {
		p.calls++
		key := record.Fingerprint
		if p.tried[key] = record.Result.Status; record.Result.Status == tool.OK {
			p.succeeded++
			// After a change, such as mending a file, the same call may well work.
			if record.Changes {
				clear(p.failures)
			}
			continue
		}
		// Twins in one step are one try: the model had seen neither fail.
		if !counted[key] {
			counted[key] = true
			if p.failures[key]++; p.failures[key] >= maxRepeats {
				stuck = &record
			}
		}
	}
	return stuck
}
