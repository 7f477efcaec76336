package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
)

func TestJudge(t *testing.T) {
	for _, c := range []struct {
		claim   string
		target  *target
		figures []figure
		want    verdict
	}{
		{"a limit may be met exactly", atMost(60, ""), []figure{{value: 60}}, holds},
		{"a worse peer excuses no missed limit", atMost(60, ""), []figure{{value: 61}, {value: 3000}}, misses},
		{"a ratio is of the peer's figure", ofPeer(0.5, ""), []figure{{value: 4}, {value: 8}}, holds},
		{"beating the peer is not enough", ofPeer(0.5, ""), []figure{{value: 5}, {value: 8}}, misses},
		{"a ratio does not pass without a peer", ofPeer(0.5, ""), []figure{{value: 0}}, unjudged},
		{"one fault breaks a claim", claim(""), []figure{faults([]string{"message lost"}, "")}, misses},
	} {
		if got := c.target.judge(c.figures); got != c.want {
			t.Errorf("%s: got %q, want %q", c.claim, got, c.want)
		}
	}
}

func TestEagerScriptsFollowOnlyStaticImports(t *testing.T) {
	files := map[string]string{
		"/": `<link rel="stylesheet" href="/a/page.css"><link href="./a/early.js" rel="modulepreload">` +
			`<script type="module" crossorigin src="/a/main.js"></script>`,
		"/a/main.js":  `import{a as b,$c}from"./early.js";import"./side.js";const l=()=>import("./lazy.js");export*from'../more.js'`,
		"/a/early.js": `import * as main from "./main.js"`,
		"/a/side.js":  `say("import from", "./lazy.js")`,
		"/more.js":    `export{}`,
	}
	var fetched []string
	scripts, err := eagerScripts("/", func(path string) ([]byte, error) {
		if files[path] == "" {
			return nil, fmt.Errorf("fetched %s", path)
		}
		fetched = append(fetched, path)
		return []byte(files[path]), nil
	})
	want := []string{"/", "/a/early.js", "/a/main.js", "/a/side.js", "/more.js"}
	if err != nil || !slices.Equal(fetched, want) || len(scripts) != len(want)-1 {
		t.Fatalf("got %d scripts from %v and error %v, want those of %v", len(scripts), fetched, err, want)
	}
}

func TestOnlyAddedMessagesKeepThePrefix(t *testing.T) {
	parse := func(text string) (r *request) {
		if err := json.Unmarshal([]byte(text), &r); err != nil {
			t.Fatal(err)
		}
		return r
	}
	earlier := parse(`{"tools":["a","b"],"messages":["10:00","hello"]}`)
	for text, want := range map[string]bool{
		`{"tools":["a","b"],"messages":["10:00","hello","hi","hello"]}`: true,
		`{"tools":["a","b"],"messages":["10:01","hello","hi","hello"]}`: false,
		`{"tools":["b","a"],"messages":["10:00","hello","hi","hello"]}`: false,
		`{"tools":["a","b"],"messages":["10:00","hello"]}`:              false,
	} {
		if got := parse(text).extends(earlier); got != want {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}
