package chattest

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const maxTools = 128

var (
	portableName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_-]{0,63}$`)
	portableID   = regexp.MustCompile(`^[A-Za-z0-9_-]{1,40}$`)
)

// check refuses a request that any one of the real servers would refuse.
func (r *Request) check() error {
	switch {
	case !strings.Contains(r.Model, "scripted"):
		return fmt.Errorf("the model %q does not exist", r.Model)
	case !r.Stream:
		return errors.New("this server only streams")
	case r.Tools != nil && len(r.Tools) == 0 || len(r.Tools) > maxTools:
		return fmt.Errorf("tools must have from 1 to %d entries", maxTools)
	case r.ToolChoice != "" && r.Tools == nil:
		return errors.New("tool_choice needs tools")
	case !slices.Contains([]string{"", "none", "auto", "required"}, r.ToolChoice):
		return fmt.Errorf("tool_choice cannot be %q", r.ToolChoice)
	}
	for i, offered := range r.Tools {
		name := offered.Function.Name
		if offered.Type != "function" || !portableName.MatchString(name) || slices.Index(r.ToolNames(), name) != i {
			return fmt.Errorf("the tool %q must be a function with a portable name of its own", name)
		}
		if offered.Function.Parameters["type"] != "object" {
			return fmt.Errorf("the schema of %s must describe an object", name)
		}
		if err := checkSchema(offered.Function.Parameters); err != nil {
			return fmt.Errorf("the schema of %s: %w", name, err)
		}
	}
	return checkHistory(r.Messages)
}

func checkSchema(value any) error {
	schema, _ := value.(map[string]any)
	for _, keyword := range []string{"$ref", "$schema", "anyOf", "oneOf", "allOf"} {
		if schema[keyword] != nil {
			return fmt.Errorf("%s is not supported", keyword)
		}
	}
	switch schema["type"] {
	case "string", "integer", "number", "boolean":
		return nil
	case "array":
		return checkSchema(schema["items"])
	case "object":
		var errs []error
		properties, _ := schema["properties"].(map[string]any)
		required, _ := schema["required"].([]any)
		for _, property := range properties {
			errs = append(errs, checkSchema(property))
		}
		for _, name := range required {
			if properties[fmt.Sprint(name)] == nil {
				errs = append(errs, fmt.Errorf("the required %v is no property", name))
			}
		}
		return errors.Join(errs...)
	}
	return fmt.Errorf("each value needs one type, not %v", schema["type"])
}

// mayFollow lists the roles that may come after each role, with "" for the start.
var mayFollow = map[string][]string{
	"":          {"system", "user"},
	"system":    {"user"},
	"user":      {"assistant"},
	"assistant": {"user", "tool"},
	"tool":      {"tool", "assistant"},
}

func checkHistory(messages []Message) error {
	var previous string
	seen, open := map[string]bool{}, map[string]bool{}
	for i, m := range messages {
		switch {
		case !slices.Contains(mayFollow[previous], m.Role):
			return fmt.Errorf("message %d: the role %q cannot follow %q", i, m.Role, previous)
		case strings.TrimSpace(m.Content) == "" && len(m.ToolCalls)+len(m.Images) == 0:
			return fmt.Errorf("message %d has empty content", i)
		case m.Role != "tool" && len(open) > 0:
			return fmt.Errorf("message %d comes before the results of %v", i, open)
		case m.Role == "tool" && !open[m.ToolCallID]:
			return fmt.Errorf("message %d answers no open call", i)
		case m.Role != "assistant" && m.ToolCalls != nil || m.Role != "tool" && m.ToolCallID != "" || m.Role != "user" && m.Images != nil:
			return fmt.Errorf("message %d has a field of another role", i)
		}
		delete(open, m.ToolCallID)
		for _, call := range m.ToolCalls {
			var arguments map[string]any
			switch {
			case !portableID.MatchString(call.ID) || seen[call.ID]:
				return fmt.Errorf("message %d: the call ID %q is malformed or a duplicate", i, call.ID)
			case call.Type != "function" || !portableName.MatchString(call.Function.Name):
				return fmt.Errorf("message %d: the call %q must be a function with a portable name", i, call.Function.Name)
			case json.Unmarshal([]byte(call.Function.Arguments), &arguments) != nil || arguments == nil:
				return fmt.Errorf("message %d: the arguments of %s are no JSON object", i, call.ID)
			}
			seen[call.ID], open[call.ID] = true, true
		}
		previous = m.Role
	}
	if len(open) > 0 || previous != "user" && previous != "tool" {
		return errors.New("the history must end with a user message or with all results")
	}
	return nil
}
