package snapshot

// Prune does at once what waits for a quiet moment.
func (h *History) Prune() error { return h.prune() }

// The counts that pruning holds to.
const (
	MostRecords   = mostRecords
	MostAutomatic = mostAutomatic
)
