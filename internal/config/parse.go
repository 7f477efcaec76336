package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"joey/internal/fault"
)

// parse reads a config file as any editor saves it.
func parse(path string, saved []byte) (Config, error) {
	var c Config
	text, _, err := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), saved)
	if err != nil || len(bytes.TrimSpace(text)) == 0 {
		return c, err
	}
	// The first pass finds syntax faults, including text after the closing brace.
	if err = json.Unmarshal(text, new(json.RawMessage)); err == nil {
		decoder := json.NewDecoder(bytes.NewReader(text))
		decoder.DisallowUnknownFields()
		err = decoder.Decode(&c)
	}
	if err != nil {
		return c, broken(path, text, err)
	}
	if key := repeatedKey(json.NewDecoder(bytes.NewReader(text))); key != "" {
		return c, &fault.Error{
			Kind:    fault.Invalid,
			Code:    "config_repeated_key",
			Message: fmt.Sprintf("%s has the key %q twice in one section.", path, key),
			Fix:     "Keep the one that you mean.",
		}
	}
	if err := c.normalise(); err != nil {
		problem := *fault.From(err)
		problem.Message = fmt.Sprintf("%s: %s", path, problem.Message)
		return c, &problem
	}
	return c, nil
}

// repeatedKey reads one valid value. The decoder itself would let the last of two keys win, unseen.
func repeatedKey(decoder *json.Decoder) string {
	opening, _ := decoder.Token()
	if _, nested := opening.(json.Delim); !nested {
		return ""
	}
	seen := map[json.Token]bool{}
	for decoder.More() {
		if opening == json.Delim('{') {
			key, _ := decoder.Token()
			if seen[key] {
				return fmt.Sprint(key)
			}
			seen[key] = true
		}
		if key := repeatedKey(decoder); key != "" {
			return key
		}
	}
	_, _ = decoder.Token()
	return ""
}

func broken(path string, text []byte, err error) error {
	lineAt := func(offset int) int { return 1 + bytes.Count(text[:min(max(offset, 0), len(text))], []byte("\n")) }
	if key, unknown := strings.CutPrefix(err.Error(), "json: unknown field "); unknown {
		return &fault.Error{
			Kind:    fault.Invalid,
			Code:    "config_unknown_key",
			Message: fmt.Sprintf("%s, line %d: unknown key %s.", path, lineAt(bytes.Index(text, []byte(key))), key),
			Fix:     "Check its spelling and its section against docs/configuration.md, or remove it.",
		}
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		// The decoder's path includes the Go names of embedded structs.
		key := strings.NewReplacer("Settings.", "", "Endpoint.", "", "Facts.", "").Replace(mismatch.Field)
		if key == "" {
			key = "the file"
		}
		return &fault.Error{
			Kind:    fault.Invalid,
			Code:    "config_type",
			Message: fmt.Sprintf("%s, line %d: %s has the wrong kind of value.", path, lineAt(int(mismatch.Offset)), key),
			Fix:     fmt.Sprintf("Make it %s.", Describe(mismatch.Type)),
		}
	}
	offset := len(text)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = int(syntax.Offset) - 1
	}
	return &fault.Error{
		Kind:    fault.Invalid,
		Code:    "config_syntax",
		Message: fmt.Sprintf("%s, line %d: not valid JSON (%v).", path, lineAt(offset), err),
		Fix:     "Look for a missing or extra comma, a comment, or curly quotes. The file was left as it is.",
	}
}

// Describe says in words what a key of this type holds.
func Describe(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "text in double quotes"
	case reflect.Int, reflect.Int64:
		return "a whole number"
	case reflect.Float64:
		return "a number"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list in [ ]"
	}
	return "an object in { }"
}
