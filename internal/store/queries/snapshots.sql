-- name: PutObject :exec
INSERT OR REPLACE INTO objects (hash, pack, start, size) VALUES (?, ?, ?, ?);

-- name: GetObject :one
SELECT * FROM objects WHERE hash = ?;

-- name: AllObjects :many
SELECT * FROM objects;

-- name: DeleteObject :exec
DELETE FROM objects WHERE hash = ?;

-- name: LastScan :one
SELECT * FROM last_scan;

-- name: SetLastScan :exec
UPDATE last_scan SET state = ?;

-- name: SetReleased :exec
UPDATE last_scan SET released = ?;

-- name: AddSnapshot :exec
INSERT INTO snapshots (id, name, outside, automatic, turn_id, created_at, state) VALUES (?, ?, ?, ?, ?, ?, ?);

-- name: GetSnapshot :one
SELECT * FROM snapshots WHERE id = ?;

-- name: ListSnapshots :many
SELECT * FROM snapshots WHERE position < ? ORDER BY position DESC LIMIT ?;

-- name: DeleteSnapshot :execrows
DELETE FROM snapshots WHERE id = ?;

-- name: OpenUndoRecord :exec
INSERT INTO undo_records (id, session_id, turn_id, summary, runs_code, created_at, state_before) VALUES (?, ?, ?, ?, ?, ?, x'');

-- name: SetStateBefore :exec
UPDATE undo_records SET state_before = ? WHERE id = ?;

-- name: EndUndoRecord :exec
UPDATE undo_records SET state_after = ?, ended_late = ?, ended_after = (SELECT max(position) FROM undo_records) WHERE undo_records.id = ?;

-- name: MarkUndone :exec
UPDATE undo_records SET undone_by = ? WHERE id = ?;

-- name: DeleteUndoRecord :exec
DELETE FROM undo_records WHERE id = ?;

-- name: GetUndoRecord :one
SELECT * FROM undo_records WHERE id = ?;

-- name: UndoRecordsOfTurn :many
SELECT * FROM undo_records WHERE turn_id = ? ORDER BY position;

-- name: UndoRecordsOfSession :many
SELECT id, turn_id, summary, created_at, undone_by FROM undo_records WHERE session_id = ? AND ended_after > 0 ORDER BY position;

-- name: AllUndoRecords :many
SELECT * FROM undo_records ORDER BY position;

-- The plus keeps SQLite to the index by end, where the newest record has few rows after it.
-- name: UndoRecordsOverlapping :many
SELECT * FROM undo_records
WHERE ended_after >= sqlc.arg(began) AND position != sqlc.arg(began) AND +position <= CAST(sqlc.arg(ended) AS INTEGER);

-- name: OpenUndoRecords :many
SELECT * FROM undo_records WHERE ended_after = 0;

-- name: CountHistory :one
SELECT (SELECT count(*) FROM undo_records) AS records, (SELECT count(*) FROM snapshots WHERE automatic = 1) AS automatic;
