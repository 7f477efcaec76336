-- name: PutProject :one
INSERT INTO projects (id, name, folder, run, health) VALUES (?, ?, ?, ?, ?)
ON CONFLICT (name) DO UPDATE SET folder = excluded.folder, run = excluded.run, health = excluded.health
RETURNING *;

-- name: FindProject :one
SELECT * FROM projects WHERE name = ?;

-- name: ListProjects :many
SELECT * FROM projects ORDER BY name;

-- name: SetProjectPort :exec
UPDATE projects SET port = ? WHERE id = ?;

-- name: DeleteProject :exec
DELETE FROM projects WHERE id = ?;
