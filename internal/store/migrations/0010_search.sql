-- +goose Up

DROP TRIGGER unindex_message;
DROP TRIGGER reindex_messages;
DROP TABLE message_index_state;
DROP TABLE message_index;

-- The terms of each entry, under its id, without the text. Joey works them out itself, in index_terms().
CREATE VIRTUAL TABLE message_index USING fts5(terms, content='', columnsize=0, tokenize='ascii tokenchars ''=+!@''');
CREATE VIRTUAL TABLE memory_index USING fts5(terms, content='', columnsize=0, tokenize='ascii tokenchars ''=+!@''');
CREATE VIRTUAL TABLE passage_index USING fts5(terms, content='', columnsize=0, tokenize='ascii tokenchars ''=+!@''');
-- Deleting takes an entry's terms out, where FTS5 would only mark them.
INSERT INTO message_index (message_index, rank) VALUES ('secure-delete', 1);
INSERT INTO memory_index (memory_index, rank) VALUES ('secure-delete', 1);
INSERT INTO passage_index (passage_index, rank) VALUES ('secure-delete', 1);
-- A search seeks each term in every segment, which is quicker where a leaf fits one page of the database.
INSERT INTO message_index (message_index, rank) VALUES ('pgsz', 940);
INSERT INTO memory_index (memory_index, rank) VALUES ('pgsz', 940);
INSERT INTO passage_index (passage_index, rank) VALUES ('pgsz', 940);
-- It is quicker again with fewer segments, so two of a size are merged.
INSERT INTO message_index (message_index, rank) VALUES ('automerge', 2);
INSERT INTO memory_index (memory_index, rank) VALUES ('automerge', 2);
INSERT INTO passage_index (passage_index, rank) VALUES ('automerge', 2);

-- What each index is an index of. A place is there twice, so that its words weigh more.
CREATE VIEW message_entries AS
SELECT id, said(body) AS text, '' AS day, 0 AS at, 0 AS document, octet_length(body) AS size FROM messages;
CREATE VIEW memory_entries AS
SELECT position AS id, text, day, at, 0 AS document, octet_length(text) AS size FROM memories WHERE superseded = 0;
CREATE VIEW passage_entries AS
SELECT id, place || ' ' || place || ' ' || text AS text, '' AS day, 0 AS at, document, octet_length(text) AS size FROM passages;

CREATE TABLE index_state (
    corpus   TEXT PRIMARY KEY NOT NULL,
    through  INTEGER NOT NULL, -- the index has the entries up to this id, but for the missing and the stale
    entries  INTEGER NOT NULL, -- how many it has, without the stale
    splitter TEXT NOT NULL,    -- the version of the rules that split them
    erased   INTEGER NOT NULL  -- the bytes taken out since the last tidying, or 1 after any deletion; past 16,384 a sweep is due
) STRICT, WITHOUT ROWID;
INSERT INTO index_state (corpus, through, entries, splitter, erased)
VALUES ('message', 0, 0, '', 0), ('memory', 0, 0, '', 0), ('passage', 0, 0, '', 0);

-- Entries that changed after the index had passed them, and are yet to be put in again.
CREATE TABLE index_missing (
    corpus TEXT NOT NULL,
    id     INTEGER NOT NULL,
    PRIMARY KEY (corpus, id)
) STRICT, WITHOUT ROWID;

-- Entries that are gone, and whose terms are yet to be taken out.
CREATE TABLE index_stale (
    corpus TEXT NOT NULL,
    id     INTEGER NOT NULL,
    text   TEXT NOT NULL,
    day    TEXT NOT NULL,
    PRIMARY KEY (corpus, id)
) STRICT;

-- Inserting an entry here takes it out of its index. That is slow, so a large deletion leaves the rest as stale.
CREATE VIEW unindexed AS SELECT corpus, id, text, day FROM index_stale;
-- +goose StatementBegin
CREATE TRIGGER unindex INSTEAD OF INSERT ON unindexed
WHEN EXISTS (SELECT 1 FROM index_state WHERE corpus = new.corpus AND through >= new.id AND splitter = index_splitter())
AND NOT EXISTS (SELECT 1 FROM index_missing WHERE corpus = new.corpus AND id = new.id) BEGIN
    UPDATE index_state SET entries = entries - 1, erased = erased + octet_length(new.text) + 1 WHERE corpus = new.corpus;
    INSERT INTO index_stale (corpus, id, text, day)
    SELECT corpus, new.id, new.text, new.day FROM index_state WHERE corpus = new.corpus AND erased > 16384;
    INSERT INTO message_index (message_index, rowid, terms) SELECT 'delete', new.id, index_terms(new.text, new.day)
    FROM index_state WHERE new.corpus = 'message' AND corpus = new.corpus AND erased <= 16384;
    INSERT INTO memory_index (memory_index, rowid, terms) SELECT 'delete', new.id, index_terms(new.text, new.day)
    FROM index_state WHERE new.corpus = 'memory' AND corpus = new.corpus AND erased <= 16384;
    INSERT INTO passage_index (passage_index, rowid, terms) SELECT 'delete', new.id, index_terms(new.text, new.day)
    FROM index_state WHERE new.corpus = 'passage' AND corpus = new.corpus AND erased <= 16384;
END;
-- +goose StatementEnd

-- SQLite gives the highest ids of messages out again once they are free, so through falls with them.
-- +goose StatementBegin
CREATE TRIGGER message_deleted BEFORE DELETE ON messages BEGIN
    INSERT INTO unindexed SELECT 'message', id, text, day FROM message_entries WHERE id = old.id;
    DELETE FROM index_missing WHERE corpus = 'message' AND id = old.id;
    UPDATE index_state SET erased = max(erased, 1),
        through = min(through, coalesce((SELECT id FROM messages WHERE id != old.id ORDER BY id DESC LIMIT 1), 0))
    WHERE corpus = 'message';
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER memory_deleted BEFORE DELETE ON memories BEGIN
    INSERT INTO unindexed SELECT 'memory', id, text, day FROM memory_entries WHERE id = old.position;
    UPDATE index_state SET erased = 1 WHERE corpus = 'memory' AND erased = 0;
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER passage_deleted BEFORE DELETE ON passages BEGIN
    INSERT INTO unindexed SELECT 'passage', id, text, day FROM passage_entries WHERE id = old.id;
    UPDATE index_state SET erased = 1 WHERE corpus = 'passage' AND erased = 0;
END;
-- +goose StatementEnd

-- A changed entry is put in again later: FTS5 can keep traces of terms that were deleted and added under one id at once.
-- +goose StatementBegin
CREATE TRIGGER message_changed BEFORE UPDATE OF body ON messages WHEN said(old.body) != said(new.body) BEGIN
    INSERT INTO unindexed SELECT 'message', id, text, day FROM message_entries WHERE id = old.id;
    INSERT INTO index_missing SELECT corpus, old.id FROM index_state WHERE corpus = 'message' AND through >= old.id
    ON CONFLICT DO NOTHING;
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER memory_changed BEFORE UPDATE OF text, day, superseded ON memories
WHEN old.text != new.text OR old.day != new.day OR old.superseded != new.superseded BEGIN
    INSERT INTO unindexed SELECT 'memory', id, text, day FROM memory_entries WHERE id = old.position;
    INSERT INTO index_missing SELECT corpus, old.position FROM index_state
    WHERE corpus = 'memory' AND through >= old.position AND new.superseded = 0
    ON CONFLICT DO NOTHING;
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER passage_changed BEFORE UPDATE OF place, text ON passages BEGIN
    INSERT INTO unindexed SELECT 'passage', id, text, day FROM passage_entries WHERE id = old.id;
    INSERT INTO index_missing SELECT corpus, old.id FROM index_state WHERE corpus = 'passage' AND through >= old.id
    ON CONFLICT DO NOTHING;
END;
-- +goose StatementEnd

-- A writer may choose an id that the index has passed.
-- +goose StatementBegin
CREATE TRIGGER memory_added AFTER INSERT ON memories BEGIN
    INSERT INTO index_missing SELECT corpus, new.position FROM index_state WHERE corpus = 'memory' AND through >= new.position
    ON CONFLICT DO NOTHING;
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER passage_added AFTER INSERT ON passages BEGIN
    INSERT INTO index_missing SELECT corpus, new.id FROM index_state WHERE corpus = 'passage' AND through >= new.id
    ON CONFLICT DO NOTHING;
END;
-- +goose StatementEnd
