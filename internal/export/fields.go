package export

import (
	"database/sql"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	"joey/internal/store"
	"joey/internal/tool"
)

// word is an ID or a name from a fixed set. Unlike a string it is never redacted, and must be given unless it is omitempty.
type word string

// date is a word like 2026-01-31.
type date string

// jsonText is JSON inside a string, where no editor reorders its keys or rounds its numbers.
type jsonText string

// moment is a time: RFC 3339 in the document, and milliseconds in a table.
type moment struct{ time.Time }

// UnmarshalJSON implements json.Unmarshaler.
func (m *moment) UnmarshalJSON(text []byte) error {
	if m.Time.UnmarshalJSON(text) != nil || m.UTC().Year() < 1 || m.UTC().Year() > 9999 {
		return fmt.Errorf("%s is not a time like \"2026-01-31T09:30:00Z\"", tool.Clip(string(text), 40))
	}
	return nil
}

// cell is a field as its column holds it. What SQLite has no type for is stored as JSON.
type cell struct{ field reflect.Value }

// cells takes a pointer to an item.
func cells(item reflect.Value) []any {
	var all []any
	for _, field := range item.Elem().Fields() {
		all = append(all, cell{field})
	}
	return all
}

// Value implements driver.Valuer.
func (c cell) Value() (driver.Value, error) {
	switch value := c.field.Interface().(type) {
	case driver.Valuer:
		return value.Value()
	case moment:
		return store.Millis(value.Time), nil
	case bool, int64, []byte:
		return value, nil
	}
	if c.field.Kind() == reflect.String {
		return c.field.String(), nil
	}
	return string(tool.JSON(c.field.Interface())), nil
}

// Scan implements sql.Scanner. It brings a wild number within what an import takes, so that one row cannot spoil an export.
func (c cell) Scan(stored any) error {
	number, _ := stored.(int64)
	text, _ := stored.(string)
	switch target := c.field.Addr().Interface().(type) {
	case sql.Scanner:
		return target.Scan(text)
	case *moment:
		target.Time = time.UnixMilli(min(number, lastMilli)).UTC()
	case *bool:
		*target = number != 0
	case *int64:
		*target = min(max(number, 0), mostCount)
	case *[]byte:
		*target, _ = stored.([]byte)
	default:
		if c.field.Kind() == reflect.String {
			c.field.SetString(text)
		} else if text != "" {
			return json.Unmarshal([]byte(text), target)
		}
	}
	return nil
}

func nameOf(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return name
}

// checkFields holds an item's own fields to their types, and to any enum tag.
func checkFields(item reflect.Value) error {
	for i := range item.NumField() {
		if err := checkField(item.Type().Field(i), item.Field(i)); err != nil {
			return err
		}
	}
	return nil
}

func checkField(field reflect.StructField, value reflect.Value) error {
	if value.IsZero() && strings.Contains(field.Tag.Get("json"), ",omit") {
		return nil
	}
	if nameOf(field) == "id" && !fitsPath(value.String()) {
		return errors.New(`"id" must be up to 100 letters, digits, hyphens and underscores`)
	}
	switch given := value.Interface().(type) {
	case word, moment, []byte:
		if value.IsZero() {
			return fmt.Errorf("%q is missing", nameOf(field))
		}
	case date:
		if _, err := time.Parse(time.DateOnly, string(given)); err != nil {
			return fmt.Errorf("%q is not a date like \"2026-01-31\"", nameOf(field))
		}
	case int64:
		if given < 0 || given > mostCount {
			return fmt.Errorf("%q is negative or too large", nameOf(field))
		}
	}
	if allowed := field.Tag.Get("enum"); allowed != "" {
		return oneOf(nameOf(field), value.String(), strings.Split(allowed, ",")...)
	}
	return nil
}

// fitsPath reports whether an ID can stand in a route, so that what it names can be opened and deleted.
func fitsPath(id string) bool {
	return len(id) <= 100 && strings.Trim(strings.ToLower(id), hostLetters+"-_") == ""
}

const hostLetters = "abcdefghijklmnopqrstuvwxyz0123456789"

const (
	// mostCount keeps sums within SQLite's integers.
	mostCount = 1e15
	// lastMilli ends the year 9999, past which JSON has no form for a time.
	lastMilli = 253402300799999
)

func oneOf[Word ~string](name string, given Word, allowed ...Word) error {
	if slices.Contains(allowed, given) {
		return nil
	}
	return fmt.Errorf("%q is %q, which is not one of %q", name, tool.Clip(string(given), 40), allowed)
}
