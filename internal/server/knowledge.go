package server

import (
	"context"
	"io"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"joey/internal/document"
	"joey/internal/fault"
	"joey/internal/knowledge"
	"joey/internal/ragflow"
	"joey/internal/session"
	"joey/internal/store"
	"joey/internal/tool"
)

const documentUploadPath = "/api/knowledge/files"

// NewDocument is a text or a file to add to the knowledge base.
type NewDocument struct {
	Text  string `json:"text,omitempty" doc:"Plain text or Markdown"`
	Path  string `json:"path,omitempty" doc:"Instead of text, a file in the workspace. It replaces the document that came from there"`
	Title string `json:"title,omitempty" maxLength:"200"`
}

// DocumentChange renames a document.
type DocumentChange struct {
	Title string `json:"title" maxLength:"200"`
}

// PassageChange rewrites a passage.
type PassageChange struct {
	Text string `json:"text" maxLength:"20000"`
}

// PassageHit is a passage that a search found.
type PassageHit struct {
	knowledge.Citation
	Snippet string   `json:"snippet"`
	Marks   [][2]int `json:"marks,omitempty" doc:"Where each match starts and ends in the snippet, in UTF-16 units"`
}

// RAGFlowTrial says that the server took the key and the datasets.
type RAGFlowTrial struct {
	Datasets int `json:"datasets"`
}

type (
	documentUpload struct {
		Name  string `query:"name" required:"true" minLength:"1" maxLength:"255" doc:"The file's name, whose ending tells its format"`
		Title string `query:"title" maxLength:"200"`

		body io.Reader
		size int64
	}

	passageSearch struct {
		Query string `query:"q" required:"true" maxLength:"2000"`
		Limit int    `query:"limit" default:"20" minimum:"1" maximum:"100"`
	}

	passagePage struct {
		ByID
		Paged
	}

	passageEdit struct {
		ByID
		Passage int64 `path:"passage"`
		Body    PassageChange
	}
)

// Resolve takes the body as a stream, so that too large a one is refused unread.
func (in *documentUpload) Resolve(ctx huma.Context) []error {
	r, w := humachi.Unwrap(ctx)
	in.body, in.size = patientReader{r.Body, http.NewResponseController(w)}, r.ContentLength
	return nil
}

func (s *Server) knowledgeRoutes() {
	route(s, "GET /api/knowledge", "List the documents of the knowledge base, newest first", func(ctx context.Context, in *Paged) (List[knowledge.Document], error) {
		items, next, err := s.Knowledge.List(ctx, in.Cursor, in.Limit)
		return List[knowledge.Document]{items, next}, err
	})
	route(s, "GET /api/knowledge/search", "Find the passages that best match a question", s.searchPassages)
	route(s, "POST /api/knowledge", "Add a text, or a file of the workspace", s.addDocument)
	route(s, "POST "+documentUploadPath, "Add the body as a file, replacing nothing", s.uploadDocument,
		takes("application/octet-stream", &huma.Schema{Type: huma.TypeString, Format: "binary"}))
	route(s, "GET /api/knowledge/{id}", "Read about a document", func(ctx context.Context, in *ByID) (knowledge.Document, error) {
		return s.Knowledge.Get(ctx, in.ID)
	})
	command(s, "PATCH /api/knowledge/{id}", "Rename a document", func(ctx context.Context, in *idAndBody[DocumentChange]) error {
		return s.Knowledge.Rename(ctx, in.ID, in.Body.Title)
	})
	command(s, "DELETE /api/knowledge/{id}", "Delete a document", func(ctx context.Context, in *ByID) error {
		defer s.Working()()
		return s.Knowledge.Delete(ctx, in.ID)
	})
	route(s, "GET /api/knowledge/{id}/passages", "Read a document. A passage's id is a cursor too", func(ctx context.Context, in *passagePage) (List[knowledge.Passage], error) {
		items, next, err := s.Knowledge.Passages(ctx, in.ID, in.Cursor, in.Limit)
		return List[knowledge.Passage]{items, next}, err
	})
	command(s, "PATCH /api/knowledge/{id}/passages/{passage}", "Change a passage's text", func(ctx context.Context, in *passageEdit) error {
		defer s.Working()()
		return s.Knowledge.Rewrite(ctx, in.ID, in.Passage, in.Body.Text)
	})
	route(s, "POST /api/knowledge/ragflow/test", "Try a search on the RAGFlow server of the settings", func(ctx context.Context, _ *nothing) (RAGFlowTrial, error) {
		ctx, cancel := s.untilClosing(ctx)
		defer cancel()
		server := ragflow.Configured(s.Config)
		_, err := server.Search(ctx, "test", 1)
		return RAGFlowTrial{len(server.RAGFlowDatasets)}, err
	})
}

func (s *Server) searchPassages(ctx context.Context, in *passageSearch) (List[PassageHit], error) {
	best, err := s.Knowledge.Search(ctx, in.Query, in.Limit)
	hits := make([]PassageHit, len(best))
	for i, citation := range best {
		hits[i].Citation = citation
		hits[i].Snippet, hits[i].Marks = store.Excerpt(in.Query, citation.Text)
	}
	return List[PassageHit]{Items: hits}, err
}

func (s *Server) addDocument(ctx context.Context, in *withBody[NewDocument]) (*knowledge.Addition, error) {
	ctx, cancel := s.untilClosing(ctx)
	defer cancel()
	defer s.Working()()
	label := knowledge.Label{Title: in.Body.Title}
	switch {
	case in.Body.Path == "":
		return s.Knowledge.AddText(ctx, in.Body.Text, label)
	case in.Body.Text != "":
		return nil, tool.BadArgument("path", "must not be given together with text")
	}
	path, err := s.Workspace.Clean(literal(in.Body.Path))
	if err != nil {
		return nil, err
	}
	return s.Knowledge.AddFile(ctx, path, label)
}

func (s *Server) uploadDocument(ctx context.Context, in *documentUpload) (*knowledge.Addition, error) {
	ctx, cancel := s.untilClosing(ctx)
	defer cancel()
	defer s.Working()()
	added, err := s.Knowledge.AddUpload(ctx, in.Name, in.body, in.size, knowledge.Label{Title: in.Title, Outside: session.Attached})
	// A client that is cut off while it sends never reads why.
	if fault.Is(err, "document_format", "document_too_large") && in.size <= document.MaxPDF {
		_, _ = io.CopyN(io.Discard, in.body, document.MaxPDF)
	}
	return added, err
}
