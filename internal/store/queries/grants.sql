-- name: MatchingGrants :many
SELECT * FROM grants
WHERE tool = sqlc.arg(tool) AND switched_off = 0 AND pattern = '' AND session_id IN ('', CAST(sqlc.arg(session_id) AS TEXT))
  AND (subject IN ('', CAST(sqlc.arg(subject) AS TEXT)) OR effect <> 'allow')
  AND (expires_at = 0 OR expires_at > sqlc.arg(now));

-- name: CommandRules :many
SELECT * FROM grants
WHERE switched_off = 0 AND pattern <> '' AND session_id IN ('', CAST(sqlc.arg(session_id) AS TEXT))
  AND (tool = sqlc.arg(tool) OR effect <> 'allow')
  AND (expires_at = 0 OR expires_at > sqlc.arg(now))
ORDER BY daily_limit > 0, id;

-- name: ListGrants :many
SELECT * FROM grants WHERE switched_off = 0 AND (expires_at = 0 OR expires_at > sqlc.arg(now)) ORDER BY id DESC;

-- name: ListSwitchedOffGrants :many
SELECT * FROM grants WHERE switched_off = 1 AND (expires_at = 0 OR expires_at > sqlc.arg(now)) ORDER BY id DESC;

-- name: AddGrant :exec
INSERT INTO grants (id, tool, session_id, subject, pattern, code_hash, effect, expires_at, daily_limit, created_at)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?);

-- name: DeleteLikeGrants :exec
DELETE FROM grants WHERE tool = ? AND session_id = ? AND subject = ? AND pattern = ? AND effect = ?;

-- name: DeleteRule :exec
DELETE FROM grants WHERE tool = ? AND session_id = '' AND subject = '';

-- name: DeleteGrant :execrows
DELETE FROM grants WHERE id = ?;

-- name: LimitGrant :execrows
UPDATE grants SET expires_at = ?, daily_limit = ? WHERE id = ? AND effect = 'allow';

-- name: UseGrant :execrows
UPDATE grants SET used = CASE WHEN used_day = sqlc.arg(day) THEN used + 1 ELSE 1 END, used_day = sqlc.arg(day)
WHERE id = sqlc.arg(id) AND (used_day <> sqlc.arg(day) OR used < daily_limit);
