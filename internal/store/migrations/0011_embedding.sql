-- +goose Up

-- The model whose vectors are in use: no row until one has answered. Those of an earlier space wait to be replaced.
CREATE TABLE vector_spaces (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    model      TEXT NOT NULL,
    dimensions INTEGER NOT NULL,
    landmarks  BLOB NOT NULL -- its vectors for some fixed sentences
) STRICT;

CREATE TABLE vectors (
    position INTEGER PRIMARY KEY, -- the memory's
    space    INTEGER NOT NULL,
    data     BLOB NOT NULL
) STRICT;

-- Short forms of the vectors at 32 consecutive positions, in slots of one size. An empty slot is zeros.
CREATE TABLE vector_sketches (
    block INTEGER PRIMARY KEY, -- position / 32
    space INTEGER NOT NULL,
    slots BLOB NOT NULL
) STRICT;

-- The memories that have no vector in the space in use.
CREATE TABLE vector_queue (
    position INTEGER PRIMARY KEY,
    refusals INTEGER NOT NULL DEFAULT 0,
    due      INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX vector_queue_by_due ON vector_queue (due, position DESC);

-- +goose StatementBegin
CREATE TRIGGER vector_wanted AFTER INSERT ON memories WHEN new.superseded = 0 AND EXISTS (SELECT 1 FROM vector_spaces) BEGIN
    INSERT INTO vector_queue (position) VALUES (new.position);
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER vector_outdated AFTER UPDATE OF text, superseded ON memories
WHEN new.text != old.text OR new.superseded != old.superseded BEGIN
    DELETE FROM vectors WHERE position = old.position;
    DELETE FROM vector_queue WHERE position = old.position;
    INSERT INTO vector_queue (position) SELECT new.position FROM vector_spaces WHERE new.superseded = 0;
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER vector_unwanted AFTER DELETE ON memories BEGIN
    DELETE FROM vectors WHERE position = old.position;
    DELETE FROM vector_queue WHERE position = old.position;
END;
-- +goose StatementEnd

-- +goose StatementBegin
CREATE TRIGGER vector_deleted AFTER DELETE ON vectors BEGIN
    UPDATE vector_sketches SET slots = CAST(
        substr(slots, 1, old.position % 32 * length(slots) / 32) || zeroblob(length(slots) / 32) ||
        substr(slots, (old.position % 32 + 1) * length(slots) / 32 + 1) AS BLOB)
    WHERE block = old.position / 32;
    DELETE FROM vector_sketches WHERE block = old.position / 32 AND slots = zeroblob(length(slots));
END;
-- +goose StatementEnd
