-- name: PutCall :exec
INSERT INTO calls (id, session_id, source, tool, risk, summary, decision, status, created_at, fingerprint, input, result)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (id) DO UPDATE SET decision = excluded.decision, status = excluded.status, result = excluded.result;

-- name: GetCall :one
SELECT * FROM calls WHERE id = ?;

-- name: ListCalls :many
SELECT * FROM calls WHERE position < ? ORDER BY position DESC LIMIT ?;

-- name: ListOpenCalls :many
SELECT * FROM calls WHERE status = '';

-- name: CountUnknownCalls :one
SELECT count(*) FROM calls AS doubt
WHERE doubt.status = 'unknown' AND doubt.fingerprint = ? AND doubt.created_at > ? AND NOT EXISTS (
    SELECT 1 FROM calls AS later
    WHERE later.position > doubt.position AND later.status = 'ok' AND later.fingerprint = doubt.fingerprint
);
