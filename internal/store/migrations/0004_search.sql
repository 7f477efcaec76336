-- +goose Up

-- The words of each message, under its id, without the text. Joey splits them itself, in message_words().
CREATE VIRTUAL TABLE message_index USING fts5(words, content='', columnsize=0, tokenize='ascii');
-- Deleting takes a message's words out, where FTS5 would only mark them.
INSERT INTO message_index (message_index, rank) VALUES ('secure-delete', 1);

-- One row.
CREATE TABLE message_index_state (
    through  INTEGER NOT NULL, -- the index has every message up to this id, and no other
    splitter TEXT NOT NULL,    -- the version of the rules that split them
    erasures INTEGER NOT NULL  -- how many more messages may be taken out at once; at 0 or less a sweep is due
) STRICT;
INSERT INTO message_index_state (through, splitter, erasures) VALUES (0, '', 1);

-- Taking words out is slow, so a large deletion marks the rest and leaves them to a sweep.
-- SQLite gives the highest ids out again once they are free, so through falls with them.
-- +goose StatementBegin
CREATE TRIGGER unindex_message AFTER DELETE ON messages BEGIN
    INSERT INTO message_index (message_index, rowid, words)
    SELECT 'delete', old.id, message_words(old.body) FROM message_index_state WHERE old.id <= through;
    UPDATE message_index_state
    SET erasures = erasures - (old.id <= through), through = min(through, (SELECT coalesce(max(id), 0) FROM messages));
    INSERT INTO message_index (message_index, rank) SELECT 'secure-delete', 0 FROM message_index_state WHERE erasures = 0;
END;
-- +goose StatementEnd

-- Joey never rewords a message. If something does, the index starts again:
-- FTS5 can keep traces of words that were deleted and added under one id at once.
-- +goose StatementBegin
CREATE TRIGGER reindex_messages AFTER UPDATE OF body ON messages
WHEN message_words(old.body) != message_words(new.body) BEGIN
    INSERT INTO message_index (message_index) VALUES ('delete-all');
    UPDATE message_index_state SET through = 0;
END;
-- +goose StatementEnd
