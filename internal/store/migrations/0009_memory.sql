-- +goose Up

-- Long-term memory and the profile.
CREATE TABLE memories (
    position   INTEGER PRIMARY KEY AUTOINCREMENT,
    id         TEXT NOT NULL UNIQUE,
    note       TEXT NOT NULL CHECK (note IN ('', 'user', 'fact', 'journal')), -- the profile's note that it is a line of
    text       TEXT NOT NULL,
    at         INTEGER NOT NULL, -- when it was said or happened
    day        TEXT NOT NULL,    -- the date of that, where it was
    stored_at  INTEGER NOT NULL,
    source     TEXT NOT NULL,    -- the door that it came through, or owner, or log
    session_id TEXT NOT NULL,
    outside    TEXT NOT NULL,    -- the outside text that it was written under
    waiting    INTEGER NOT NULL, -- 1: the owner has yet to accept it, so it rides in no prompt
    corrects   TEXT NOT NULL,    -- the id of the entry that it takes the place of
    superseded INTEGER NOT NULL  -- 1: a correction has taken its place, and no search finds it
) STRICT;
CREATE INDEX memories_by_note ON memories (note, position) WHERE note != '' AND superseded = 0;
CREATE INDEX memories_waiting ON memories (position) WHERE waiting = 1;
CREATE INDEX memories_superseded ON memories (position) WHERE superseded = 1;
CREATE INDEX memories_by_correction ON memories (corrects) WHERE corrects != '';
CREATE INDEX memories_by_age ON memories (stored_at);

-- A scaled copy, so that it outlives the file.
CREATE TABLE memory_images (
    position   INTEGER PRIMARY KEY REFERENCES memories (position) ON DELETE CASCADE,
    media_type TEXT NOT NULL,
    data       BLOB NOT NULL
) STRICT;

-- What was done today.
CREATE TABLE daily_log (
    position   INTEGER PRIMARY KEY,
    id         TEXT NOT NULL UNIQUE, -- also that of the memory that it may become
    day        TEXT NOT NULL,        -- in the owner's zone
    at         INTEGER NOT NULL,
    tool       TEXT NOT NULL,
    text       TEXT NOT NULL,
    times      INTEGER NOT NULL,     -- how many calls it stands for; text is the last one's
    matters    INTEGER NOT NULL,     -- 1: it becomes a memory when the day turns
    source     TEXT NOT NULL,
    session_id TEXT NOT NULL,
    outside    TEXT NOT NULL,
    waiting    INTEGER NOT NULL
) STRICT;

-- The knowledge base.
CREATE TABLE documents (
    position INTEGER PRIMARY KEY,
    id       TEXT NOT NULL UNIQUE,
    title    TEXT NOT NULL,
    source   TEXT NOT NULL,        -- the path or file name that it came from, if any
    format   TEXT NOT NULL,
    hash     TEXT NOT NULL UNIQUE, -- SHA-256, in hex, of its passages' texts, each followed by a zero byte
    size     INTEGER NOT NULL,     -- the bytes of those texts
    outside  TEXT NOT NULL,
    added_at INTEGER NOT NULL
) STRICT;

-- A document's passages have consecutive ids, in its order.
CREATE TABLE passages (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    document INTEGER NOT NULL REFERENCES documents (position) ON DELETE CASCADE,
    place    TEXT NOT NULL, -- its page, heading or rows
    text     TEXT NOT NULL
) STRICT;
CREATE INDEX passages_by_document ON passages (document);
