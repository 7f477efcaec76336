-- A state is a list of paths with what was at each, as package snapshot encodes it.

-- +goose Up
-- Where each content and each folder's list lies, in the files of the history folder.
CREATE TABLE objects (
    hash  BLOB PRIMARY KEY NOT NULL, -- SHA-256
    pack  INTEGER NOT NULL,
    start INTEGER NOT NULL,
    size  INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- One row: the workspace when it was last scanned whole.
CREATE TABLE last_scan (
    state    BLOB NOT NULL,
    released INTEGER NOT NULL -- 1: content has lost its last holder, and is not yet off the disk
) STRICT;
INSERT INTO last_scan VALUES (x'', 0);

CREATE TABLE snapshots (
    position   INTEGER PRIMARY KEY,
    id         TEXT NOT NULL UNIQUE,
    name       TEXT NOT NULL,
    outside    TEXT NOT NULL, -- the outside text that the name was written under
    automatic  INTEGER NOT NULL,
    turn_id    TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    state      BLOB NOT NULL
) STRICT;

-- What a call, or a change by the owner, did to files.
CREATE TABLE undo_records (
    position     INTEGER PRIMARY KEY AUTOINCREMENT,
    id           TEXT NOT NULL UNIQUE,
    session_id   TEXT NOT NULL,
    turn_id      TEXT NOT NULL,
    summary      TEXT NOT NULL,
    runs_code    INTEGER NOT NULL, -- 1: it did not say what it would change
    created_at   INTEGER NOT NULL,
    ended_after  INTEGER NOT NULL DEFAULT 0, -- the latest position when it ended; 0 until then
    ended_late   INTEGER NOT NULL DEFAULT 0, -- 1: its end was not seen, as after a kill
    undone_by    TEXT NOT NULL DEFAULT '',
    state_before BLOB NOT NULL,
    state_after  BLOB NOT NULL DEFAULT x''
) STRICT;
CREATE INDEX undo_records_by_session ON undo_records (session_id);
CREATE INDEX undo_records_by_turn ON undo_records (turn_id);
CREATE INDEX undo_records_by_end ON undo_records (ended_after);
