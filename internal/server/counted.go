package server

import (
	"cmp"
	"strconv"

	"joey/internal/store"
)

// Counted is a part of a list whose length is known.
type Counted[T any] struct {
	List[T]
	Total int `json:"total"`
}

// start reads a cursor that counts the items before the page.
func (p Paged) start() (int, error) {
	start, err := strconv.Atoi(cmp.Or(p.Cursor, "0"))
	if err != nil || start < 0 {
		return 0, store.ErrBadCursor
	}
	return start, nil
}

// counted is a page that has start items before it.
func counted[T any](items []T, start, total int) Counted[T] {
	page := Counted[T]{List: List[T]{Items: append([]T{}, items...)}, Total: total}
	if end := start + len(items); end < total {
		page.Next = strconv.Itoa(end)
	}
	return page
}

func partOf[T any](all []T, paged Paged) (Counted[T], error) {
	start, err := paged.start()
	rest := all[min(start, len(all)):]
	return counted(rest[:min(paged.Limit, len(rest))], start, len(all)), err
}
