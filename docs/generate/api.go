package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"joey/internal/tool"
)

type schema struct {
	Ref         string `json:"$ref"`
	Title       string
	Description string
	Properties  map[string]schema
	Required    []string
	OneOf       []schema
}

// fields lists a schema's properties, with ? after the optional ones.
func (s schema) fields(leaveOut ...string) string {
	var names []string
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		if slices.Contains(leaveOut, name) {
			continue
		}
		if !slices.Contains(s.Required, name) {
			name += "?"
		}
		names = append(names, "`"+name+"`")
	}
	return strings.Join(names, " ")
}

type row struct{ Name, Fields, Meaning string }

type api struct {
	Document       []byte
	Routes, Events []row
}

func readAPI(encoded []byte) (api, error) {
	var document struct {
		Paths map[string]map[string]struct {
			Summary     string
			RequestBody struct {
				Content map[string]struct{ Schema schema }
			}
		}
		Components struct{ Schemas map[string]schema }
	}
	var indented bytes.Buffer
	err := errors.Join(json.Unmarshal(encoded, &document), json.Indent(&indented, encoded, "", "  "))
	found, schemas := api{Document: append(indented.Bytes(), '\n')}, document.Components.Schemas
	for _, path := range slices.Sorted(maps.Keys(document.Paths)) {
		for _, method := range slices.Sorted(maps.Keys(document.Paths[path])) {
			operation := document.Paths[path][method]
			body := strings.TrimPrefix(operation.RequestBody.Content["application/json"].Schema.Ref, "#/components/schemas/")
			found.Routes = append(found.Routes, row{strings.ToUpper(method) + " " + path, schemas[body].fields(), operation.Summary})
		}
	}
	for _, event := range schemas["Event"].OneOf {
		found.Events = append(found.Events, row{event.Title, event.fields("type", "session_id", "turn_id"), event.Description})
	}
	return found, err
}

func arguments(t *tool.Tool) (string, error) {
	var input schema
	err := json.Unmarshal(t.Schema(), &input)
	text := input.fields()
	for _, name := range slices.Sorted(maps.Keys(input.Properties)) {
		if description := input.Properties[name].Description; description != "" {
			text += "<br>`" + name + "`: " + description
		}
	}
	return text, err
}

func traits(t *tool.Tool) string {
	var all []string
	for trait, applies := range map[string]bool{
		"core": t.Core, "private": t.Private != "", "marks": t.Outside != "", "sends": t.Sends, "phone": t.Missing != nil,
	} {
		if applies {
			all = append(all, trait)
		}
	}
	slices.Sort(all)
	return strings.Join(all, ", ")
}
