-- name: MarkFile :exec
INSERT OR REPLACE INTO marked_files (path, outside) VALUES (?, ?);

-- name: UnmarkFile :exec
DELETE FROM marked_files WHERE path = ?;

-- name: FileMark :one
SELECT outside FROM marked_files WHERE path = ?;

-- name: OpenSpan :one
INSERT INTO command_spans (start_ns, end_ns) VALUES (?, ?) RETURNING id;

-- name: CloseSpan :exec
UPDATE command_spans SET end_ns = ? WHERE id = ?;

-- name: CloseOpenSpans :exec
UPDATE command_spans SET end_ns = sqlc.arg(now_ns) WHERE end_ns = sqlc.arg(open_ns);

-- name: WidenSpans :exec
UPDATE command_spans SET start_ns = (SELECT min(later.start_ns) FROM command_spans AS later WHERE later.end_ns >= command_spans.end_ns)
WHERE command_spans.end_ns >= ?;

-- name: NextSpanStart :one
SELECT start_ns FROM command_spans WHERE end_ns >= ? ORDER BY end_ns, start_ns LIMIT 1;
