package memory

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"joey/internal/store"
	"joey/internal/store/db"
	"joey/internal/tool"
)

// The most that rides in a request, in bytes as they are sent.
const (
	ProfileBytes  = 1300
	LogBytes      = 500
	ReminderBytes = 700

	longestLine   = 300
	mostReminders = 4
	// remindersSeen is how many matches are looked at, since some wait or are in the profile.
	remindersSeen = 20
)

// Brief is text for a prompt, with the entries in it. Nothing in it waits for the owner.
type Brief struct {
	Text string
	IDs  []string
}

// space is the bytes that are left for a brief.
type space int

// take reports whether a line fits, and then counts it. JSON's quotes stand in for its escaped line end.
func (left *space) take(line string) bool {
	size := space(len(tool.JSON(line)))
	if size > *left {
		return false
	}
	*left -= size
	return true
}

func oneLine(text string, limit int) string {
	return tool.Clip(strings.Join(strings.Fields(text), " "), limit)
}

// Profile is the newest lines of each note, within room. It leaves out the lines that a conversation
// added and still has in its history, so that its prompt stays the same.
func (s *Service) Profile(ctx context.Context, room int, added func(id, writtenBy string) bool) (brief Brief, err error) {
	const heading = "What you know of your owner:"
	var rows [len(notes)][]db.NoteForPromptRow
	var lines [len(notes)][]string
	for n, note := range notes {
		if rows[n], err = s.Store.Read.NoteForPrompt(ctx, string(note)); err != nil {
			return Brief{}, err
		}
		rows[n] = slices.DeleteFunc(rows[n], func(row db.NoteForPromptRow) bool { return row.Corrects == "" && added(row.ID, row.SessionID) })
	}
	left := space(room - len(heading+"\\nUSER\\nFACT\\nJOURNAL"))
	// The notes take turns, so that none crowds another out, and who the owner is counts most.
	for len(rows[0])+len(rows[1])+len(rows[2]) > 0 {
		for _, n := range []int{0, 1, 0, 2} {
			if len(rows[n]) == 0 {
				continue
			}
			row := rows[n][0]
			if rows[n] = rows[n][1:]; notes[n] == Journal {
				row.Text = row.Day + " " + row.Text
			}
			if line := "- " + oneLine(row.Text, longestLine); left.take(line) {
				lines[n], brief.IDs = append(lines[n], line), append(brief.IDs, row.ID)
			}
		}
	}
	for n, note := range notes {
		if slices.Reverse(lines[n]); len(lines[n]) > 0 {
			brief.Text += "\n" + strings.ToUpper(string(note)) + "\n" + strings.Join(lines[n], "\n")
		}
	}
	if brief.Text != "" {
		brief.Text = heading + brief.Text
	}
	return brief, nil
}

// Today is the daily log within room: what matters, and then the latest.
func (s *Service) Today(ctx context.Context, room int) (string, error) {
	const heading, more = "Already done today:", "and %d more; see memory_summary"
	now := s.Now()
	day := now.Format(time.DateOnly)
	calls, err := s.Store.Read.CountLogCalls(ctx, day)
	left := space(room - len(heading+more) - len("\\n1000000"))
	if err != nil || calls == 0 || left < 0 {
		return "", err
	}
	rows, err := s.Store.Read.LogForPrompt(ctx, day)
	rows = slices.DeleteFunc(rows, func(row db.DailyLog) bool { return !left.take(describeDeed(row).Line(now.Location())) })
	slices.SortFunc(rows, func(a, b db.DailyLog) int { return int(a.Position - b.Position) })
	lines := []string{heading}
	for _, row := range rows {
		lines, calls = append(lines, describeDeed(row).Line(now.Location())), calls-row.Times
	}
	if calls > 0 {
		lines = append(lines, fmt.Sprintf(more, calls))
	}
	return strings.Join(lines, "\n"), err
}

// Known reports whether a conversation has an entry already, which would ride as this line.
type Known func(id, writtenBy, line string) bool

// Reminders is the few entries that best match a message, within room, but for the profile's and those that the conversation has.
func (s *Service) Reminders(ctx context.Context, sessionID, message string, room int, profile Brief, has Known) (brief Brief, err error) {
	const heading = "From your memory, if it helps:"
	s.settle(ctx)
	matches, err := s.about(ctx, message, remindersSeen)
	if err == nil {
		matches, err = s.withMeaning(ctx, matches, sessionID, message, remindersSeen, brisk)
	}
	if err != nil {
		return Brief{}, err
	}
	// What the conversation has takes its place among the best, or talk of one subject would bring ever poorer matches.
	rows, err := s.rowsOf(ctx, matches, mostReminders, func(row db.Memory) bool { return row.Waiting == 0 && !slices.Contains(profile.IDs, row.ID) })
	left := space(room - len(heading))
	for _, row := range rows {
		if len(row.Text) > longestLine {
			row.Text, _ = store.Excerpt(message, row.Text)
		}
		if line := fmt.Sprintf("- %s (%s, id %s)", oneLine(row.Text, 2*longestLine), row.Day, row.ID); !has(row.ID, row.SessionID, line) && left.take(line) {
			brief.Text, brief.IDs = brief.Text+"\n"+line, append(brief.IDs, row.ID)
		}
	}
	if brief.Text != "" {
		brief.Text = heading + brief.Text
	}
	return brief, err
}
