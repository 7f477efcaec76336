-- +goose Up
-- A span starts no later than any that ends after it, so the first to end after a time says whether any holds it.
REPLACE INTO command_spans SELECT id, min(start_ns) OVER (ORDER BY end_ns DESC), end_ns FROM command_spans;
