-- name: VectorSpace :one
SELECT * FROM vector_spaces WHERE model = ?;

-- name: HasVectorSpace :one
SELECT EXISTS (SELECT 1 FROM vector_spaces WHERE model = ?);

-- name: DropVectorSpaces :exec
DELETE FROM vector_spaces WHERE id <= ?;

-- name: AddVectorSpace :exec
INSERT INTO vector_spaces (model, dimensions, landmarks) VALUES (?, ?, ?);

-- name: HasEmbeddable :one
SELECT EXISTS (SELECT 1 FROM memories WHERE superseded = 0);

-- name: QueueAllVectors :exec
INSERT OR REPLACE INTO vector_queue (position) SELECT position FROM memories WHERE superseded = 0;

-- name: DueVectors :many
SELECT memories.position, memories.text FROM vector_queue CROSS JOIN memories ON memories.position = vector_queue.position
WHERE vector_queue.due <= ? ORDER BY vector_queue.due, vector_queue.position DESC LIMIT ?;

-- name: UnqueueVector :execrows
DELETE FROM vector_queue WHERE vector_queue.position = sqlc.arg(position)
AND (SELECT text FROM memories WHERE memories.position = sqlc.arg(position)) = sqlc.arg(text);

-- The wait is a minute at first, and four times as long after each refusal, up to 11 days.
-- name: PostponeVector :exec
UPDATE vector_queue SET refusals = refusals + 1, due = CAST(sqlc.arg(now) AS INTEGER) + (60000 << min(2 * refusals, 14))
WHERE vector_queue.position = sqlc.arg(position)
AND (SELECT text FROM memories WHERE memories.position = sqlc.arg(position)) = sqlc.arg(text);

-- name: CountVectorQueue :one
SELECT count(*) AS queued, CAST(total(refusals > 0) AS INTEGER) AS refused FROM vector_queue;

-- name: PutVector :exec
INSERT INTO vectors (position, space, data) VALUES (?, ?, ?)
ON CONFLICT (position) DO UPDATE SET space = excluded.space, data = excluded.data;

-- name: Vectors :many
SELECT position, data FROM vectors WHERE space = sqlc.arg(space) AND position IN (SELECT value FROM json_each(CAST(sqlc.arg(positions) AS TEXT)));

-- name: HasSketches :one
SELECT EXISTS (SELECT 1 FROM vector_sketches WHERE space = ?);

-- As text, the slots are copied once less.
-- name: Sketches :many
SELECT block, CAST(slots AS TEXT) AS slots FROM vector_sketches WHERE space = ? AND block >= ? ORDER BY block LIMIT ?;

-- name: Sketch :one
SELECT slots FROM vector_sketches WHERE block = ? AND space = ?;

-- name: PutSketch :exec
INSERT OR REPLACE INTO vector_sketches (block, space, slots) VALUES (?, ?, ?);
