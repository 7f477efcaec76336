-- name: Count :exec
INSERT INTO counters (day, name, label, value) VALUES (?, ?, ?, ?)
ON CONFLICT (day, name, label) DO UPDATE SET value = value + excluded.value;

-- name: Totals :many
SELECT name, label, CAST(sum(value) AS INTEGER) AS value FROM counters GROUP BY name, label ORDER BY name, label;

-- name: CountersSince :many
SELECT * FROM counters WHERE day >= ?;
