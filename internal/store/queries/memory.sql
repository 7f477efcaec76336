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
SELECT id, text, day FROM memories
WHERE note = ? AND note != '' AND superseded = 0 AND waiting = 0 AND (session_id != ? OR session_id = '' OR corrects != '')
ORDER BY position DESC LIMIT 40;

-- name: CountMemories :many
SELECT note, count(*) AS entries, CAST(sum(waiting) AS INTEGER) AS waiting, CAST(min(at) AS INTEGER) AS oldest, CAST(max(at) AS INTEGER) AS newest
FROM memories WHERE superseded = 0 GROUP BY note;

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
