package usage

import "context"

// reportDays is how far back a report goes by day.
const reportDays = 14

// Totals maps a counter's name, then a label, to a lifetime count.
type Totals map[string]map[string]int64

// Totals returns the lifetime counts.
func (m *Meter) Totals(ctx context.Context) (Totals, error) {
	totals := Totals{}
	for _, counter := range Counters {
		totals[counter.Name] = map[string]int64{}
	}
	rows, err := m.store.Read.Totals(ctx)
	for _, row := range rows {
		if labels := totals[row.Name]; labels != nil {
			labels[row.Label] = row.Value
		}
	}
	return totals, err
}

// Tally is the headline counts of a period.
type Tally struct {
	Turns        int64 `json:"turns"`
	ModelCalls   int64 `json:"model_calls"`
	InputTokens  int64 `json:"input_tokens"`
	OutputTokens int64 `json:"output_tokens"`
	Estimated    bool  `json:"estimated" doc:"Some of the tokens were estimated"`
	ToolCalls    int64 `json:"tool_calls"`
	ToolFailures int64 `json:"tool_failures"`
}

func (t *Tally) add(name, label string, value int64) {
	switch {
	case name == Turns.Name:
		t.Turns += value
	case name == ModelCalls.Name:
		t.ModelCalls += value
		t.Estimated = t.Estimated || label == "true"
	case name == Tokens.Name && label == "input":
		t.InputTokens += value
	case name == Tokens.Name:
		t.OutputTokens += value
	case name == ToolCalls.Name:
		t.ToolCalls += value
	case name == ToolResults.Name && label == "failed":
		t.ToolFailures += value
	}
}

// Day is one day's tally.
type Day struct {
	Date string `json:"date" format:"date"`
	Tally
}

// Report is the lifetime tally with its parts.
type Report struct {
	Tally
	Days      []Day            `json:"days" doc:"The last 14 days, ending with today"`
	Tools     map[string]int64 `json:"tools" doc:"Calls by tool"`
	Results   map[string]int64 `json:"results" doc:"Calls by status"`
	Decisions map[string]int64 `json:"decisions" doc:"Calls by the gate's decision"`
}

// Report sums up the counts.
func (m *Meter) Report(ctx context.Context) (Report, error) {
	totals, err := m.Totals(ctx)
	if err != nil {
		return Report{}, err
	}
	report := Report{
		Days:  make([]Day, reportDays),
		Tools: totals[ToolCalls.Name], Results: totals[ToolResults.Name], Decisions: totals[GateVerdicts.Name],
	}
	for name, labels := range totals {
		for label, value := range labels {
			report.add(name, label, value)
		}
	}

	byDate := map[string]*Day{}
	for i, date := range m.lastDates(reportDays) {
		report.Days[i].Date, byDate[date] = date, &report.Days[i]
	}
	rows, err := m.store.Read.CountersSince(ctx, report.Days[0].Date)
	for _, row := range rows {
		if day := byDate[row.Day]; day != nil {
			day.add(row.Name, row.Label, row.Value)
		}
	}
	return report, err
}
