-- name: AddToken :exec
INSERT INTO tokens (id, hash, name, scope, paired, created_at, used_at) VALUES (?, ?, ?, ?, ?, ?, ?);

-- name: FindToken :one
SELECT * FROM tokens WHERE hash = ?;

-- name: ListTokens :many
SELECT * FROM tokens ORDER BY id DESC;

-- name: TouchToken :exec
UPDATE tokens SET used_at = ? WHERE id = ?;

-- name: DeleteToken :many
DELETE FROM tokens WHERE id = ? RETURNING hash;

-- name: DeleteOtherTokens :many
DELETE FROM tokens WHERE id <> ? RETURNING hash;

-- name: DeletePairedTokens :many
DELETE FROM tokens WHERE paired = 1 RETURNING hash;

-- name: ListSecrets :many
SELECT * FROM secrets;

-- name: PutSecret :exec
INSERT OR REPLACE INTO secrets (name, sealed) VALUES (?, ?);

-- name: DeleteSecret :exec
DELETE FROM secrets WHERE name = ?;

-- name: ReachMilestone :execrows
INSERT OR IGNORE INTO milestones (name) VALUES (?);
