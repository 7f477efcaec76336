package export

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"joey/internal/llm"
	"joey/internal/store"
	"joey/internal/store/db"
	"joey/internal/tool"
)

// checkHistories holds each conversation to what every provider demands, and to what its transcript needs.
func checkHistories(ctx context.Context, a *arrival) error {
	var row, last struct {
		place                int64
		conversation         string
		role                 llm.Role
		calls, answers       string
		summarised, recorded bool
	}
	var waiting []llm.Call
	unanswered := func() error {
		return itemError("messages", last.place, fmt.Errorf("the result of the call %q must come next", tool.Clip(waiting[0].ID, 60)))
	}
	err := eachRow(ctx, a.db, `SELECT place, session_id, summarised, body ->> 'role', coalesce(body ->> 'calls', ''), coalesce(body ->> '$.answers.id', ''),
			EXISTS (SELECT 1 FROM staged.calls WHERE id = body ->> '$.answers.id' AND session_id = item.session_id)
		FROM staged.messages AS item ORDER BY session_id, place`,
		nil, []any{&row.place, &row.conversation, &row.summarised, &row.role, &row.calls, &row.answers, &row.recorded}, func() error {
			var problem string
			switch first := row.conversation != last.conversation; {
			case len(waiting) > 0 && (first || row.role != llm.Tool || row.answers != waiting[0].ID):
				return unanswered()
			case first && row.role != llm.User:
				problem = `a conversation must start with a message whose role is "user"`
			case row.role == llm.Tool && len(waiting) == 0:
				problem = "it answers a call that the message before it does not make"
			case row.role == llm.Tool && !row.recorded:
				problem = `the call that it answers is not among this conversation's "calls"`
			case !first && row.summarised != last.summarised && (row.summarised || row.role == llm.Tool):
				problem = `only a conversation's first messages can be "summarised", and a call only with its result`
			}
			if last = row; problem != "" {
				return itemError("messages", row.place, errors.New(problem))
			} else if row.role == llm.Tool {
				waiting = waiting[1:]
			} else if row.calls != "" {
				return json.Unmarshal([]byte(row.calls), &waiting)
			}
			return ctx.Err()
		})
	if err == nil && len(waiting) > 0 {
		return unanswered()
	}
	return err
}

func unfinishedCalls(ctx context.Context, q db.DBTX) ([]any, error) {
	ends, err := endTurns(ctx, db.New(q))
	return ends.calls, err
}

func unfinishedMessages(ctx context.Context, q db.DBTX) ([]any, error) {
	ends, err := endTurns(ctx, db.New(q))
	return ends.messages, err
}

// endings close the turns that are under way or queued, so that each history is whole and nothing is left to run.
type endings struct{ calls, messages []any }

func endTurns(ctx context.Context, q *db.Queries) (ends endings, _ error) {
	turns, err := q.ListOpenTurns(ctx)
	for _, turn := range turns {
		if turn.Started == 0 {
			var extras struct{ Attached []string }
			_ = json.Unmarshal([]byte(turn.Extras), &extras) // An older turn has none.
			ends.add(turn, turn.CreatedAt, llm.Message{Role: llm.User, Text: turn.Prompt, Attached: extras.Attached})
			ends.notice(turn, turn.CreatedAt, "This message was still queued when the export was made. Send it again if you want it run.")
		} else if err := ends.interrupt(ctx, q, turn); err != nil {
			return ends, err
		}
	}
	return ends, err
}

func (e *endings) add(turn db.OpenTurn, at int64, body llm.Message) {
	e.messages = append(e.messages, &message{Conversation: word(turn.SessionID), Turn: word(turn.ID), CreatedAt: moment{store.Time(at)}, Body: body})
}

func (e *endings) notice(turn db.OpenTurn, at int64, text string) {
	e.add(turn, at, llm.Message{Role: llm.Assistant, Notice: &llm.Notice{Code: "exported", Message: text}})
}

func (e *endings) interrupt(ctx context.Context, q *db.Queries, turn db.OpenTurn) error {
	var asking llm.Message
	row, answered := db.Message{ID: math.MaxInt64}, -1
	for ; answered < 0 || asking.Role == llm.Tool; answered++ {
		rows, err := q.ListMessages(ctx, db.ListMessagesParams{SessionID: turn.SessionID, ID: row.ID, Limit: 1})
		if err != nil || len(rows) == 0 {
			return err
		}
		row, asking = rows[0], llm.Message{}
		if err := json.Unmarshal([]byte(row.Body), &asking); err != nil {
			return err
		}
	}
	if asking.Role == llm.Assistant && len(asking.Calls) == 0 {
		return nil
	}
	for _, open := range asking.Calls[answered:] {
		record := &call{}
		stored, err := q.GetCall(ctx, open.ID)
		if errors.Is(err, sql.ErrNoRows) {
			record = &call{
				ID: word(open.ID), Conversation: word(turn.SessionID), CreatedAt: moment{store.Time(row.CreatedAt)}, Source: word(turn.Source),
				Tool: open.Name, Summary: open.Name, Decision: word(tool.Withdrawn), Input: jsonText(tool.NewRecord(tool.Caller{}, open.Request()).Input),
			}
			e.calls = append(e.calls, record)
		} else if err != nil {
			return err
		} else if err := record.Result.Scan(stored.Result); err != nil {
			return err
		}
		record.leave()
		const shown = 4 << 10
		text, _ := (&tool.Record{ID: open.ID, Result: record.Result.whole()}).Page(0, shown)
		answer := open.Answer(asking.Origin, text)
		answer.Private = record.Result.Private
		e.add(turn, row.CreatedAt, *answer)
	}
	e.notice(turn, row.CreatedAt, "The export was made in the middle of this turn. Nothing was run again. Send a message to go on.")
	return nil
}
