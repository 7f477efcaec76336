-- name: AddDocument :one
INSERT INTO documents (id, title, source, format, hash, size, outside, added_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
RETURNING *;

-- name: AddPassage :exec
INSERT INTO passages (document, place, text) VALUES (?, ?, ?);

-- name: GetDocument :one
SELECT * FROM documents WHERE id = ?;

-- name: DocumentWithHash :one
SELECT * FROM documents WHERE hash = ?;

-- name: DocumentFrom :one
SELECT * FROM documents WHERE source = ? ORDER BY position DESC LIMIT 1;

-- name: ListDocuments :many
SELECT * FROM documents WHERE position < ? ORDER BY position DESC LIMIT ?;

-- name: CountPassages :one
SELECT count(*) FROM passages WHERE document = ?;

-- name: ListPassages :many
SELECT * FROM passages WHERE document = ? AND id >= ? ORDER BY id LIMIT ?;

-- name: CitePassage :one
SELECT passages.place, passages.text, sqlc.embed(documents)
FROM passages JOIN documents ON documents.position = passages.document WHERE passages.id = ?;

-- name: RenameDocument :execrows
UPDATE documents SET title = ? WHERE id = ?;

-- name: RewritePassage :execrows
UPDATE passages SET text = ? WHERE id = ? AND document = ?;

-- name: RehashDocument :exec
UPDATE documents SET hash = ?, size = ? WHERE position = ?;

-- name: DeleteDocument :execrows
DELETE FROM documents WHERE id = ?;
