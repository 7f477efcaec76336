package export

import (
	"encoding/json"
	"reflect"
	"strings"

	"joey/internal/tool"
)

// redactAll redacts every string within a value. A named kind of string, such as a word or a role, is not free text.
func redactAll(value reflect.Value, redact func(string) string) {
	deep := func(text string) string { return redactText(strings.ToValidUTF8(text, "\uFFFD"), redact) }
	switch value.Kind() {
	case reflect.String:
		switch value.Type() {
		case reflect.TypeFor[string]():
			value.SetString(deep(value.String()))
		case reflect.TypeFor[jsonText]():
			value.SetString(string(tool.RedactJSON([]byte(value.String()), deep)))
		}
	case reflect.Pointer:
		redactAll(value.Elem(), redact)
	case reflect.Struct:
		for i := range value.NumField() {
			if field := value.Field(i); field.CanSet() {
				redactAll(field, redact)
			}
		}
	case reflect.Map:
		for _, key := range value.MapKeys() {
			entry := reflect.New(value.Type().Elem()).Elem()
			entry.Set(value.MapIndex(key))
			redactAll(entry, redact)
			value.SetMapIndex(key, entry)
		}
	case reflect.Slice:
		if document, ok := reflect.TypeAssert[json.RawMessage](value); ok {
			value.SetBytes(tool.RedactJSON(document, deep))
		} else if value.Type().Elem().Kind() != reflect.Uint8 {
			for i := range value.Len() {
				redactAll(value.Index(i), redact)
			}
		}
	default:
	}
}

// redactText also looks inside the JSON strings in a text, however deep, since an escape can hide a secret from redact.
func redactText(text string, redact func(string) string) string {
	if text = redact(text); !strings.Contains(text, `\`) {
		return text
	}
	var out strings.Builder
	copied, opening, escapes := 0, -1, false
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i, escapes = i+1, true
		case '"':
			// In prose a quote may lack its pair, so any two in a row are tried.
			var inner string
			if escapes && opening >= 0 && json.Unmarshal([]byte(text[opening:i+1]), &inner) == nil {
				if clean := redactText(inner, redact); clean != inner {
					quoted := tool.JSON(clean)
					out.WriteString(text[copied:opening])
					out.Write(quoted[:len(quoted)-1])
					copied = i
				}
			}
			opening, escapes = i, false
		}
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}
