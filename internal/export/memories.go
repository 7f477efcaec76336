package export

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/hex"
	"errors"
	"io"
	"reflect"
	"strings"
	"time"
)

func memoryParts() []*part {
	return []*part{{
		name: "memories", item: reflect.TypeFor[memory](), table: "memories", key: []string{"id"}, order: "position",
		from: "(SELECT memories.*, media_type AS image_type, data AS image FROM memories LEFT JOIN memory_images USING (position))",
		// A correction can outlive what it corrected.
		skip: `item.id IN (SELECT id FROM main.memories) OR item.note = '' AND item.stored_at < :kept_from OR NOT item.superseded
			AND EXISTS (SELECT 1 FROM main.memories WHERE corrects = item.id AND corrects != '' AND NOT waiting)`,
		insert: []string{
			`INSERT INTO main.memories (id, note, text, at, day, stored_at, source, session_id, outside, waiting, corrects, superseded)
			SELECT id, note, text, at, day, stored_at, source, session_id, outside, waiting, corrects, superseded FROM batch ORDER BY place`,
			`INSERT INTO main.memory_images (position, media_type, data)
			SELECT position, image_type, image FROM batch CROSS JOIN main.memories USING (id) WHERE image_type != ''`,
			`UPDATE main.memories SET superseded = 1 WHERE id IN (SELECT corrects FROM batch WHERE corrects NOT IN ('', id) AND NOT waiting)`,
		},
	}, {
		name: "daily_log", item: reflect.TypeFor[logEntry](), table: "daily_log", key: []string{"id"}, order: "position",
		// Of a past day, only what is yet to become a memory is kept.
		skip: `item.id IN (SELECT id FROM main.daily_log) OR item.id IN (SELECT id FROM main.memories) OR item.id IN (SELECT id FROM staged.memories)
			OR item.day < :today AND (NOT item.matters OR item.at < :kept_from
				OR EXISTS (SELECT 1 FROM main.memories WHERE stored_at BETWEEN item.at - 2 * 86400000 AND item.at + 2 * 86400000
				AND (source, day, text, outside) = ('log', item.day, item.text, item.outside)))`,
	}, {
		name: "documents", item: reflect.TypeFor[document](), table: "documents", key: []string{"id"}, order: "position",
		working: []string{"hash", "size"}, index: "hash", prepare: hashDocuments,
		flaws: []flaw{{"NOT EXISTS (SELECT 1 FROM staged.passages WHERE document = item.id)", `it has no "passages"`}},
		skip: `item.id IN (SELECT id FROM main.documents) OR item.hash IN (SELECT hash FROM main.documents)
			OR EXISTS (SELECT 1 FROM staged.documents WHERE hash = item.hash AND place < item.place)`,
		insert: []string{`INSERT INTO main.documents (id, title, source, format, hash, size, outside, added_at)
			SELECT id, title, source, format, hash, size, outside, added_at FROM batch ORDER BY place`},
	}, {
		name: "passages", item: reflect.TypeFor[passage](), table: "passages", order: "id", index: "document",
		from: "(SELECT passages.id, documents.id AS document, place AS label, text FROM passages CROSS JOIN documents ON position = document)",
		flaws: []flaw{
			{"item.document NOT IN (SELECT id FROM staged.documents)", "its document is not in the file"},
			{"item.place - 1 != (SELECT max(place) FROM staged.passages WHERE document = item.document AND place < item.place)", "a document's passages must follow one another"},
		},
		skip: "item.document NOT IN (SELECT id FROM staged.documents)",
		insert: []string{`INSERT INTO main.passages (document, place, text)
			SELECT position, label, text FROM batch CROSS JOIN main.documents ON id = document ORDER BY batch.place`},
	}}
}

type memory struct {
	ID           word   `json:"id"`
	Note         word   `json:"note,omitempty" enum:"user,fact,journal"`
	Text         string `json:"text"`
	At           moment `json:"at"`
	Day          date   `json:"day,omitempty"`
	StoredAt     moment `json:"stored_at,omitzero"`
	Source       word   `json:"source,omitempty"`
	Conversation word   `json:"conversation,omitempty" db:"session_id"`
	Outside      string `json:"outside,omitempty"`
	Waiting      bool   `json:"waiting,omitempty"`
	Corrects     word   `json:"corrects,omitempty"`
	Superseded   bool   `json:"superseded,omitempty"`
	ImageType    word   `json:"image_type,omitempty"`
	Image        []byte `json:"image,omitempty"`
}

// mostMemoryBytes is more than the longest memory can grow to by redaction.
const mostMemoryBytes = 64 << 10

func (m *memory) arrive() error {
	m.Day, m.StoredAt, m.Source = cmp.Or(m.Day, date(m.At.Format(time.DateOnly))), cmp.Or(m.StoredAt, m.At), cmp.Or(m.Source, "owner")
	switch {
	case strings.TrimSpace(m.Text) == "" || len(m.Text) > mostMemoryBytes:
		return errors.New(`its "text" is empty or over 64 KiB`)
	case (m.ImageType != "" || len(m.Image) > 0) && (len(m.Image) == 0 || !isPicture(string(m.ImageType))):
		return errNoPicture
	}
	return nil
}

type logEntry struct {
	ID           word   `json:"id"`
	Day          date   `json:"day"`
	At           moment `json:"at"`
	Tool         word   `json:"tool,omitempty"`
	Text         string `json:"text"`
	Times        int64  `json:"times"`
	Matters      bool   `json:"matters,omitempty"`
	Source       word   `json:"source,omitempty"`
	Conversation word   `json:"conversation,omitempty" db:"session_id"`
	Outside      string `json:"outside,omitempty"`
	Waiting      bool   `json:"waiting,omitempty"`
}

type document struct {
	ID      word   `json:"id"`
	Title   string `json:"title"`
	Source  string `json:"source,omitempty"`
	Format  word   `json:"format"`
	Outside string `json:"outside,omitempty"`
	AddedAt moment `json:"added_at"`
}

type passage struct {
	Document word   `json:"document"`
	Place    string `json:"place,omitempty" db:"label"`
	Text     string `json:"text"`
}

// hashDocuments works out what the knowledge base tells documents apart by. A file has no say in that.
func hashDocuments(ctx context.Context, a *arrival) error {
	var id, text string
	for place := int64(0); ; {
		err := a.db.QueryRowContext(ctx, "SELECT place, id FROM staged.documents WHERE place > ? ORDER BY place LIMIT 1", place).Scan(&place, &id)
		if errors.Is(err, sql.ErrNoRows) {
			return nil
		} else if err != nil {
			return err
		}
		hash, size := sha256.New(), 0
		if err := eachRow(ctx, a.db, "SELECT text FROM staged.passages WHERE document = ? ORDER BY place", []any{id}, []any{&text}, func() error {
			_, _ = io.WriteString(hash, text+"\x00")
			size += len(text)
			return ctx.Err()
		}); err != nil {
			return err
		}
		if _, err := a.db.ExecContext(ctx, "UPDATE staged.documents SET hash = ?, size = ? WHERE place = ?", hex.EncodeToString(hash.Sum(nil)), size, place); err != nil {
			return err
		}
	}
}
