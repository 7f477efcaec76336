-- +goose Up

-- 1: an allow that came with an import. The gate ignores it until the owner switches it on.
ALTER TABLE grants ADD COLUMN switched_off INTEGER NOT NULL DEFAULT 0;

-- Settings that came with an import, until the owner applies or drops them.
CREATE TABLE held_settings (
    key   TEXT PRIMARY KEY NOT NULL,
    value TEXT NOT NULL -- as JSON
) STRICT, WITHOUT ROWID;
