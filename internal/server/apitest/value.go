package apitest

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"
)

// Doc is a JSON value, read by paths such as "items.0.id". A negative index counts
// from the end, "#" is a list's length, and the empty path is the value itself.
type Doc struct {
	t     testing.TB
	value any
}

// At returns the value at a path.
func (d Doc) At(path string) Doc {
	for step := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		list, isList := d.value.([]any)
		object, _ := d.value.(map[string]any)
		index, err := strconv.Atoi(step)
		if index < 0 {
			index += len(list)
		}
		switch {
		case isList && step == "#":
			d.value = len(list)
		case err == nil && index >= 0 && index < len(list):
			d.value = list[index]
		default:
			d.value = object[step]
		}
	}
	return d
}

// String is a string as it is, nothing for null, and any other value as JSON.
func (d Doc) String() string {
	if text, ok := d.value.(string); ok || d.value == nil {
		return text
	}
	return JSON(d.value)
}

// JSON encodes a value.
func JSON(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

// Text is the value at a path, as a string.
func (d Doc) Text(path string) string { return d.At(path).String() }

// List returns the entries of the list at a path.
func (d Doc) List(path string) (entries []Doc) {
	list, _ := d.At(path).value.([]any)
	for _, value := range list {
		entries = append(entries, Doc{d.t, value})
	}
	return entries
}

// Column returns a field of each entry of the list at a path, from those that have it.
func (d Doc) Column(path, field string) (values []string) {
	for _, entry := range d.List(path) {
		if value := entry.Text(field); value != "" {
			values = append(values, value)
		}
	}
	return values
}

// Is checks the value at a path.
func (d Doc) Is(path string, want any) Doc {
	d.t.Helper()
	if got := d.Text(path); got != fmt.Sprint(want) {
		d.t.Errorf("%s is %.300q, want %.300q, in %.2000s", path, got, fmt.Sprint(want), d)
	}
	return d
}

// Has checks that the value at a path holds each of the parts.
func (d Doc) Has(path string, parts ...string) Doc {
	d.t.Helper()
	for _, part := range parts {
		if got := d.Text(path); !strings.Contains(got, part) {
			d.t.Errorf("%s lacks %q: %.2000s", path, part, got)
		}
	}
	return d
}

// Equal checks that a list is the one wanted.
func Equal(t testing.TB, got []string, want ...string) {
	t.Helper()
	if fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) {
		t.Errorf("got  %.200q\nwant %.200q", got, want)
	}
}
