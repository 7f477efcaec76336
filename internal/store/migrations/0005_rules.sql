-- +goose Up
-- How a grant's subject is read: empty for the subject itself, or as a pattern for each command of a call.
ALTER TABLE grants ADD COLUMN pattern TEXT NOT NULL DEFAULT '' CHECK (pattern IN ('', 'prefix', 'regex'));
