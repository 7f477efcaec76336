// Package knowledge declares the tools of the knowledge base.
package knowledge

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"joey/internal/config"
	"joey/internal/knowledge"
	"joey/internal/tool"
	"joey/internal/workspace"
)

const family = "kb"

// Tools returns the knowledge tools.
func Tools(base *knowledge.Base, space *workspace.Workspace, settings *config.File) []*tool.Tool {
	return []*tool.Tool{search(base, settings), add(base, space), list(base), remove(base), searchRAGFlow(settings)}
}

// shown is what a result has taken from the documents that it shows. A title can carry words as well as a passage can.
type shown struct{ outside, private string }

func (s *shown) show(outside string) { s.outside, s.private = cmp.Or(s.outside, outside), "documents" }

// OutsideText implements tool.Sourced.
func (s *shown) OutsideText() string { return s.outside }

// PrivateData implements tool.Personal.
func (s *shown) PrivateData() string { return s.private }

type addInput struct {
	Path  string `json:"path,omitempty" jsonschema:"a text, Markdown, HTML, CSV or PDF file"`
	Text  string `json:"text,omitempty" longest:"200000" jsonschema:"instead of path"`
	Title string `json:"title,omitempty" longest:"200"`
}

type added struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	Passages int64  `json:"passages"`
	Outcome  string `json:"outcome"`
	Note     string `json:"note,omitempty"`
	shown
}

func add(base *knowledge.Base, space *workspace.Workspace) *tool.Tool {
	return tool.New(tool.Spec[addInput, *added]{
		Info: tool.Info{
			Name: "kb_add", Family: family, Title: "Add to the knowledge base", Risk: tool.Write, Sends: true,
			Doc:      "Add a file or a text to the owner's knowledge base, for kb_search. A changed file replaces its older document. This is how to read a PDF.",
			Keywords: []string{"knowledge base", "add knowledge", "knowledge_add", "ingest", "pdf", "~document", "~index", "知识库", "~文档", "~收录"},
			Subject:  space.Reach, Within: workspace.Covers, Like: []string{"file_read"},
		},
		Prepare: func(in *addInput) (action tool.Action, err error) {
			if (in.Path == "") == (strings.TrimSpace(in.Text) == "") {
				return action, tool.BadArgument("path", "or text must be given, and not both")
			}
			if in.Path != "" {
				in.Path, err = space.Reach(in.Path)
			}
			return describeAdd(*in), err
		},
		Resolve: func(ctx context.Context, _ tool.Caller, in *addInput) (action tool.Action, err error) {
			var older string
			if in.Path != "" {
				older, err = base.TitleFrom(ctx, in.Path)
			}
			if action = describeAdd(*in); older != "" {
				action.Notes = []tool.Field{{Name: "replaces", Value: older}}
			}
			return action, err
		},
		Run: func(ctx context.Context, caller tool.Caller, in addInput) (*added, error) {
			adder, what := base.AddFile, in.Path
			if in.Path == "" {
				adder, what = base.AddText, in.Text
			}
			done, err := adder(ctx, what, knowledge.Label{Title: in.Title, Outside: caller.Outside})
			if err != nil {
				return nil, err
			}
			result := &added{ID: done.ID, Title: done.Title, Passages: done.Passages, Outcome: outcomeOf(done), Note: done.Note}
			result.show(done.Outside)
			return result, nil
		},
	})
}

func describeAdd(in addInput) tool.Action {
	action := tool.Action{Summary: "Add " + cmp.Or(in.Path, "a text") + " to the knowledge base", Subject: in.Path}
	// From then on, a private file would be read with no card.
	if filepath.IsAbs(in.Path) {
		action.Risk, action.Private = tool.Danger, true
	}
	return action
}

func outcomeOf(done *knowledge.Addition) string {
	switch {
	case done.Duplicate && done.Replaced:
		return "This document has the same content already. The older one from the same file is gone."
	case done.Duplicate:
		return "Nothing was added: this document has the same content already."
	case done.Replaced:
		return "It has replaced the older document from the same file."
	}
	return "It is in the knowledge base."
}

type listInput struct {
	Cursor string `json:"cursor,omitempty" jsonschema:"next of the last list"`
	Limit  int    `json:"limit,omitempty" default:"30" range:"1,200"`
}

type entry struct {
	ID       string `json:"id"`
	Title    string `json:"title"`
	Source   string `json:"source,omitempty"`
	Format   string `json:"format"`
	Passages int64  `json:"passages"`
}

type listing struct {
	Items []entry `json:"items"`
	Next  string  `json:"next,omitempty"`
	shown
}

func list(base *knowledge.Base) *tool.Tool {
	return tool.New(tool.Spec[listInput, *listing]{
		Info: tool.Info{
			Name: "kb_list", Family: family, Title: "List the knowledge base", Risk: tool.Safe, ReadOnly: true,
			Doc:      "List the documents of the knowledge base, newest first.",
			Keywords: []string{"knowledge base", "knowledge_list", "which documents", "知识库", "哪些文档"},
		},
		Run: func(ctx context.Context, _ tool.Caller, in listInput) (*listing, error) {
			documents, next, err := base.List(ctx, in.Cursor, in.Limit)
			if err != nil {
				return nil, err
			}
			result := &listing{Items: make([]entry, len(documents)), Next: next}
			for i, d := range documents {
				result.Items[i] = entry{d.ID, d.Title, d.Source, d.Format, d.Passages}
				result.show(d.Outside)
			}
			return result, nil
		},
	})
}

type byID struct {
	ID string `json:"id" longest:"100" jsonschema:"a document's"`
}

func remove(base *knowledge.Base) *tool.Tool {
	describe := func(in *byID) tool.Action {
		return tool.Action{Summary: "Delete a document from the knowledge base", Subject: in.ID}
	}
	return tool.New(tool.Spec[byID, *byID]{
		Info: tool.Info{
			Name: "kb_delete", Family: family, Title: "Delete from the knowledge base", Risk: tool.Danger,
			Doc:      "Delete a document from the knowledge base for good. Its file stays.",
			Keywords: []string{"knowledge base", "knowledge_delete", "kb_remove", "知识库", "删除文档"},
		},
		Prepare: func(in *byID) (tool.Action, error) { return describe(in), nil },
		Resolve: func(ctx context.Context, _ tool.Caller, in *byID) (tool.Action, error) {
			doomed, err := base.Get(ctx, in.ID)
			action := describe(in)
			// A title may be outside text, which must not reach a model by way of a summary.
			action.Notes = []tool.Field{{Name: "document", Value: doomed.Title}}
			return action, err
		},
		Run: func(ctx context.Context, _ tool.Caller, in byID) (*byID, error) {
			if err := base.Delete(ctx, in.ID); err != nil {
				return nil, err
			}
			return &in, nil
		},
	})
}
