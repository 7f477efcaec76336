package server

import (
	"reflect"

	"github.com/danielgtaylor/huma/v2"

	"joey/internal/approval"
	"joey/internal/event"
	"joey/internal/memory"
	"joey/internal/notify"
	"joey/internal/session"
	"joey/internal/tool"
)

// eventKinds are all the events, each with what it means.
var eventKinds = []struct {
	body    event.Body
	meaning string
}{
	{session.Accepted{}, "First in a turn: the message is stored."},
	{session.Queued{}, "The turn waits for an earlier one."},
	{session.Started{}, "A queued turn has begun."},
	{session.Recalled{}, "These memories ride with the message."},
	{session.Thinking{}, "A piece of the model's reasoning."},
	{session.Text{}, "A piece of the answer."},
	{session.Status{}, "The reply is late, or another model is asked, and this is why."},
	{session.Answered{}, "A reply has ended: who wrote it, and what it used."},
	{session.Plan{}, "A plan waits for the owner."},
	{session.Todos{}, "The task list has changed."},
	{session.ToolStart{}, "The model has asked for a call, which may yet be denied."},
	{approval.Card{}, "A card waits for the owner."},
	{approval.Settled{}, "A card was answered, expired or withdrawn."},
	{approval.Question{}, "A question waits for the owner."},
	{approval.QuestionSettled{}, "A question no longer waits."},
	{session.ToolOutput{}, "A running call has printed something."},
	{session.ToolResult{}, "A call has ended."},
	{session.Remark{}, "The turn is ending early, and this is why."},
	{session.Failure{}, "The turn has failed: the cause and the fix."},
	{session.Done{}, "Last in a turn."},
	{session.Changed{}, "A conversation has been renamed, pinned, set up, summarised or deleted, or its plan edited."},
	{notify.InboxChanged{}, "The inbox has gained or lost an item."},
	{memory.Changed{}, "The memory has changed."},
	{event.Reset{}, "Events were missed. Load the state again."},
}

// describe encodes every route, and the events, which no route's types reach.
func (s *Server) describe() []byte {
	api := newAPI(&adapter{})
	for _, add := range s.operations {
		add(api)
	}
	registry := api.OpenAPI().Components.Schemas
	union := &huma.Schema{}
	for _, kind := range eventKinds {
		schema := huma.SchemaFromType(registry, reflect.TypeOf(kind.body))
		if schema.Properties == nil {
			schema.Properties = map[string]*huma.Schema{}
		}
		schema.Title, schema.Description = kind.body.EventType(), kind.meaning
		schema.Properties["type"] = &huma.Schema{Type: huma.TypeString, Enum: []any{kind.body.EventType()}}
		schema.Properties["session_id"] = &huma.Schema{Type: huma.TypeString}
		schema.Properties["turn_id"] = &huma.Schema{Type: huma.TypeString}
		schema.Required = append(schema.Required, "type")
		union.OneOf = append(union.OneOf, schema)
	}
	registry.Map()["Event"] = union
	return tool.JSON(api.OpenAPI())
}
