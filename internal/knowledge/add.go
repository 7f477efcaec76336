package knowledge

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"io"
	"path/filepath"
	"strings"
	"time"

	"joey/internal/document"
	"joey/internal/store"
	"joey/internal/store/db"
	"joey/internal/tool"
)

// Label is what the one who adds a document says of it. Both parts may be empty.
type Label struct {
	Title string
	// Outside names the outside text that the document holds, or is added under.
	Outside string
}

// Addition is what came of adding a document.
type Addition struct {
	Document
	Duplicate bool   `json:"duplicate,omitempty" doc:"Nothing was added: this document has the same content"`
	Replaced  bool   `json:"replaced,omitempty" doc:"The older document from the same path is gone"`
	Note      string `json:"note,omitempty" doc:"Where its text may not be faithful to the file"`
}

// AddText adds text that was typed or pasted, which may be Markdown.
func (b *Base) AddText(ctx context.Context, text string, label Label) (*Addition, error) {
	return b.add(ctx, "", label, func() (*document.Content, error) { return document.FromText(text, document.Markdown) })
}

// AddUpload adds a file that has only a name. Since many files share one, it replaces nothing. The size is -1 if unknown.
func (b *Base) AddUpload(ctx context.Context, name string, file io.Reader, size int64, label Label) (*Addition, error) {
	name = document.OneLine(document.Clean(name[strings.LastIndexAny(name, `/\`)+1:]))
	return b.add(ctx, name, label, func() (*document.Content, error) { return b.reader.Read(ctx, name, file, size) })
}

// AddFile adds the file at a clean path, in the place of any document that came from there.
func (b *Base) AddFile(ctx context.Context, path string, label Label) (*Addition, error) {
	file, size, outside, err := b.space.OpenMarked(ctx, path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	label.Outside = cmp.Or(outside, label.Outside)
	return b.add(ctx, sourceOf(path), label, func() (*document.Content, error) { return b.reader.Read(ctx, path, file, size) })
}

// sourceOf gives every path a slash, which tells it from the name of an upload.
func sourceOf(path string) string {
	if isPath(path) {
		return path
	}
	return "./" + path
}

func isPath(source string) bool { return strings.Contains(source, "/") }

// TitleFrom is that of the document which AddFile would replace, or "" if there is none.
func (b *Base) TitleFrom(ctx context.Context, path string) (string, error) {
	row, err := optional(b.store.Read.DocumentFrom(ctx, sourceOf(path)))
	return row.Title, err
}

// optional leaves the row empty where there is none.
func optional(row db.Document, err error) (db.Document, error) {
	if errors.Is(err, sql.ErrNoRows) {
		err = nil
	}
	return row, err
}

func (b *Base) add(ctx context.Context, source string, label Label, read func() (*document.Content, error)) (*Addition, error) {
	select {
	case b.adding <- struct{}{}:
		defer func() { <-b.adding }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	content, err := read()
	if err := cmp.Or(context.Cause(ctx), err); err != nil {
		return nil, err
	}
	row := db.AddDocumentParams{
		ID: store.NewID(), Title: cleanTitle(label.Title), Source: source, Format: string(content.Format),
		Outside: label.Outside, AddedAt: store.Millis(time.Now()),
	}
	row.Hash, row.Size = digest(content.Passages)
	added := &Addition{Note: content.Note}
	if err := b.store.WriteSynced(ctx, func(ctx context.Context, q *db.Queries) error { return added.write(ctx, q, row, content) }); err != nil {
		return nil, err
	}
	_ = b.store.KeepUp(ctx, store.Passages) // A search catches up too, and reports what is wrong.
	return added, nil
}

func (a *Addition) write(ctx context.Context, q *db.Queries, row db.AddDocumentParams, content *document.Content) error {
	kept, err := optional(q.DocumentWithHash(ctx, row.Hash))
	if err == nil && isPath(row.Source) {
		a.Replaced, err = supersede(ctx, q, &row)
	}
	if a.Duplicate = kept.ID != ""; err == nil && !a.Duplicate {
		row.Title = cmp.Or(row.Title, ownTitle(row.Source, content))
		kept, err = q.AddDocument(ctx, row)
		for i := 0; i < len(content.Passages) && err == nil; i++ {
			err = q.AddPassage(ctx, db.AddPassageParams{Document: kept.Position, Place: content.Passages[i].Place, Text: content.Passages[i].Text})
		}
	}
	if err == nil {
		a.Document, err = describe(ctx, q, kept)
	}
	return err
}

// supersede deletes the document from the same source, if its content differs. The new row takes its ID and,
// unless it has one, its title, and with that its mark.
func supersede(ctx context.Context, q *db.Queries, row *db.AddDocumentParams) (bool, error) {
	older, err := optional(q.DocumentFrom(ctx, row.Source))
	if err != nil || older.ID == "" || older.Hash == row.Hash {
		return false, err
	}
	if row.ID = older.ID; row.Title == "" {
		row.Title, row.Outside = older.Title, cmp.Or(row.Outside, older.Outside)
	}
	return true, changed(q.DeleteDocument(ctx, older.ID))
}

func ownTitle(source string, content *document.Content) string {
	name := strings.TrimSuffix(source[strings.LastIndex(source, "/")+1:], filepath.Ext(source))
	firstLine, _, _ := strings.Cut(content.Passages[0].Text, "\n")
	return cmp.Or(cleanTitle(content.Title), cleanTitle(name), cleanTitle(tool.Clip(firstLine, 80)), "…")
}

// digest is the hash and the size of a document, as the table defines them.
func digest(passages []document.Passage) (hash string, size int64) {
	sum := sha256.New()
	for _, passage := range passages {
		_, _ = io.WriteString(sum, passage.Text+"\x00")
		size += int64(len(passage.Text))
	}
	return hex.EncodeToString(sum.Sum(nil)), size
}
