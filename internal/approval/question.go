package approval

import (
	"context"
	"time"

	"joey/internal/fault"
	"joey/internal/store"
	"joey/internal/tool"
)

// QuestionTimeout is longer than a card's, since an answer has to be typed.
const QuestionTimeout = 10 * time.Minute

// Question is the agent asking the owner for something that it needs. An answer permits nothing.
type Question struct {
	ID        string    `json:"id"`
	Text      string    `json:"question"`
	Options   []string  `json:"options,omitempty"`
	ExpiresAt time.Time `json:"expires_at"`
}

// EventType implements event.Body.
func (Question) EventType() string { return "question" }

// OpenQuestion is a question that waits.
type OpenQuestion struct {
	Question
	SessionID string `json:"session_id,omitempty"`
}

// QuestionSettled says that a question no longer waits.
type QuestionSettled struct {
	ID string `json:"id"`
}

// EventType implements event.Body.
func (QuestionSettled) EventType() string { return "question_settled" }

// Inquire asks the owner and waits for the first answer.
func (g *Gate) Inquire(ctx context.Context, sessionID, text string, options []string) (string, error) {
	question := Question{ID: store.NewID(), Text: text, Options: options, ExpiresAt: expiry(QuestionTimeout)}
	posted := g.questions.post(question.ID, OpenQuestion{question, sessionID}, question.ExpiresAt)
	g.announce(ctx, question)
	defer g.announce(ctx, QuestionSettled{ID: question.ID})
	answer, answered := g.questions.await(ctx, g.options.Deadline, posted)
	switch {
	case answered:
		return answer, nil
	case ctx.Err() != nil:
		return "", tool.ErrStopped
	}
	return "", &fault.Error{
		Kind:    fault.Denied,
		Code:    "question_expired",
		Message: "The owner did not answer the question.",
		Fix:     "Do not guess. End the turn, saying what you need.",
	}
}

// Questions returns the questions that wait, oldest first.
func (g *Gate) Questions() []OpenQuestion { return g.questions.list() }

// Reply answers a question.
func (g *Gate) Reply(id, answer string) error {
	_, err := g.questions.answer(id, func(OpenQuestion) (string, error) { return answer, nil })
	return err
}
