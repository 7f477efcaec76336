package session

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"strings"

	"joey/internal/config"
	"joey/internal/llm"
	"joey/internal/memory"
	"joey/internal/store/db"
	"joey/internal/tool"
)

const (
	// CorrectName is the tool that is offered along with any memory.
	CorrectName = "memory_correct"
	skillReader = "read_skill"
	skillBytes  = 900
	allBriefs   = memory.ProfileBytes + memory.LogBytes + memory.ReminderBytes + skillBytes
)

// remember puts the profile and the skills in the system prompt, and with the message its matches and,
// if it is the first, the daily log. It looks without the lock, as an embedding may take a while.
func (t *turn) remember(first bool) {
	t.mu.Lock()
	t.window = t.Models.Window(t.ctx, t.routed())
	room, history := t.briefRoom(), t.history
	t.mu.Unlock()
	rode := func(line string) bool {
		return slices.ContainsFunc(history, func(earlier *llm.Message) bool { return strings.Contains(earlier.Context, line) })
	}
	// A summary or a replaced turn may have taken away the call that stored an entry.
	added := func(id, writtenBy string) bool {
		return writtenBy == t.conversation.id &&
			slices.ContainsFunc(history, func(earlier *llm.Message) bool {
				return earlier.Role == llm.Tool && strings.Contains(earlier.Text, `"data":{"id":"`+id)
			})
	}

	var skills, today string
	var matching []string
	var noLog error
	if t.Config().Permissions.Mode != config.Chat {
		skills, matching = t.Skills.Offer(room(skillBytes), t.prompt)
	}
	if first {
		today, noLog = t.Memory.Today(t.ctx, room(memory.LogBytes))
	}
	profile, noProfile := t.Memory.Profile(t.ctx, room(memory.ProfileBytes), added)
	reminders, noReminders := t.Memory.Reminders(t.ctx, t.conversation.id, t.prompt, room(memory.ReminderBytes), profile, func(id, writtenBy, line string) bool {
		return added(id, writtenBy) || rode(line)
	})
	if err := cmp.Or(noLog, noProfile, noReminders); err != nil && t.ctx.Err() == nil {
		slog.Warn("could not read the memory for a message", "error", err)
	}

	t.mu.Lock()
	defer t.mu.Unlock()
	t.standing = standing(profile.Text, skills)
	if skills != "" {
		t.offer(skillReader)
	}
	if profile.Text+reminders.Text != "" && t.Config().Permissions.Mode != config.Chat {
		t.offer(CorrectName)
	}
	if profile.Text+reminders.Text+today != "" {
		t.holds(memory.Private)
		t.message.Private = cmp.Or(t.message.Private, memory.Private)
	}
	if t.message.Recalled = reminders.IDs; len(reminders.IDs) > 0 {
		t.publish(Recalled{IDs: reminders.IDs})
	}
	t.annotate(today, reminders.Text, skillNote(slices.DeleteFunc(matching, rode)))
}

// briefRoom returns what scales a brief's bytes to a small context. The briefs get half of
// what the prompt and the core tools leave of half of it, and the other tools the rest.
func (t *turn) briefRoom() func(most int) int {
	spare := t.window/2 - llm.Tokens(t.system)
	for _, core := range t.Tools.Core() {
		spare -= llm.ToolTokens(core)
	}
	const densest = 3 // bytes to a token, as in Chinese
	bytes := min(max(spare/2*densest, 0), allBriefs)
	return func(most int) int { return most * bytes / allBriefs }
}

func skillNote(lines []string) string {
	if len(lines) == 0 {
		return ""
	}
	return "Skills that may fit:\n" + strings.Join(lines, "\n")
}

// annotate adds notes to the turn's message, which is stored and has not been sent yet.
func (t *turn) annotate(notes ...string) {
	if notes = slices.DeleteFunc(notes, func(note string) bool { return note == "" }); len(notes) == 0 {
		return
	}
	t.message.Context += betweenNotes + strings.Join(notes, betweenNotes)
	row := db.RewriteLastMessageParams{SessionID: t.conversation.id, Body: string(tool.JSON(t.message))}
	t.pending = append(t.pending, func(ctx context.Context, q *db.Queries) error { return q.RewriteLastMessage(ctx, row) })
}
