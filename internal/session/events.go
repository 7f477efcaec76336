package session

import (
	"encoding/json"

	"joey/internal/agent"
	"joey/internal/event"
	"joey/internal/llm"
	"joey/internal/tool"
)

// Accepted opens a turn, and says that its message is stored.
type Accepted struct {
	Message     string   `json:"message"`
	Attachments []string `json:"attachments,omitempty"`
	Replaces    string   `json:"replaces,omitempty" doc:"A turn that is gone, with all after it"`
}

// Queued says that the turn waits for an earlier one.
type Queued struct{}

// Started says that a queued turn has begun.
type Started struct{}

// Recalled says which memories ride with the message.
type Recalled struct {
	IDs []string `json:"ids"`
}

// Thinking is a piece of the model's reasoning.
type Thinking struct {
	Text string `json:"text"`
}

// Text is a piece of the answer.
type Text struct {
	Text string `json:"text"`
}

// ToolStart says that the model has asked for a call. It may yet be denied.
type ToolStart struct {
	ID      string          `json:"id"`
	Name    string          `json:"name"`
	Input   json.RawMessage `json:"input"`
	Summary string          `json:"summary"`
}

// ToolOutput is some of what a running call has printed.
type ToolOutput struct {
	ID   string `json:"id"`
	Text string `json:"text" doc:"Whole lines. Where they come too fast, … stands for those left out"`
}

// ToolResult says how a call ended.
type ToolResult struct {
	ID     string       `json:"id"`
	Name   string       `json:"name"`
	Result *tool.Result `json:"result"`
}

// Remark says why a turn is ending early, where that is no failure.
type Remark struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// Failure says what went wrong and what to do.
type Failure Remark

// Done closes a turn.
type Done struct {
	StopReason agent.StopReason `json:"stop_reason" enum:"end_turn,max_steps,repeated_failure,max_tokens,stopped,interrupted,error"`
	Usage      llm.Usage        `json:"usage"`
}

// Status says why the reply is late, or comes from another model.
type Status llm.Status

// Answered says who wrote the reply that has just ended.
type Answered struct {
	Model  string    `json:"model" doc:"provider/model"`
	Detour string    `json:"detour,omitempty" doc:"Why it was not the first of the chain"`
	Usage  llm.Usage `json:"usage"`
}

// Changed says that a conversation's title, pin, settings or summary has changed, or that it is gone.
type Changed struct {
	ID      string `json:"id"`
	Deleted bool   `json:"deleted,omitempty"`
}

// EventType implements event.Body.
func (Status) EventType() string { return "status" }

// EventType implements event.Body.
func (Answered) EventType() string { return "answered" }

// EventType implements event.Body.
func (Changed) EventType() string { return "session_changed" }

// EventType implements event.Body.
func (Accepted) EventType() string { return "session" }

// EventType implements event.Body.
func (Queued) EventType() string { return "queued" }

// EventType implements event.Body.
func (Started) EventType() string { return "started" }

// EventType implements event.Body.
func (Recalled) EventType() string { return "recalled" }

// EventType implements event.Body.
func (Thinking) EventType() string { return "thinking" }

// EventType implements event.Body.
func (Text) EventType() string { return "text" }

// EventType implements event.Body.
func (ToolStart) EventType() string { return "tool_start" }

// EventType implements event.Body.
func (ToolOutput) EventType() string { return "tool_output" }

// EventType implements event.Body.
func (ToolResult) EventType() string { return "tool_result" }

// EventType implements event.Body.
func (Remark) EventType() string { return "notice" }

// EventType implements event.Body.
func (Failure) EventType() string { return "error" }

// EventType implements event.Body.
func (Done) EventType() string { return "done" }

func toolEvent(record tool.Record) event.Body {
	if record.Result == nil {
		return ToolStart{ID: record.ID, Name: record.Name, Input: record.Input, Summary: record.Summary}
	}
	return ToolResult{ID: record.ID, Name: record.Name, Result: record.Result}
}
