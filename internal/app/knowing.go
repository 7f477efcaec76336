package app

import (
	"context"
	"slices"

	"joey/internal/document"
	"joey/internal/embedding"
	"joey/internal/event"
	"joey/internal/knowledge"
	"joey/internal/memory"
	"joey/internal/server"
	"joey/internal/skill"
	"joey/internal/store"
	"joey/internal/tool"
	backuptools "joey/internal/tools/backup"
	knowledgetools "joey/internal/tools/knowledge"
	memorytools "joey/internal/tools/memory"
	"joey/internal/tools/python"
	"joey/internal/tools/skills"
)

// wireKnowing adds to parts what Joey knows beyond a conversation, and its backups, and returns their tools.
func (a *App) wireKnowing(parts *server.Options) (_ []*tool.Tool, err error) {
	meaning := embedding.New(embedding.Options{Store: a.store, Models: parts.Router, Working: parts.Working})
	a.closers = append(a.closers, meaning.Close)
	a.memory = memory.New(memory.Options{
		Store: a.store, Events: parts.Events, Meaning: meaning, Config: a.settings.Get, Now: a.zone.Now, Redact: parts.Redact,
	})
	parts.Audit.Finished = func(record tool.Record) []store.Change { return a.memory.Log(record, a.Tools.Get(record.Name)) }
	parts.Memory = a.memory
	parts.Knowledge = knowledge.New(a.store, a.space, document.Reader{Runner: a.device.Runner})
	parts.Skills = skill.New(a.options.Home.path("skills"), parts.Git)
	if parts.Exports, parts.Backups, err = a.backups(parts.Skills, parts.Working); err != nil {
		return nil, err
	}
	parts.Exports.Tidy, parts.Exports.Imported = a.memory.Tidy, func(ctx context.Context) {
		a.settingsChanged()
		parts.Events.Publish(ctx, memory.Changed{})
		parts.Events.Publish(ctx, event.Reset{})
	}
	return slices.Concat(
		memorytools.Tools(a.memory, a.space), knowledgetools.Tools(parts.Knowledge, a.space, a.settings),
		skills.Tools(parts.Skills, python.Interpreter{Runner: a.device.Runner, Space: a.space, Settings: a.settings}),
		backuptools.Tools(parts.Backups, a.space, a.zone.Now),
	), nil
}

func (a *App) settingsChanged() {
	a.wakeLock.Refresh()
	a.memory.Meaning.Wake()
}
