package agent

import "joey/internal/tool"

// progress watches a turn's calls for a model that goes in circles.
type progress struct {
	calls, succeeded int
	failures         map[string]int
	// barred calls would show the owner the same card again, or might act twice.
	barred map[string]bool
}

func newProgress() *progress {
	return &progress{failures: map[string]int{}, barred: map[string]bool{}}
}

// add takes one step's records, and returns a call that has failed too often.
func (p *progress) add(records []tool.Record) (stuck *tool.Record) {
	counted := map[string]bool{}
	for _, record := range records {
		p.calls++
		key := record.Fingerprint()
		switch record.Result.Status {
		case tool.OK:
			p.succeeded++
			// After a change, such as mending a file, the same call may well work.
			if record.Changes {
				clear(p.failures)
			}
			continue
		case tool.Denied, tool.Unknown:
			p.barred[key] = true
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
