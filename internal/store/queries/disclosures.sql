-- name: Disclose :exec
INSERT INTO disclosures (session_id, kind, provider, first_at, last_at, turns)
VALUES (sqlc.arg(session_id), sqlc.arg(kind), sqlc.arg(provider), sqlc.arg(now), sqlc.arg(now), 1)
ON CONFLICT (session_id, kind, provider) DO UPDATE SET last_at = excluded.last_at, turns = turns + 1;

-- name: ListDisclosures :many
SELECT disclosures.*, coalesce(sessions.title, '') AS title
FROM disclosures LEFT JOIN sessions ON sessions.id = disclosures.session_id
WHERE disclosures.last_at <= ?
ORDER BY disclosures.last_at DESC, disclosures.session_id, disclosures.kind, disclosures.provider LIMIT ? OFFSET ?;

-- name: SumDisclosures :many
SELECT provider, kind, CAST(min(first_at) AS INTEGER) AS first_at, CAST(max(last_at) AS INTEGER) AS last_at, count(nullif(session_id, '')) AS conversations
FROM disclosures GROUP BY provider, kind ORDER BY last_at DESC;
