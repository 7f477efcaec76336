package knowledge

import (
	"context"

	"joey/internal/config"
	"joey/internal/fault"
	"joey/internal/knowledge"
	"joey/internal/ragflow"
	"joey/internal/tool"
)

const (
	fromRAGFlow = "RAGFlow results"
	// longestChunk keeps one chunk, which can be a whole file, from crowding out the rest.
	longestChunk = 4000
)

type searchInput struct {
	Query string `json:"query" longest:"2000" jsonschema:"words that the passage would have"`
	Limit int    `json:"limit,omitempty" default:"5" range:"1,20"`

	server string
}

type citation struct {
	Text     string `json:"text"`
	Title    string `json:"title"`
	Source   string `json:"source,omitempty"`
	Place    string `json:"place,omitempty"`
	Document string `json:"document,omitempty"`
	Passage  int64  `json:"passage,omitempty"`
}

type findings struct {
	Items []citation `json:"items"`
	Note  string     `json:"note,omitempty"`
	shown
}

func search(base *knowledge.Base, settings *config.File) *tool.Tool {
	return tool.New(tool.Spec[searchInput, *findings]{
		Info: tool.Info{
			Name: "kb_search", Family: family, Title: "Search the knowledge base", Risk: tool.Safe, ReadOnly: true,
			Doc: "Find the best passages in the documents of the owner's knowledge base. Cite their title and place.",
			Keywords: []string{
				"knowledge base", "knowledge_search", "rag", "my documents", "my docs", "the manual", "handbook", "pdf", "~document", "~according to",
				"知识库", "说明书", "手册", "~文档", "~资料",
			},
		},
		Prepare: func(in *searchInput) (tool.Action, error) {
			return tool.Action{Summary: "Search the knowledge base for " + tool.Clip(in.Query, 60)}, nil
		},
		Run: func(ctx context.Context, _ tool.Caller, in searchInput) (*findings, error) {
			best, err := base.Search(ctx, in.Query, in.Limit)
			if err != nil {
				return nil, err
			}
			result := &findings{Items: make([]citation, len(best))}
			for i, c := range best {
				result.Items[i] = citation{c.Text, c.Title, c.Source, c.Place, c.Document, c.ID}
				result.show(c.Outside)
			}
			if settings.Get().Knowledge.HasRAGFlow() {
				result.Note = "The owner has more documents on a RAGFlow server, which kb_search_ragflow asks."
			}
			return result, nil
		},
	})
}

var errServerChanged = &fault.Error{
	Code:    "ragflow_changed",
	Message: "RAGFlow's address changed while the call waited, so the question was not sent.",
	Fix:     "Call it again.",
}

func searchRAGFlow(settings *config.File) *tool.Tool {
	return tool.New(tool.Spec[searchInput, *findings]{
		Info: tool.Info{
			Name: "kb_search_ragflow", Family: family, Title: "Search RAGFlow", Risk: tool.Write, ReadOnly: true, Sends: true,
			Doc:      "Find the best passages on the owner's RAGFlow server. The query is sent there.",
			Keywords: []string{"ragflow", "ragflow_search", "rag", "~dataset", "~数据集"},
			Missing: func() error {
				if !settings.Get().Knowledge.HasRAGFlow() {
					return ragflow.ErrNotSetUp
				}
				return nil
			},
		},
		Prepare: func(in *searchInput) (tool.Action, error) {
			in.server = settings.Get().Knowledge.RAGFlowURL
			return tool.Action{
				Summary: "Search RAGFlow for " + tool.Clip(in.Query, 60), Subject: in.server, Notes: []tool.Field{{Name: "server", Value: in.server}},
			}, nil
		},
		Run: func(ctx context.Context, _ tool.Caller, in searchInput) (*findings, error) {
			server := ragflow.Configured(settings)
			if server.RAGFlowURL != in.server {
				return nil, errServerChanged
			}
			chunks, err := server.Search(ctx, in.Query, in.Limit)
			if err != nil && !fault.Is(err, "ragflow_refused") {
				return nil, err
			}
			// A refusal is in the server's words, and so carries the mark too.
			result := &findings{Items: make([]citation, len(chunks)), shown: shown{outside: fromRAGFlow}}
			for i, chunk := range chunks {
				result.Items[i] = citation{Text: tool.Clip(chunk.Content, longestChunk), Title: tool.Clip(chunk.Document, 300), Source: "RAGFlow"}
				result.show(fromRAGFlow)
			}
			return result, err
		},
	})
}
