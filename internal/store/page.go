package store

import (
	"math"
	"strconv"

	"joey/internal/fault"
)

// PageBytes ends a page early, since one tool result can be large.
const PageBytes = 1 << 20

// ErrBadCursor is the answer to a cursor that no list gave out.
var ErrBadCursor = &fault.Error{
	Kind:    fault.Invalid,
	Code:    "bad_cursor",
	Message: "The cursor is not one that this list gave out.",
	Fix:     "Pass the last reply's next, unchanged.",
}

// Before reads a cursor that counts down. An empty one starts at the newest row.
func Before(cursor string) (int64, error) {
	if cursor == "" {
		return math.MaxInt64, nil
	}
	position, err := strconv.ParseInt(cursor, 10, 64)
	if err != nil {
		return 0, ErrBadCursor
	}
	return position, nil
}

// Page takes rows fetched with one more than limit, and returns a page and the cursor of the next.
func Page[Row any](rows []Row, limit int, cursor func(last Row) string) (page []Row, next string) {
	if len(rows) <= limit {
		return rows, ""
	}
	return rows[:limit], cursor(rows[limit-1])
}
