-- name: AddLogEntry :exec
INSERT INTO daily_log (id, day, at, tool, text, times, matters, source, session_id, outside, waiting) VALUES (?, ?, ?, ?, ?, 1, ?, ?, ?, ?, ?);

-- name: CountLog :one
SELECT count(*) FROM daily_log;

-- name: ListLog :many
SELECT * FROM daily_log WHERE day >= ? AND position < ? ORDER BY position DESC LIMIT ?;

-- name: LogForPrompt :many
SELECT * FROM daily_log WHERE day >= ? AND waiting = 0 ORDER BY matters DESC, position DESC LIMIT 40;

-- name: CountLogCalls :one
SELECT CAST(total(times) AS INTEGER) FROM daily_log WHERE day >= ?;

-- name: PastLog :many
SELECT * FROM daily_log WHERE day < ? ORDER BY position;

-- name: SurplusLog :many
SELECT * FROM daily_log ORDER BY matters, position LIMIT ?;

-- name: RepeatsInLog :many
SELECT tool, source, session_id, outside, waiting, CAST(max(position) AS INTEGER) AS latest, CAST(sum(times) AS INTEGER) AS times
FROM daily_log WHERE matters = 0 AND position <= (SELECT recent.position FROM daily_log recent ORDER BY recent.position DESC LIMIT 1 OFFSET 100)
GROUP BY tool, source, session_id, outside, waiting HAVING count(*) > 1;

-- name: DeleteLogRepeats :exec
DELETE FROM daily_log WHERE matters = 0 AND tool = ? AND source = ? AND session_id = ? AND outside = ? AND waiting = ? AND position < ?;

-- name: SetLogTimes :exec
UPDATE daily_log SET times = ? WHERE position = ?;

-- name: AcceptLogEntry :execrows
UPDATE daily_log SET waiting = 0 WHERE id = ?;

-- name: DeleteLogEntry :execrows
DELETE FROM daily_log WHERE id = ?;

-- name: DeleteSessionLog :exec
DELETE FROM daily_log WHERE session_id = ?;
