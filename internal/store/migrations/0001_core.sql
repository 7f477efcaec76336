-- Times are Unix milliseconds, unless a column's name says otherwise.

-- +goose Up
CREATE TABLE sessions (
    id         TEXT PRIMARY KEY NOT NULL,
    title      TEXT NOT NULL,
    outside    TEXT NOT NULL DEFAULT '', -- the outside text that it first held
    offered    TEXT NOT NULL DEFAULT '', -- tool names beyond the core, in order, space-separated
    created_at INTEGER NOT NULL,
    updated_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX sessions_by_update ON sessions (updated_at, id);

-- A row lives from a message's acknowledgement to the end of its turn.
CREATE TABLE open_turns (
    position   INTEGER PRIMARY KEY,
    id         TEXT NOT NULL,
    session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    source     TEXT NOT NULL,
    prompt     TEXT NOT NULL, -- emptied once the turn starts and the history holds it
    started    INTEGER NOT NULL DEFAULT 0,
    created_at INTEGER NOT NULL
) STRICT;

CREATE TABLE messages (
    id         INTEGER PRIMARY KEY,
    session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    turn_id    TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    body       TEXT NOT NULL -- llm.Message as JSON
) STRICT;
CREATE INDEX messages_by_session ON messages (session_id);

-- The keys that senders gave their messages, so that sending one again starts no second turn.
CREATE TABLE message_keys (
    key TEXT PRIMARY KEY NOT NULL
) STRICT, WITHOUT ROWID;

-- The audit log.
CREATE TABLE calls (
    position   INTEGER PRIMARY KEY,
    id         TEXT NOT NULL UNIQUE,
    session_id TEXT NOT NULL,
    source     TEXT NOT NULL,
    tool       TEXT NOT NULL,
    risk       TEXT NOT NULL,
    summary    TEXT NOT NULL,
    decision   TEXT NOT NULL,
    status     TEXT NOT NULL, -- empty until the call ends
    created_at INTEGER NOT NULL,
    fingerprint TEXT NOT NULL, -- the same for calls that would do the same thing
    input      TEXT NOT NULL,
    result     TEXT NOT NULL  -- tool.Result as JSON
) STRICT;
CREATE INDEX calls_open ON calls (position) WHERE status = '';
CREATE INDEX calls_unknown ON calls (fingerprint) WHERE status = 'unknown';

CREATE TABLE grants (
    id          TEXT PRIMARY KEY NOT NULL,
    tool        TEXT NOT NULL,
    session_id  TEXT NOT NULL, -- empty: everywhere
    subject     TEXT NOT NULL, -- empty: any
    code_hash   TEXT NOT NULL,
    effect      TEXT NOT NULL CHECK (effect IN ('allow', 'ask', 'deny')),
    expires_at  INTEGER NOT NULL, -- 0: never
    daily_limit INTEGER NOT NULL, -- 0: none
    used_day    TEXT NOT NULL DEFAULT '',
    used        INTEGER NOT NULL DEFAULT 0,
    created_at  INTEGER NOT NULL
) STRICT;
CREATE INDEX grants_by_scope ON grants (tool, session_id, subject);

CREATE TABLE tokens (
    id         TEXT PRIMARY KEY NOT NULL,
    hash       BLOB NOT NULL UNIQUE,
    name       TEXT NOT NULL,
    scope      TEXT NOT NULL,
    paired     INTEGER NOT NULL, -- 1: a page holds it
    created_at INTEGER NOT NULL,
    used_at    INTEGER NOT NULL
) STRICT;

CREATE TABLE secrets (
    name   TEXT PRIMARY KEY NOT NULL,
    sealed BLOB NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE counters (
    day   TEXT NOT NULL, -- in the owner's zone
    name  TEXT NOT NULL,
    label TEXT NOT NULL,
    value INTEGER NOT NULL,
    PRIMARY KEY (day, name, label)
) STRICT, WITHOUT ROWID;

-- Workspace files written under the outside-text mark, each by its path and by /inode/time.
CREATE TABLE marked_files (
    path    TEXT PRIMARY KEY NOT NULL,
    outside TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- When commands ran. A file changed within a span may hold anything.
CREATE TABLE command_spans (
    id       INTEGER PRIMARY KEY,
    start_ns INTEGER NOT NULL,
    end_ns   INTEGER NOT NULL
) STRICT;
CREATE INDEX command_spans_by_end ON command_spans (end_ns, start_ns);

-- Things that happen once in the life of a data folder.
CREATE TABLE milestones (
    name TEXT PRIMARY KEY NOT NULL
) STRICT, WITHOUT ROWID;
