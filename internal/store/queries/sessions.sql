-- name: TouchSession :exec
-- The time only grows, so that the order of the list survives a tie or a clock set back.
INSERT INTO sessions (id, title, created_at, updated_at)
VALUES (sqlc.arg(id), sqlc.arg(title), sqlc.arg(now), max(sqlc.arg(now), (SELECT coalesce(max(updated_at), 0) + 1 FROM sessions)))
ON CONFLICT (id) DO UPDATE SET updated_at = excluded.updated_at;

-- name: ClaimMessageKey :execrows
INSERT OR IGNORE INTO message_keys (key) VALUES (?);

-- name: GetSession :one
SELECT * FROM sessions WHERE id = ?;

-- name: ListSessions :many
SELECT * FROM sessions
WHERE updated_at <= sqlc.arg(before_time) AND (updated_at < sqlc.arg(before_time) OR id < sqlc.arg(before_id))
ORDER BY updated_at DESC, id DESC LIMIT sqlc.arg(max_rows);

-- name: MarkSession :exec
UPDATE sessions SET outside = ? WHERE id = ? AND outside = '';

-- name: SetOffered :exec
UPDATE sessions SET offered = ? WHERE id = ?;

-- name: OpenTurn :exec
INSERT INTO open_turns (id, session_id, source, prompt, extras, created_at) VALUES (?, ?, ?, ?, ?, ?);

-- name: StartTurn :exec
UPDATE open_turns SET started = 1, prompt = '', extras = '' WHERE id = ?;

-- name: CloseTurn :exec
DELETE FROM open_turns WHERE id = ?;

-- name: ListOpenTurns :many
SELECT * FROM open_turns ORDER BY position;

-- name: AddMessage :exec
INSERT INTO messages (session_id, turn_id, created_at, body) VALUES (?, ?, ?, ?);

-- name: History :many
SELECT body FROM messages WHERE session_id = ? AND id > ? ORDER BY id;

-- name: ListMessages :many
SELECT * FROM messages WHERE session_id = ? AND id < ? ORDER BY id DESC LIMIT ?;

-- name: ListPinned :many
SELECT * FROM sessions WHERE pinned = 1 ORDER BY updated_at DESC;

-- name: LabelSession :exec
UPDATE sessions SET title = coalesce(sqlc.narg(title), title), pinned = coalesce(sqlc.narg(pinned), pinned) WHERE id = sqlc.arg(id);

-- name: GetState :one
SELECT state FROM session_states WHERE session_id = ?;

-- name: PutState :exec
INSERT INTO session_states (session_id, state) VALUES (?, ?) ON CONFLICT (session_id) DO UPDATE SET state = excluded.state;

-- name: MessageBeforeLast :one
SELECT id FROM messages WHERE session_id = ? ORDER BY id DESC LIMIT 1 OFFSET ?;

-- name: FirstOfTurn :one
SELECT id FROM messages WHERE session_id = ? AND turn_id = ? ORDER BY id LIMIT 1;

-- name: DeleteMessagesFrom :exec
DELETE FROM messages WHERE session_id = ? AND id >= ?;

-- name: DeleteSession :exec
DELETE FROM sessions WHERE id = ?;

-- name: DeleteSessionGrants :exec
DELETE FROM grants WHERE session_id = ?;

-- A call that stored a memory keeps that memory's ID, by which forgetting finds it.
-- name: ForgetResults :exec
UPDATE calls SET result = json_set(result, '$.data', NULL) WHERE session_id = ? AND result != ''
AND tool NOT IN ('memory_store', 'memory_store_image', 'memory_correct', 'remember_fact');

-- name: RewriteLastMessage :exec
UPDATE messages SET body = ? WHERE id = (SELECT max(id) FROM messages own WHERE own.session_id = ?);
