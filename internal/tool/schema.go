package tool

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"joey/internal/fault"
)

type schema struct {
	text     json.RawMessage
	resolved *jsonschema.Resolved
	rules    []rule
}

// schemaFor panics on a type that has no schema: that is a mistake in a declaration.
func schemaFor(input reflect.Type) *schema {
	root := must(jsonschema.ForType(input, nil))
	if root.Properties == nil {
		root.Properties = map[string]*jsonschema.Schema{}
	}
	for _, property := range root.Properties {
		// Slices derive as ["null", "array"], a union that some providers refuse.
		if len(property.Types) == 2 {
			property.Type, property.Types = property.Types[1], nil
		}
	}
	rules := rulesOf(input)
	for _, rule := range rules {
		for _, choice := range rule.choices {
			root.Properties[rule.name].Enum = append(root.Properties[rule.name].Enum, choice)
		}
	}
	return &schema{text: must(json.Marshal(root)), resolved: must(root.Resolve(nil)), rules: rules}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (s *schema) decode(arguments []byte, into any) error {
	fields := map[string]any{}
	if len(bytes.TrimSpace(arguments)) > 0 {
		if err := json.Unmarshal(arguments, &fields); err != nil {
			return s.mismatch("they are not one JSON object")
		}
	}
	// Models write null for an argument that they mean to leave out.
	maps.DeleteFunc(fields, func(_ string, value any) bool { return value == nil })
	if err := s.resolved.Validate(fields); err != nil {
		return s.mismatch(Clip(strings.TrimPrefix(err.Error(), "validating root: "), 300))
	}
	// Decoding what was validated, not the raw text, leaves no room for repeated keys.
	if err := json.Unmarshal(must(json.Marshal(fields)), into); err != nil {
		return s.mismatch("a number is out of range")
	}
	for _, rule := range s.rules {
		if err := rule.apply(reflect.ValueOf(into).Elem().FieldByIndex(rule.field)); err != nil {
			return err
		}
	}
	return nil
}

func (s *schema) mismatch(reason string) error {
	return &fault.Error{
		Kind:    fault.Invalid,
		Code:    "bad_arguments",
		Message: fmt.Sprintf("The arguments do not fit: %s.", reason),
		Fix:     fmt.Sprintf("Call it again with arguments that match %s", s.text),
	}
}

// BadArgument is the fault for an argument that fits the schema and not the tool.
func BadArgument(name, rule string) error {
	return &fault.Error{
		Kind:    fault.Invalid,
		Code:    "bad_argument",
		Message: fmt.Sprintf("An argument breaks a rule: %s.", name+" "+rule),
		Fix:     "Call it again with that mended.",
	}
}

// JSON encodes a value of one of Joey's own types, and panics on one that has no JSON form.
// It leaves <, > and & as they are: escaping them costs a model tokens.
func JSON(value any) json.RawMessage {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return bytes.TrimSpace(out.Bytes())
}
