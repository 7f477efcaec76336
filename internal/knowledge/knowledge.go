// Package knowledge keeps the owner's documents, as passages that can be searched and cited.
//
// A document is added whole or not at all, and the same content is kept once.
// It keeps the mark of the outside text that it came from, or was added under.
package knowledge

import (
	"context"
	"database/sql"
	"errors"
	"strconv"
	"time"

	"joey/internal/document"
	"joey/internal/fault"
	"joey/internal/store"
	"joey/internal/store/db"
	"joey/internal/tool"
	"joey/internal/workspace"
)

// LongestTitle is in characters.
const LongestTitle = 200

// Base is the knowledge base.
type Base struct {
	store  *store.Store
	space  *workspace.Workspace
	reader document.Reader
	// adding holds a token while a file is read, since each is in memory whole.
	adding chan struct{}
}

// New does nothing until it is used.
func New(database *store.Store, space *workspace.Workspace, reader document.Reader) *Base {
	return &Base{store: database, space: space, reader: reader, adding: make(chan struct{}, 1)}
}

// Document is an entry of the base.
type Document struct {
	ID       string    `json:"id"`
	Title    string    `json:"title"`
	Source   string    `json:"source,omitempty" doc:"The path that it was added from, which has a slash, or the name of an upload"`
	Format   string    `json:"format" enum:"text,markdown,html,csv,pdf"`
	Size     int64     `json:"size" doc:"The bytes of its text"`
	Passages int64     `json:"passages"`
	Outside  string    `json:"outside,omitempty" doc:"The outside text that it holds"`
	AddedAt  time.Time `json:"added_at"`
}

var errNoDocument = &fault.Error{
	Kind:    fault.NotFound,
	Code:    "document_missing",
	Message: "The knowledge base has no such document or passage.",
	Fix:     "It may have been deleted or replaced. List the documents to see what is there.",
}

// found turns the absence of a row into its fault.
func found[Row any](row Row, err error) (Row, error) {
	if errors.Is(err, sql.ErrNoRows) {
		err = errNoDocument
	}
	return row, err
}

// changed is found for a statement that changes a row.
func changed(rows int64, err error) error {
	if err == nil && rows == 0 {
		return errNoDocument
	}
	return err
}

func describe(ctx context.Context, q *db.Queries, row db.Document) (Document, error) {
	passages, err := q.CountPassages(ctx, row.Position)
	return Document{
		ID: row.ID, Title: row.Title, Source: row.Source, Format: row.Format, Size: row.Size,
		Passages: passages, Outside: row.Outside, AddedAt: store.Time(row.AddedAt),
	}, err
}

// Get returns one document.
func (b *Base) Get(ctx context.Context, id string) (Document, error) {
	row, err := found(b.store.Read.GetDocument(ctx, id))
	if err != nil {
		return Document{}, err
	}
	return describe(ctx, b.store.Read, row)
}

// List returns a page of documents, newest first.
func (b *Base) List(ctx context.Context, cursor string, limit int) (documents []Document, next string, err error) {
	before, err := store.Before(cursor)
	if err != nil {
		return nil, "", err
	}
	rows, err := b.store.Read.ListDocuments(ctx, db.ListDocumentsParams{Position: before, Limit: int64(limit + 1)})
	rows, next = store.Page(rows, limit, func(last db.Document) string { return strconv.FormatInt(last.Position, 10) })
	documents = make([]Document, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		documents[i], err = describe(ctx, b.store.Read, rows[i])
	}
	return documents, next, err
}

// Rename gives a document another title.
func (b *Base) Rename(ctx context.Context, id, title string) error {
	if title = cleanTitle(title); title == "" {
		return tool.BadArgument("title", "must not be empty")
	}
	return b.store.Write(ctx, func(ctx context.Context, q *db.Queries) error {
		return changed(q.RenameDocument(ctx, db.RenameDocumentParams{ID: id, Title: title}))
	})
}

func cleanTitle(title string) string {
	runes := []rune(document.OneLine(document.Clean(title)))
	return string(runes[:min(len(runes), LongestTitle)])
}

// Delete removes a document, from the index too.
func (b *Base) Delete(ctx context.Context, id string) error {
	err := b.store.WriteSynced(ctx, func(ctx context.Context, q *db.Queries) error { return changed(q.DeleteDocument(ctx, id)) })
	if err == nil {
		_ = b.store.Index(ctx) // What this leaves is swept out when the daemon is next idle.
	}
	return err
}
