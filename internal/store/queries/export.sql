-- name: ListHeldSettings :many
SELECT * FROM held_settings ORDER BY key;

-- name: HoldSetting :exec
INSERT OR IGNORE INTO held_settings (key, value) VALUES (?, ?);

-- name: DropHeldSetting :exec
DELETE FROM held_settings WHERE key = ?;

-- name: ListHeldModels :many
SELECT session_id, CAST(json_extract(state, '$.held_model') AS TEXT) AS model FROM session_states
WHERE json_extract(state, '$.held_model') IS NOT NULL ORDER BY session_id;

-- name: DropHeldModels :exec
UPDATE session_states SET state = json_remove(state, '$.held_model') WHERE json_extract(state, '$.held_model') IS NOT NULL;
