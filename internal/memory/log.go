package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"joey/internal/store"
	"joey/internal/store/db"
	"joey/internal/tool"
)

const (
	compressFrom = 800
	mostDeeds    = 1000
)

// Deed is an entry of the daily log.
type Deed struct {
	ID        string    `json:"id"`
	At        time.Time `json:"at"`
	Tool      string    `json:"tool"`
	Text      string    `json:"text"`
	Times     int64     `json:"times" doc:"How many calls it stands for. The text is the last one's"`
	Matters   bool      `json:"matters" doc:"It becomes a memory when the day turns"`
	Source    string    `json:"source"`
	SessionID string    `json:"session_id,omitempty"`
	Outside   string    `json:"outside,omitempty"`
	Waiting   bool      `json:"waiting,omitempty"`
}

func describeDeed(row db.DailyLog) Deed {
	return Deed{
		ID: row.ID, At: store.Time(row.At), Tool: row.Tool, Text: row.Text, Times: row.Times, Matters: row.Matters == 1,
		Source: row.Source, SessionID: row.SessionID, Outside: row.Outside, Waiting: row.Waiting == 1,
	}
}

// Line is the deed as a model reads it.
func (d Deed) Line(zone *time.Location) string {
	line := d.At.In(zone).Format("15:04 ") + oneLine(d.Text, 120)
	if d.Times > 1 {
		line += fmt.Sprintf(" (and %d like it)", d.Times-1)
	}
	return line
}

// Log returns the change that puts a finished call in the daily log, if it did something or may have.
func (s *Service) Log(record tool.Record, called *tool.Tool) []store.Change {
	status := record.Result.Status
	if called == nil || called.Quiet || called.ReadOnly || status != tool.OK && status != tool.Unknown {
		return nil
	}
	text := oneLine(s.Redact(cmp.Or(record.Asked, called.Title)), longestLine)
	if status == tool.Unknown {
		text = "Outcome unknown: " + text
	}
	row := db.AddLogEntryParams{
		ID: newID(), Day: record.Time.In(s.Now().Location()).Format(time.DateOnly), At: record.Time.UnixMilli(), Tool: record.Name, Text: text,
		Matters: flag(called.Notable), Source: record.Source, SessionID: record.SessionID, Outside: record.Mark, Waiting: flag(record.Mark != ""),
	}
	return []store.Change{func(ctx context.Context, q *db.Queries) error {
		if err := q.AddLogEntry(ctx, row); err != nil {
			return err
		}
		return s.bound(ctx, q)
	}}
}

// bound folds a long log's older repeats into one entry each, and then retires what is still too much.
func (s *Service) bound(ctx context.Context, q *db.Queries) error {
	if count, err := q.CountLog(ctx); err != nil || count < compressFrom {
		return err
	}
	if err := s.turnDay(ctx, q); err != nil {
		return err
	}
	count, err := q.CountLog(ctx)
	if err != nil || count < compressFrom {
		return err
	}
	repeats, err := q.RepeatsInLog(ctx)
	for _, r := range repeats {
		err = errors.Join(err, q.SetLogTimes(ctx, db.SetLogTimesParams{Position: r.Latest, Times: r.Times}), q.DeleteLogRepeats(ctx, db.DeleteLogRepeatsParams{
			Tool: r.Tool, Source: r.Source, SessionID: r.SessionID, Outside: r.Outside, Waiting: r.Waiting, Position: r.Latest,
		}))
	}
	count, uncounted := q.CountLog(ctx)
	if err = cmp.Or(err, uncounted); err != nil || count <= mostDeeds {
		return err
	}
	surplus, err := q.SurplusLog(ctx, count-mostDeeds)
	return cmp.Or(err, s.retire(ctx, q, surplus))
}

func (s *Service) turnDay(ctx context.Context, q *db.Queries) error {
	past, err := q.PastLog(ctx, s.Now().Format(time.DateOnly))
	return cmp.Or(err, s.retire(ctx, q, past))
}

// retire takes entries out of the log, and keeps as memories those that matter, with their marks.
func (s *Service) retire(ctx context.Context, q *db.Queries, rows []db.DailyLog) error {
	kept := map[[3]string]bool{}
	for _, row := range rows {
		if _, err := q.DeleteLogEntry(ctx, row.ID); err != nil {
			return err
		}
		same := [3]string{row.Day, row.Text, row.Outside}
		// An import may bring back an entry that has been promoted.
		if _, err := q.GetMemory(ctx, row.ID); row.Matters == 0 || kept[same] || err == nil {
			continue
		}
		kept[same] = true
		if _, err := q.AddMemory(ctx, db.AddMemoryParams{
			ID: row.ID, Text: row.Text, At: row.At, Day: row.Day, StoredAt: row.At,
			Source: FromLog, SessionID: row.SessionID, Outside: row.Outside, Waiting: row.Waiting,
		}); err != nil {
			return err
		}
	}
	return nil
}

// Deeds returns today's log, newest first.
func (s *Service) Deeds(ctx context.Context, cursor string, limit int) (deeds []Deed, next string, err error) {
	before, err := store.Before(cursor)
	if err != nil {
		return nil, "", err
	}
	rows, err := s.Store.Read.ListLog(ctx, db.ListLogParams{Day: s.Now().Format(time.DateOnly), Position: before, Limit: int64(limit) + 1})
	rows, next = store.Page(rows, limit, func(last db.DailyLog) string { return strconv.FormatInt(last.Position, 10) })
	deeds = make([]Deed, len(rows))
	for i, row := range rows {
		deeds[i] = describeDeed(row)
	}
	return deeds, next, err
}

// AcceptDeed lets an entry of the log ride in prompts.
func (s *Service) AcceptDeed(ctx context.Context, id string) error {
	return s.changeDeed(ctx, id, (*db.Queries).AcceptLogEntry)
}

// ForgetDeed deletes an entry of the log.
func (s *Service) ForgetDeed(ctx context.Context, id string) error {
	return s.changeDeed(ctx, id, (*db.Queries).DeleteLogEntry)
}

func (s *Service) changeDeed(ctx context.Context, id string, change func(*db.Queries, context.Context, string) (int64, error)) error {
	return s.write(ctx, func(ctx context.Context, q *db.Queries) error {
		changed, err := change(q, ctx, id)
		if err == nil && changed == 0 {
			err = noSuchMemory(id)
		}
		return err
	})
}
