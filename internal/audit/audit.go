// Package audit keeps the record of every tool call, whoever made it and however it ended.
//
// A call that was running when the daemon died is recorded as unknown, and is never run again.
package audit

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"

	"joey/internal/fault"
	"joey/internal/store"
	"joey/internal/store/db"
	"joey/internal/tool"
	"joey/internal/usage"
)

// Log is the audit log. It is also the journal of callers outside a conversation.
type Log struct {
	// Finished, if set, gives further changes to commit with a call's result.
	Finished func(tool.Record) []store.Change

	store  *store.Store
	meter  *usage.Meter
	redact func(string) string
}

// New returns the log. Arguments and summaries pass through redact on their way in.
func New(database *store.Store, meter *usage.Meter, redact func(string) string) *Log {
	return &Log{store: database, meter: meter, redact: redact}
}

// Changes stores a record, for a caller that commits it with changes of its own.
func (l *Log) Changes(record tool.Record) []store.Change {
	row := db.PutCallParams{
		ID: record.ID, SessionID: record.SessionID, Source: record.Source, Tool: record.Name,
		Risk: string(record.Risk), Summary: l.redact(record.Summary), Decision: string(record.Decision),
		CreatedAt: store.Millis(record.Time), Fingerprint: record.Fingerprint, Input: string(tool.RedactJSON(record.Input, l.redact)),
	}
	put := func(ctx context.Context, q *db.Queries) error { return q.PutCall(ctx, row) }
	if record.Result == nil {
		return []store.Change{put}
	}
	row.Status, row.Result = string(record.Result.Status), string(tool.JSON(record.Result))
	changes := []store.Change{put, l.meter.Call(record)}
	if l.Finished != nil {
		changes = append(changes, l.Finished(record)...)
	}
	return changes
}

// Record implements tool.Journal.
func (l *Log) Record(ctx context.Context, record tool.Record, level tool.Durability) error {
	if level == tool.Synced {
		return l.store.WriteSynced(ctx, l.Changes(record)...)
	}
	return l.store.Write(ctx, l.Changes(record)...)
}

// Get returns the record of a call that was made in this conversation.
func (l *Log) Get(ctx context.Context, sessionID, id string) (tool.Record, error) {
	row, err := l.store.Read.GetCall(ctx, id)
	if errors.Is(err, sql.ErrNoRows) || err == nil && row.SessionID != sessionID {
		return tool.Record{}, &fault.Error{
			Kind:    fault.NotFound,
			Code:    "no_such_call",
			Message: fmt.Sprintf("This conversation has no call with the ID %q.", tool.Clip(id, 60)),
			Fix:     "Copy the ID from the note at the end of the cut result.",
		}
	} else if err != nil {
		return tool.Record{}, err
	}
	return decode(row)
}

// List returns records, newest first.
func (l *Log) List(ctx context.Context, cursor string, limit int) (records []tool.Record, next string, err error) {
	before, err := store.Before(cursor)
	if err != nil {
		return nil, "", err
	}
	rows, err := l.store.Read.ListCalls(ctx, db.ListCallsParams{Position: before, Limit: int64(limit) + 1})
	if err != nil {
		return nil, "", err
	}
	size := 0
	for i, row := range rows {
		if size += len(row.Input) + len(row.Result); size > store.PageBytes {
			limit = min(limit, i+1)
		}
	}
	rows, next = store.Page(rows, limit, func(last db.Call) string { return strconv.FormatInt(last.Position, 10) })
	records = make([]tool.Record, len(rows))
	for i, row := range rows {
		if records[i], err = decode(row); err != nil {
			return nil, "", err
		}
	}
	return records, next, nil
}

// Recover finishes the records that an earlier daemon left open.
func (l *Log) Recover(ctx context.Context) error {
	rows, err := l.store.Read.ListOpenCalls(ctx)
	if err != nil || len(rows) == 0 {
		return err
	}
	var changes []store.Change
	for _, row := range rows {
		record, err := decode(row)
		if err != nil {
			return err
		}
		if record.Decision == tool.Waiting {
			record.Decision, record.Result = tool.Withdrawn, tool.Failure(tool.ErrNotRun)
		} else {
			record.Result = tool.Failure(&fault.Error{
				Kind:    fault.Unknown,
				Code:    "outcome_unknown",
				Message: "Joey was shut down while this ran, so it may or may not have taken effect.",
				Fix:     "It was not run again. Check on the phone before repeating it.",
			})
		}
		changes = append(changes, l.Changes(record)...)
	}
	return l.store.Write(ctx, changes...)
}

func decode(row db.Call) (tool.Record, error) {
	record := tool.Record{
		ID: row.ID, Time: store.Time(row.CreatedAt), Source: row.Source, SessionID: row.SessionID,
		Name: row.Tool, Risk: tool.Risk(row.Risk), Summary: row.Summary,
		Input: json.RawMessage(row.Input), Decision: tool.Decision(row.Decision), Fingerprint: row.Fingerprint,
	}
	if row.Status == "" {
		return record, nil
	}
	err := json.Unmarshal([]byte(row.Result), &record.Result)
	return record, err
}
