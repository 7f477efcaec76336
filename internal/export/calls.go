package export

import (
	"database/sql/driver"
	"encoding/json"
	"errors"

	"joey/internal/tool"
)

// call is a record of the audit log.
type call struct {
	ID           word     `json:"id"`
	Conversation word     `json:"conversation,omitempty" db:"session_id"`
	CreatedAt    moment   `json:"created_at"`
	Source       word     `json:"source,omitempty"`
	Tool         string   `json:"tool"`
	Risk         word     `json:"risk,omitempty" enum:"safe,write,danger"`
	Summary      string   `json:"summary"`
	Decision     word     `json:"decision,omitempty"`
	Fingerprint  word     `json:"fingerprint,omitempty"`
	Input        jsonText `json:"input"`
	Result       result   `json:"result"`
}

// leave ends a call that is under way. What becomes of it is not known to this document.
func (c *call) leave() {
	if c.Result.Status != "" {
		return
	}
	if tool.Decision(c.Decision) == tool.Waiting {
		c.Decision = word(tool.Withdrawn)
	}
	c.Result.Status, c.Result.Error = tool.Unknown, "The export was made before this call had ended, so it may or may not have taken effect."
}

func (c *call) arrive() error {
	if !json.Valid([]byte(c.Input)) || c.Result.Data != "" && !json.Valid([]byte(c.Result.Data)) {
		return errors.New(`its "input" and its result's "data" must each be JSON inside a string`)
	}
	return oneOf("status", c.Result.Status, tool.OK, tool.Failed, tool.Denied, tool.Unsupported, tool.Unknown)
}

// result keeps its data byte for byte, since a model pages through it by offset.
type result struct {
	tool.Result
	Data jsonText `json:"data,omitempty"`
}

func (r result) whole() *tool.Result {
	if r.Data != "" {
		r.Result.Data = []byte(r.Data)
	}
	return &r.Result
}

// Value implements driver.Valuer.
func (r result) Value() (driver.Value, error) { return string(tool.JSON(r.whole())), nil }

// Scan implements sql.Scanner.
func (r *result) Scan(stored any) (err error) {
	if text, _ := stored.(string); text != "" {
		err = json.Unmarshal([]byte(text), &r.Result)
	}
	if data := string(r.Result.Data); data != "null" {
		r.Data = jsonText(data)
	}
	r.Result.Data = nil
	return err
}
