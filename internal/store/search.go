package store

import (
	"context"
	"database/sql/driver"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"modernc.org/sqlite"

	"joey/internal/fault"
	"joey/internal/store/db"
)

const (
	// A turn waits for at most one batch.
	batchMessages = 64
	batchBytes    = 64 << 10
	batchPages    = 32
	// maxErasures is how many messages a deletion takes out of the index itself, at a millisecond or two each.
	maxErasures = 100

	defaultHits = 20
	maxHits     = 200
)

// Hit is a message that a search found.
type Hit struct {
	SessionID, Title, TurnID, Role string
	MessageID                      int64
	CreatedAt                      time.Time
	// Snippet is plain text from around the match.
	Snippet string
	// Marks are where the matches start and end in Snippet, in UTF-16 units.
	Marks [][2]int
}

// The index holds no text, so the triggers that delete from it must work out the same words again.
func init() {
	sqlite.MustRegisterDeterministicScalarFunction("message_words", 1,
		func(_ *sqlite.FunctionContext, args []driver.Value) (driver.Value, error) {
			body, _ := args[0].(string)
			_, text := said(body)
			return IndexWords(text), nil
		})
}

// said returns what the owner or the model said in a stored message, and nothing for any other.
func said(body string) (role, text string) {
	var message struct{ Role, Text string }
	if json.Unmarshal([]byte(body), &message) != nil || message.Role != "user" && message.Role != "assistant" {
		return "", ""
	}
	return message.Role, message.Text
}

// IndexMessages makes new messages findable, and sweeps up after a large deletion.
// It works in short transactions until ctx ends, and with nothing to do it writes nothing.
func (s *Store) IndexMessages(ctx context.Context) error {
	const behindQuery = `SELECT erasures <= 0 OR (through > 0 AND splitter != ?) OR EXISTS (SELECT 1 FROM messages WHERE id > through)
		FROM message_index_state`
	for ctx.Err() == nil {
		var behind bool
		if err := s.readers.QueryRowContext(ctx, behindQuery, splitter).Scan(&behind); err != nil || !behind {
			return explain(err, s.path)
		}
		if err := s.Write(ctx, s.indexBatch); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (s *Store) indexBatch(ctx context.Context, _ *db.Queries) error {
	var through, erasures, last int64
	var splitBy string
	state := s.writer.QueryRowContext(ctx, "SELECT through, splitter, erasures FROM message_index_state")
	if err := state.Scan(&through, &splitBy, &erasures); err != nil {
		return err
	}
	if erasures <= 0 {
		return s.sweepBatch(ctx)
	}
	if splitBy != splitter {
		through = 0
		if _, err := s.writer.ExecContext(ctx, "INSERT INTO message_index (message_index) VALUES ('delete-all')"); err != nil {
			return err
		}
	}
	const lastQuery = `SELECT coalesce(max(id), ?1) FROM (
			SELECT id, sum(size) OVER (ORDER BY id) - size AS bytes_before
			FROM (SELECT id, octet_length(body) AS size FROM messages WHERE id > ?1 ORDER BY id LIMIT ?2)
		) WHERE bytes_before < ?3`
	if err := s.writer.QueryRowContext(ctx, lastQuery, through, batchMessages, batchBytes).Scan(&last); err != nil {
		return err
	}
	const insert = `INSERT INTO message_index (rowid, words)
		SELECT id, message_words(body) FROM messages WHERE id > ? AND id <= ? ORDER BY id`
	if _, err := s.writer.ExecContext(ctx, insert, through, last); err != nil {
		return err
	}
	_, err := s.writer.ExecContext(ctx, "UPDATE message_index_state SET through = ?, splitter = ?, erasures = ?", last, splitter, maxErasures)
	return err
}

// sweepBatch is one step of merging the index into one segment, which drops the words that are marked as deleted.
func (s *Store) sweepBatch(ctx context.Context) error {
	var before, changes int64
	if err := s.writer.QueryRowContext(ctx, "SELECT total_changes()").Scan(&before); err != nil {
		return err
	}
	if _, err := s.writer.ExecContext(ctx, "INSERT INTO message_index (message_index, rank) VALUES ('merge', ?)", -batchPages); err != nil {
		return err
	}
	// FTS5 tells in no other way whether it found anything to merge.
	if err := s.writer.QueryRowContext(ctx, "SELECT total_changes() - ?", before).Scan(&changes); err != nil || changes >= 2 {
		return err
	}
	if _, err := s.writer.ExecContext(ctx, "INSERT INTO message_index (message_index, rank) VALUES ('secure-delete', 1)"); err != nil {
		return err
	}
	_, err := s.writer.ExecContext(ctx, "UPDATE message_index_state SET erasures = ?", maxErasures)
	return err
}

// SearchMessages finds what was said in any conversation, newest first. ParseQuery says how it reads query.
func (s *Store) SearchMessages(ctx context.Context, query, cursor string, limit int) (hits []Hit, next string, err error) {
	before, err := Before(cursor)
	if err != nil {
		return nil, "", err
	}
	wanted, err := ParseQuery(query)
	if err != nil || len(wanted) == 0 {
		return nil, "", err
	}
	if err := s.IndexMessages(ctx); err != nil {
		return nil, "", err
	}
	if limit <= 0 {
		limit = defaultHits
	}
	limit = min(limit, maxHits)
	if hits, err = s.find(ctx, wanted, before, limit+1); err != nil {
		return nil, "", explain(err, s.path)
	}
	hits, next = Page(hits, limit, func(last Hit) string { return strconv.FormatInt(last.MessageID, 10) })
	return hits, next, nil
}

func (s *Store) find(ctx context.Context, wanted Query, before int64, limit int) ([]Hit, error) {
	const query = `SELECT m.id, m.session_id, s.title, m.turn_id, m.created_at, m.body
		FROM message_index i CROSS JOIN messages m ON m.id = i.rowid CROSS JOIN sessions s ON s.id = m.session_id
		WHERE message_index MATCH ? AND i.rowid < ? ORDER BY i.rowid DESC LIMIT ?`
	rows, err := s.readers.QueryContext(ctx, query, wanted.Match(), before, limit)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	var hits []Hit
	for rows.Next() {
		var hit Hit
		var createdAt int64
		var body string
		if err := rows.Scan(&hit.MessageID, &hit.SessionID, &hit.Title, &hit.TurnID, &createdAt, &body); err != nil {
			return nil, err
		}
		role, text := said(body)
		hit.Role, hit.CreatedAt = role, Time(createdAt)
		hit.Snippet, hit.Marks = wanted.Snippet(text)
		hits = append(hits, hit)
	}
	return hits, rows.Err()
}

// splitter must change whenever the words of some text do. The index is then built again.
const splitter = "1 " + unicode.Version + " " + norm.Version

// maxWordBytes keeps pasted keys and encoded data from swelling the index.
const maxWordBytes = 64

// word is a word without case or accents, and the bytes of the text that it came from.
type word struct {
	folded     string
	start, end int
}

// IndexWords returns what to put in an FTS5 table with the ascii tokenizer, for a Query to find text.
func IndexWords(text string) string {
	var joined strings.Builder
	for _, w := range split(text) {
		joined.WriteString(w.folded)
		joined.WriteByte(' ')
	}
	return joined.String()
}

// split returns the words of text. In scripts without spaces, such as Chinese, each character is one.
func split(text string) []word {
	var words []word
	var letters []byte
	var start, end int
	var single bool
	finish := func() {
		if len(letters) > 0 {
			words, letters = append(words, word{string(letters), start, end}), letters[:0]
		}
	}
	for at, next := 0, 0; at < len(text); at = next {
		_, size := utf8.DecodeRuneInString(text[at:])
		next = at + size
		for _, r := range decompose(text[at:next]) {
			switch kind := kindOf(r); {
			case kind == ignored:
			case kind == separator, kind == attached && len(letters) == 0:
				finish()
			default:
				if kind == alone || kind == letter && single {
					finish()
				}
				if len(letters) == 0 {
					start, single = at, kind == alone
				}
				if len(letters) < maxWordBytes {
					letters = appendFolded(letters, r)
				}
			}
			if len(letters) > 0 {
				end = next
			}
		}
	}
	finish()
	return words
}

func decompose(character string) string {
	if len(character) == 1 {
		return character
	}
	return norm.NFKD.String(character)
}

type runeKind int

const (
	separator runeKind = iota
	letter
	alone    // a word by itself
	attached // part of the character before it
	ignored  // accents, the optional vowels of Hebrew and Arabic, and what cannot be seen
)

func kindOf(r rune) runeKind {
	const zeroWidthSpace, firstEmoji = 0x200B, 0x2600
	if r >= utf8.RuneSelf && r != utf8.RuneError {
		switch mark := unicode.IsMark(r); {
		case mark && (r <= 0x036F || r >= 0x0591 && r <= 0x06ED || unicode.Is(unicode.Variation_Selector, r)),
			r != zeroWidthSpace && unicode.Is(unicode.Cf, r):
			return ignored
		case mark, r >= 0x1160 && r <= 0x11FF: // The second is the rest of a Korean syllable.
			return attached
		case r >= firstEmoji && unicode.Is(unicode.So, r), unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana,
			unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
			return alone
		}
	}
	if unicode.IsLetter(r) || unicode.IsNumber(r) {
		return letter
	}
	return separator
}

// plainSpellings has the letters that Unicode does not take apart, as people type them without the key.
var plainSpellings = map[rune]string{'ß': "ss", 'æ': "ae", 'œ': "oe", 'ø': "o", 'ł': "l", 'đ': "d", 'ı': "i", 'ς': "σ"}

func appendFolded(letters []byte, r rune) []byte {
	if r = unicode.ToLower(r); r >= utf8.RuneSelf {
		if plain, ok := plainSpellings[r]; ok {
			return append(letters, plain...)
		}
	}
	return utf8.AppendRune(letters, r)
}

const maxQueryLength = 500

// Query is the phrases that a text must all hold.
type Query []phrase

type phrase struct {
	words []string
	// open is set where the last word may go on.
	open bool
}

// ParseQuery reads what a person typed. Quotes make a phrase, and the last word may be unfinished.
// Words that touch, as in Chinese or "e-mail", are a phrase too. Nothing else has a meaning.
func ParseQuery(typed string) (Query, error) {
	if utf8.RuneCountInString(typed) > maxQueryLength {
		return nil, &fault.Error{
			Kind:    fault.Invalid,
			Code:    "search_too_long",
			Message: fmt.Sprintf("A search can have up to %d characters.", maxQueryLength),
			Fix:     "Search for a few of the words.",
		}
	}
	parts := strings.Split(strings.Map(plainQuote, typed), `"`)
	var query Query
	var open bool
	for n, part := range parts {
		quoted := n%2 == 1
		words := split(part)
		for i, w := range words {
			if i == 0 || !quoted && !joins(part[min(words[i-1].end, w.start):w.start]) {
				query = append(query, phrase{})
			}
			last := &query[len(query)-1]
			last.words = append(last.words, w.folded)
			open = !quoted || n == len(parts)-1
		}
	}
	if open {
		query[len(query)-1].open = true
	}
	return query, nil
}

func plainQuote(r rune) rune {
	if strings.ContainsRune("“”„«»「」＂", r) {
		return '"'
	}
	return r
}

func joins(gap string) bool { return strings.Trim(gap, "'’-.@:/_") == "" }

// Match is the query in FTS5's syntax, which has no form for an empty one. A word never holds a quote.
func (q Query) Match() string {
	phrases := make([]string, len(q))
	for i, p := range q {
		phrases[i] = `"` + strings.Join(p.words, " ") + `"`
		if p.open {
			phrases[i] += "*"
		}
	}
	return strings.Join(phrases, " ")
}

func (p phrase) begins(words []word) bool {
	if len(words) < len(p.words) {
		return false
	}
	for i, wanted := range p.words {
		unfinished := p.open && i == len(p.words)-1
		if words[i].folded != wanted && (!unfinished || !strings.HasPrefix(words[i].folded, wanted)) {
			return false
		}
	}
	return true
}

const (
	snippetLength = 160
	snippetLead   = 40
	// longestTrim is how far, in bytes, a snippet's edge moves in to fall between words.
	longestTrim = 16
	ellipsis    = "…"
)

// match is the bytes of a text that one of a query's phrases found.
type match struct{ start, end, phrase int }

// Snippet returns one line from where text has most of the query, and the matches in it, in UTF-16 units.
func (q Query) Snippet(text string) (snippet string, marks [][2]int) {
	text = strings.Join(strings.Fields(text), " ")
	words := split(text)
	var matches []match
	for i := range words {
		for n, p := range q {
			if p.begins(words[i:]) {
				matches = append(matches, match{words[i].start, words[i+len(p.words)-1].end, n})
			}
		}
	}
	start, end := window(text, richest(text, matches, len(q)))
	var lead, tail string
	if start > 0 {
		lead = ellipsis
	}
	if end < len(text) {
		tail = ellipsis
	}
	offset := func(at int) int { return len(utf16.Encode([]rune(lead + text[start:min(max(at, start), end)]))) }
	for _, m := range matches {
		if m.end <= start || m.start >= end {
			continue
		}
		if from, last := offset(m.start), len(marks)-1; last >= 0 && from <= marks[last][1] {
			marks[last][1] = max(marks[last][1], offset(m.end))
		} else {
			marks = append(marks, [2]int{from, offset(m.end)})
		}
	}
	return lead + text[start:end] + tail, marks
}

// richest returns the start of the first match that has the most of the other phrases close behind it.
func richest(text string, matches []match, phrases int) (at int) {
	var most int
	var seen []int
	for i := 0; i < len(matches) && most < phrases; i++ {
		reach := forward(text, matches[i].start, snippetLength-snippetLead)
		seen = append(seen[:0], matches[i].phrase)
		for _, m := range matches[i+1:] {
			if m.end > reach {
				break
			}
			if !slices.Contains(seen, m.phrase) {
				seen = append(seen, m.phrase)
			}
		}
		if len(seen) > most {
			most, at = len(seen), matches[i].start
		}
	}
	return at
}

// window returns the bytes of text to show for a match that starts at at.
func window(text string, at int) (start, end int) {
	end = forward(text, back(text, at, snippetLead), snippetLength)
	start = back(text, end, snippetLength)
	if space := strings.IndexByte(text[max(start-1, 0):at], ' '); start > 0 && space >= 0 && space < longestTrim {
		start += space
	}
	if end < len(text) {
		if space := at + strings.LastIndexByte(text[at:end+1], ' '); space > at && end-space < longestTrim {
			end = space
		}
	}
	return start, end
}

func forward(text string, at, characters int) int {
	for range characters {
		_, size := utf8.DecodeRuneInString(text[at:])
		at += size
	}
	return at
}

func back(text string, at, characters int) int {
	for range characters {
		_, size := utf8.DecodeLastRuneInString(text[:at])
		at -= size
	}
	return at
}
