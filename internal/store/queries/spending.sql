-- name: Spend :exec
INSERT INTO spending (day, session_id, job, model, input_tokens, cached_tokens, output_tokens, nano_usd, priced_calls, unpriced_calls)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
ON CONFLICT (day, session_id, job, model) DO UPDATE SET
    input_tokens = input_tokens + excluded.input_tokens, cached_tokens = cached_tokens + excluded.cached_tokens,
    output_tokens = output_tokens + excluded.output_tokens, nano_usd = nano_usd + excluded.nano_usd,
    priced_calls = priced_calls + excluded.priced_calls, unpriced_calls = unpriced_calls + excluded.unpriced_calls;

-- name: SpentOn :one
SELECT CAST(coalesce(sum(nano_usd), 0) AS INTEGER) FROM spending WHERE day = ?;

-- name: SpendingSince :many
SELECT sqlc.embed(spending), coalesce(sessions.title, '') AS title
FROM spending LEFT JOIN sessions ON sessions.id = spending.session_id WHERE spending.day >= ?;

-- name: SpendingOf :many
SELECT * FROM spending WHERE session_id = ?;

-- name: SpendingByModel :many
SELECT model, CAST(sum(input_tokens) AS INTEGER) AS input_tokens, CAST(sum(cached_tokens) AS INTEGER) AS cached_tokens,
    CAST(sum(output_tokens) AS INTEGER) AS output_tokens, CAST(sum(nano_usd) AS INTEGER) AS nano_usd,
    CAST(sum(priced_calls) AS INTEGER) AS priced_calls, CAST(sum(unpriced_calls) AS INTEGER) AS unpriced_calls
FROM spending GROUP BY model;
