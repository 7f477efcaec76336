package main

import (
	"fmt"
	"reflect"
	"strings"

	"joey/internal/config"
)

type key struct {
	Name, Default, Meaning string
	Reserved               bool
}

func configKeys() []key { return keysOf("", reflect.ValueOf(config.Config{}.WithDefaults())) }

func keysOf(prefix string, section reflect.Value) (keys []key) {
	for field, value := range section.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		found := key{Name: prefix + name, Meaning: field.Tag.Get("doc"), Reserved: field.Tag.Get("reserved") != ""}
		switch {
		case field.Anonymous:
			keys = append(keys, keysOf(prefix, value)...)
		case value.Kind() == reflect.Struct && !found.Reserved:
			keys = append(keys, keysOf(found.Name+".", value)...)
		case !value.IsZero():
			found.Default = fmt.Sprintf("`%v`", value)
			fallthrough
		default:
			keys = append(keys, found)
		}
	}
	return keys
}
