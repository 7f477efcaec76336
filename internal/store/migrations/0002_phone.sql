-- +goose Up

-- What a tap on a notification does. A row is used once.
CREATE TABLE taps (
    hash         BLOB PRIMARY KEY NOT NULL, -- of the token in the notification
    notification TEXT NOT NULL,
    action       TEXT NOT NULL, -- as JSON
    expires_at   INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- What Joey has told the owner, or was handed by them, until they dismiss it.
CREATE TABLE inbox (
    id         TEXT PRIMARY KEY NOT NULL,
    kind       TEXT NOT NULL,
    title      TEXT NOT NULL,
    text       TEXT NOT NULL,
    details    TEXT NOT NULL, -- as JSON
    created_at INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- Which kind of private data went to which provider, per conversation. It outlives the conversation.
CREATE TABLE disclosures (
    session_id TEXT NOT NULL,
    kind       TEXT NOT NULL,
    provider   TEXT NOT NULL,
    first_at   INTEGER NOT NULL,
    last_at    INTEGER NOT NULL,
    turns      INTEGER NOT NULL,
    PRIMARY KEY (session_id, kind, provider)
) STRICT;
CREATE INDEX disclosures_by_time ON disclosures (last_at);
