package app

import (
	"context"

	"joey/internal/document"
	"joey/internal/knowledge"
	knowledgetools "joey/internal/tools/knowledge"
)

func (a *App) wireKnowledge(_ context.Context, w *wiring) error {
	w.Knowledge = knowledge.New(a.store, w.Workspace, document.Reader{Runner: w.device.Runner})
	w.tools = append(w.tools, knowledgetools.Tools(w.Knowledge, w.Workspace, w.Config)...)
	return nil
}
