package knowledge

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"strconv"
	"strings"

	"joey/internal/document"
	"joey/internal/fault"
	"joey/internal/store"
	"joey/internal/store/db"
	"joey/internal/tool"
)

// Passage is a part of a document.
type Passage struct {
	ID    int64  `json:"id"`
	Place string `json:"place,omitempty" doc:"Its page, rows, line or headings"`
	Text  string `json:"text"`
}

// Citation is a passage with where it is from.
type Citation struct {
	Passage
	Document string `json:"document" doc:"The document's id"`
	Title    string `json:"title"`
	Source   string `json:"source,omitempty"`
	Outside  string `json:"outside,omitempty"`
}

// Search returns the passages that best match a question, best first.
func (b *Base) Search(ctx context.Context, question string, limit int) ([]Citation, error) {
	ranked, err := b.store.Rank(ctx, store.Passages, question, limit)
	if err != nil {
		return nil, err
	}
	citations := make([]Citation, 0, len(ranked))
	for _, match := range ranked {
		row, err := b.store.Read.CitePassage(ctx, match.ID)
		if errors.Is(err, sql.ErrNoRows) {
			continue // It has just been deleted.
		} else if err != nil {
			return nil, err
		}
		from := row.Document
		citations = append(citations, Citation{
			Passage: Passage{match.ID, row.Place, row.Text}, Document: from.ID, Title: from.Title, Source: from.Source, Outside: from.Outside,
		})
	}
	return citations, nil
}

// Passages returns a page of a document, in its order. The cursor is the ID of the first passage wanted.
func (b *Base) Passages(ctx context.Context, id, cursor string, limit int) (passages []Passage, next string, err error) {
	first, err := strconv.ParseInt(cmp.Or(cursor, "0"), 10, 64)
	if err != nil {
		return nil, "", store.ErrBadCursor
	}
	from, err := found(b.store.Read.GetDocument(ctx, id))
	if err != nil {
		return nil, "", err
	}
	rows, err := b.store.Read.ListPassages(ctx, db.ListPassagesParams{Document: from.Position, ID: first, Limit: int64(limit + 1)})
	rows, next = store.Page(rows, limit, func(last db.Passage) string { return strconv.FormatInt(last.ID+1, 10) })
	passages = make([]Passage, len(rows))
	for i, row := range rows {
		passages[i] = Passage{row.ID, row.Place, row.Text}
	}
	return passages, next, err
}

var errSameContent = &fault.Error{
	Kind:    fault.Conflict,
	Code:    "document_duplicate",
	Message: "With this change the document would have the same content as another.",
	Fix:     "Delete one of the two instead.",
}

// Rewrite changes the text of one of a document's passages.
func (b *Base) Rewrite(ctx context.Context, id string, passage int64, text string) error {
	if text = document.Clean(text); strings.TrimSpace(text) == "" {
		return tool.BadArgument("text", "must not be empty")
	}
	return b.store.WriteSynced(ctx, func(ctx context.Context, q *db.Queries) error {
		from, err := found(q.GetDocument(ctx, id))
		if err != nil {
			return err
		}
		if err := changed(q.RewritePassage(ctx, db.RewritePassageParams{ID: passage, Document: from.Position, Text: text})); err != nil {
			return err
		}
		return rehash(ctx, q, from)
	})
}

func rehash(ctx context.Context, q *db.Queries, from db.Document) error {
	rows, err := q.ListPassages(ctx, db.ListPassagesParams{Document: from.Position, Limit: -1})
	if err != nil {
		return err
	}
	passages := make([]document.Passage, len(rows))
	for i, row := range rows {
		passages[i].Text = row.Text
	}
	hash, size := digest(passages)
	switch twin, err := optional(q.DocumentWithHash(ctx, hash)); {
	case err != nil:
		return err
	case twin.ID != "" && twin.ID != from.ID:
		return errSameContent
	}
	return q.RehashDocument(ctx, db.RehashDocumentParams{Position: from.Position, Hash: hash, Size: size})
}
