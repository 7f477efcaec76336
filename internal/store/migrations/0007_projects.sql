-- +goose Up

-- Named folders of the workspace. Their keys are among the secrets.
CREATE TABLE projects (
    id     TEXT PRIMARY KEY NOT NULL, -- random: it is also the project's name under .localhost
    name   TEXT NOT NULL UNIQUE COLLATE NOCASE,
    folder TEXT NOT NULL,
    run    TEXT NOT NULL,
    health TEXT NOT NULL,
    port   INTEGER NOT NULL DEFAULT 0 -- where it was last served
) STRICT, WITHOUT ROWID;
