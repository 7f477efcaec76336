package tool_test

import (
	"context"
	"strings"
	"testing"

	"joey/internal/tool"
)

type ruled struct {
	Text   string   `json:"text" longest:"3"`
	Note   string   `json:"note,omitempty" longest:"3"`
	Mode   string   `json:"mode,omitempty" enum:"a,b" default:"a"`
	Limit  int      `json:"limit,omitempty" range:"1,9" default:"5"`
	Level  *int     `json:"level,omitempty" range:"0,2"`
	Labels []string `json:"labels,omitempty" longest:"2"`
}

func TestRulesInTags(t *testing.T) {
	declared := tool.New(tool.Spec[ruled, any]{Run: func(context.Context, tool.Caller, ruled) (any, error) { return nil, nil }})
	for arguments, want := range map[string]string{
		`{"text":"你好吗"}`: `{"text":"你好吗","mode":"a","limit":5}`,
		`{"text":"x","note":" ","mode":"b","limit":9,"level":0}`: `{"text":"x","note":" ","mode":"b","limit":9,"level":0}`,
		`{"text":"four"}`:                     "text must have at most 3 characters",
		`{"text":" \n"}`:                      "text must not be empty",
		`{"text":"a\u0000"}`:                  "text must not hold a NUL",
		`{"text":"x","mode":"c"}`:             `"enum":["a","b"]`,
		`{"text":"x","limit":-1}`:             "limit must be from 1 to 9",
		`{"text":"x","level":3}`:              "level must be from 0 to 2",
		`{"text":"x","labels":["ok","long"]}`: "labels must have at most 2 characters",
	} {
		preview, err := declared.Preview([]byte(arguments))
		if err == nil && string(preview.Input) != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %s and %v, want %s", arguments, preview.Input, err, want)
		}
	}
}
