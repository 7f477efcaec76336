package session

import (
	"slices"

	"joey/internal/llm"
	"joey/internal/memory"
	"joey/internal/privacy"
	"joey/internal/store"
	"joey/internal/tool"
)

// answerTo is the message that gives a model the text of a call's result.
func answerTo(call llm.Call, origin string, record tool.Record, text string) *llm.Message {
	answer := call.Answer(origin, text)
	answer.Private = record.Result.Private
	return answer
}

func (c *conversation) notePrivate(message *llm.Message) {
	if c.holds(message.Private); len(message.Recalled) > 0 {
		c.holds(memory.Private)
	}
}

func (c *conversation) holds(kind string) {
	if kind != "" && !slices.Contains(c.private, kind) {
		c.private = append(c.private, kind)
	}
}

// disclose puts on record the private data that is about to go to a provider. The whole history
// goes with each request, so a provider that is picked later gets what an earlier one was shown.
func (t *turn) disclose(provider string) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	var fresh [][2]string
	var changes []store.Change
	for _, kind := range t.private {
		if pair := [2]string{kind, provider}; !slices.Contains(t.disclosed, pair) {
			fresh, changes = append(fresh, pair), append(changes, privacy.Disclose(t.conversation.id, kind, provider))
		}
	}
	if len(fresh) == 0 {
		return nil
	}
	err := t.commit(t.ctx, tool.Written, changes...)
	if err == nil {
		t.disclosed = append(t.disclosed, fresh...)
	}
	return err
}
