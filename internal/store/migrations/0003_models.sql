-- +goose Up
ALTER TABLE sessions ADD COLUMN pinned INTEGER NOT NULL DEFAULT 0;
CREATE INDEX sessions_pinned ON sessions (pinned) WHERE pinned = 1;

-- What a queued message has besides its text, as JSON.
ALTER TABLE open_turns ADD COLUMN extras TEXT NOT NULL DEFAULT '';

-- A conversation's summary, settings, plan and tasks, as JSON. Apart from sessions, which each turn rewrites.
CREATE TABLE session_states (
    session_id TEXT PRIMARY KEY NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    state      TEXT NOT NULL
) STRICT;

-- What model calls used. It outlives the conversation.
CREATE TABLE spending (
    day            TEXT NOT NULL, -- in the owner's zone
    session_id     TEXT NOT NULL,
    job            TEXT NOT NULL,
    model          TEXT NOT NULL, -- provider/model
    input_tokens   INTEGER NOT NULL,
    cached_tokens  INTEGER NOT NULL,
    output_tokens  INTEGER NOT NULL,
    nano_usd       INTEGER NOT NULL,
    priced_calls   INTEGER NOT NULL,
    unpriced_calls INTEGER NOT NULL,
    PRIMARY KEY (day, session_id, job, model)
) STRICT, WITHOUT ROWID;
CREATE INDEX spending_by_session ON spending (session_id);

-- Calls from before prices were kept.
INSERT INTO spending
SELECT day, '', '', 'unknown',
    sum(value * (name = 'tokens' AND label = 'input')), 0, sum(value * (name = 'tokens' AND label = 'output')),
    0, 0, sum(value * (name = 'model_calls'))
FROM counters WHERE name IN ('tokens', 'model_calls') GROUP BY day;
