-- name: AddMemory :one
INSERT INTO memories (id, note, text, at, day, stored_at, source, session_id, outside, waiting, corrects, superseded)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0) RETURNING *;

-- name: GetMemory :one
SELECT * FROM memories WHERE id = ?;

-- name: MemoryAt :one
SELECT * FROM memories WHERE position = ?;

-- name: CorrectionOf :one
SELECT * FROM memories WHERE corrects = ? AND corrects != '' AND (waiting = 0 OR superseded = 1) ORDER BY position DESC LIMIT 1;

-- name: RecentTwin :one
SELECT m.* FROM memories m
WHERE m.position > (SELECT max(every.position) FROM memories every) - 50 AND m.text = ? AND m.day = ? AND m.waiting <= ? AND m.superseded = 0 LIMIT 1;

-- name: ProfileTwin :one
SELECT * FROM memories WHERE note = ? AND note != '' AND superseded = 0 AND text = ? AND waiting <= ? LIMIT 1;

-- name: ListMemories :many
SELECT * FROM memories WHERE position < ? AND superseded = 0 ORDER BY position DESC LIMIT ?;

-- name: ListWaiting :many
SELECT * FROM memories WHERE position < ? AND waiting = 1 AND superseded = 0 ORDER BY position DESC LIMIT ?;

-- name: ListNote :many
SELECT * FROM memories WHERE note = ? AND note != '' AND superseded = 0 AND position < ? ORDER BY position DESC LIMIT ?;

-- name: NoteForPrompt :many
SELECT id, text, day, session_id, corrects FROM memories
WHERE note = ? AND note != '' AND superseded = 0 AND waiting = 0 ORDER BY position DESC LIMIT 50;

-- Each count reads one index, and none the table.
-- name: CountMemories :one
SELECT CAST((SELECT count(*) FROM memories) - (SELECT count(*) FROM memories WHERE superseded = 1) AS INTEGER) AS entries,
    CAST((SELECT count(*) FROM memories WHERE waiting = 1) - (SELECT total(waiting) FROM memories WHERE superseded = 1) AS INTEGER) AS waiting;

-- name: CountNotes :many
SELECT note, count(*) AS entries FROM memories WHERE note != '' AND superseded = 0 GROUP BY note;

-- name: UpdateMemory :exec
UPDATE memories SET note = ?, text = ?, source = ?, session_id = ?, waiting = ?, corrects = ? WHERE position = ?;

-- name: SupersedeMemory :exec
UPDATE memories SET superseded = 1 WHERE position = ?;

-- name: DeleteMemory :exec
DELETE FROM memories WHERE position = ?;

-- name: HasExpired :one
SELECT EXISTS (SELECT 1 FROM memories WHERE stored_at < ? AND note = '');

-- name: ExpireMemories :exec
DELETE FROM memories WHERE position IN (SELECT position FROM memories old WHERE old.stored_at < ? AND old.note = '' LIMIT 200);

-- name: AddMemoryImage :exec
INSERT INTO memory_images (position, media_type, data) VALUES (?, ?, ?);

-- name: GetMemoryImage :one
SELECT media_type, data FROM memory_images WHERE position = ?;

-- name: HasMemoryImage :one
SELECT EXISTS (SELECT 1 FROM memory_images WHERE position = ?);

-- name: MoveMemoryImage :exec
UPDATE OR IGNORE memory_images SET position = sqlc.arg(later) WHERE position = sqlc.arg(earlier);

-- name: CountMemoryImages :one
SELECT count(*) FROM memory_images;

-- The audit log keeps that a call was made, without the entry's words.
-- name: ForgetStoringCalls :exec
UPDATE calls SET input = '{}', summary = 'Store a memory, since deleted or reworded', fingerprint = ''
WHERE tool IN ('memory_store', 'memory_store_image', 'memory_correct', 'remember_fact') AND status = 'ok' AND json_extract(result, '$.data.id') = CAST(sqlc.arg(id) AS TEXT);

-- name: ForgetRecallingCalls :exec
UPDATE calls SET result = coalesce(json_remove(result, (SELECT path FROM json_tree(result) WHERE atom = CAST(sqlc.arg(id) AS TEXT) AND fullkey LIKE '%].id')), result)
WHERE tool IN ('memory_recall', 'memory_summary') AND instr(result, CAST(sqlc.arg(id) AS TEXT));
