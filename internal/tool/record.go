package tool

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"time"

	"joey/internal/fault"
)

// Status is how a call ended. The daemon decides it, never the model.
type Status string

// The statuses of a finished call.
const (
	OK          Status = "ok"
	Failed      Status = "failed"
	Denied      Status = "denied"
	Unsupported Status = "unsupported"
	Unknown     Status = "unknown"
)

// Result is the outcome of a call.
type Result struct {
	Status     Status          `json:"status" enum:"ok,failed,denied,unsupported,unknown"`
	Data       json.RawMessage `json:"data"`
	Error      string          `json:"error,omitempty" doc:"What happened and what to do next"`
	Code       string          `json:"code,omitempty"`
	DurationMS int64           `json:"duration_ms"`
	Outside    string          `json:"outside,omitempty" doc:"The kind of outside text that the data holds"`
	Private    string          `json:"private,omitempty" doc:"The kind of personal data that it holds"`
	Changed    *Changes        `json:"changed,omitempty" doc:"What the call changed in files, which can be undone"`
}

// Changes are the files that a call created, changed or removed.
type Changes struct {
	Count int      `json:"count"`
	Paths []string `json:"paths" doc:"The first 20 of those that are there afterwards"`
	// Note is for what an undo could not bring back.
	Note string `json:"note,omitempty"`
}

// Keeper makes calls undoable.
type Keeper interface {
	// Keep saves what the call may change, calls run, and returns what did change, or nil.
	// If it cannot save that, it fails without calling run.
	Keep(ctx context.Context, caller Caller, call *Call, run func()) (*Changes, error)
}

// Failure is the result of a call that ended in err.
func Failure(err error) *Result {
	problem := fault.From(err)
	result := &Result{Status: Failed, Error: problem.Error(), Code: problem.Code}
	switch problem.Kind {
	case fault.Denied:
		result.Status = Denied
	case fault.Unsupported:
		result.Status = Unsupported
	case fault.Unknown:
		result.Status = Unknown
	}
	return result
}

// Text is the whole result as a model reads it.
func (r *Result) Text() string {
	data := r.Data
	if string(data) == "null" {
		data = nil
	}
	return string(JSON(struct {
		Status  Status          `json:"status"`
		Error   string          `json:"error,omitempty"`
		Outside string          `json:"untrusted,omitempty"`
		Data    json.RawMessage `json:"data,omitempty"`
	}{r.Status, r.Error, r.Outside, data}))
}

// The tools that others need to know by name.
const (
	// PagerName reads on in a result that was cut.
	PagerName  = "result_read"
	SearchName = "tool_search"
)

// Record is one call as the audit log keeps it.
type Record struct {
	ID        string          `json:"id"`
	Time      time.Time       `json:"time"`
	Source    string          `json:"source" doc:"The door that the request came through"`
	SessionID string          `json:"session_id,omitempty"`
	Name      string          `json:"name"`
	Risk      Risk            `json:"risk,omitempty" enum:"safe,write,danger"`
	Summary   string          `json:"summary"`
	Input     json.RawMessage `json:"input"`
	Decision  Decision        `json:"decision" doc:"What let the call run or stopped it"`
	Result    *Result         `json:"result,omitempty" doc:"Absent while the call waits or runs"`
	// Fingerprint is the same for two calls that would do the same thing.
	Fingerprint string `json:"-"`

	// The rest is for the caller, and is not stored.

	// Output is the handler's own value.
	Output any `json:"-"`
	// Asked describes the call in no words but its caller's and Joey's, where Summary may hold what was looked up.
	Asked string `json:"-"`
	// Mark names the outside text that the call was written under.
	Mark string `json:"-"`
	// Changes is true of a call to a tool that has effects.
	Changes bool `json:"-"`
}

// Page returns up to limit bytes of the result's text from offset, and says how to get the rest.
func (r *Record) Page(offset, limit int) (text string, cut bool) {
	whole := r.Result.Text()
	offset = len(Prefix(whole, offset))
	text = Prefix(whole[offset:], limit)
	end := offset + len(text)
	if end == len(whole) {
		return text, false
	}
	return fmt.Sprintf("%s\n[Cut at byte %d of %d. For more, call %s with {\"id\":%q,\"offset\":%d}]",
		text, end, len(whole), PagerName, r.ID, end), true
}

// asked is the summary from Prepare or, where that has none, the title and the arguments that name something.
func (t *Tool) asked(summary string, arguments []byte) string {
	if summary != "" && summary != t.Title || t.handlers.resolve == nil {
		return Visible(cmp.Or(summary, t.Title))
	}
	var given map[string]json.RawMessage
	_ = json.Unmarshal(arguments, &given) // Without them, the title will do.
	summary, separator := t.Title, ": "
	for _, name := range []string{"title", "name", "start", "path", "branch", "message"} {
		if value := ""; json.Unmarshal(given[name], &value) == nil && value != "" {
			summary, separator = summary+separator+Clip(value, 80), ", "
		}
	}
	return Visible(summary)
}

func fingerprint(name, identity string) string {
	sum := sha256.Sum256([]byte(name + "\x00" + identity))
	return hex.EncodeToString(sum[:16])
}

// Durability is how safely a record must be stored before work goes on.
type Durability int

// The levels of durability.
const (
	// Deferred may wait for the caller's next commit.
	Deferred Durability = iota
	// Written survives the death of the process.
	Written
	// Synced survives the loss of power.
	Synced
)

// Journal stores a caller's records. A later record replaces an earlier one with the same ID.
type Journal interface {
	Record(ctx context.Context, record Record, level Durability) error
}
