-- name: AddTap :exec
INSERT INTO taps (hash, notification, action, expires_at) VALUES (?, ?, ?, ?);

-- name: TakeTap :one
DELETE FROM taps WHERE hash = ? AND expires_at > ? RETURNING action;

-- name: DeleteTaps :exec
DELETE FROM taps WHERE notification = ? OR expires_at <= ?;

-- name: ListTapped :many
SELECT DISTINCT notification FROM taps WHERE notification LIKE ?;

-- name: AddInboxItem :exec
INSERT INTO inbox (id, kind, title, text, details, created_at) VALUES (?, ?, ?, ?, ?, ?);

-- name: TrimInbox :exec
DELETE FROM inbox WHERE id IN (SELECT older.id FROM inbox AS older WHERE older.kind = ? ORDER BY older.id DESC LIMIT -1 OFFSET ?);

-- name: ListInbox :many
SELECT * FROM inbox ORDER BY id DESC;

-- name: GetInboxItem :one
SELECT * FROM inbox WHERE id = ?;

-- name: DeleteInboxItem :exec
DELETE FROM inbox WHERE id = ?;
