-- name: PutCall :exec
INSERT INTO calls (id, session_id, source, tool, risk, summary, decision, status, created_at, input, result)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET decision = excluded.decision, status = excluded.status, result = excluded.result;

-- name: GetCall :one
SELECT * FROM calls WHERE id = ?;

-- name: ListCalls :many
SELECT * FROM calls WHERE position < ? ORDER BY position DESC LIMIT ?;

-- name: ListOpenCalls :many
SELECT * FROM calls WHERE status = '';

-- name: CountUnknownCalls :one
SELECT count(*) FROM calls WHERE status = 'unknown' AND session_id = ? AND tool = ? AND input = ? AND created_at > ?;
