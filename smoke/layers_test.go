package smoke_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// layers go from the top down. A name stands for the packages under it too, unless they are named themselves.
var layers = [][]string{
	{"app", "cli"},
	{"server", "telegram", "mcp"},
	{"tools"},
	{"session"},
	{"agent", "approval", "audit", "access", "usage", "schedule", "memory", "embedding", "knowledge", "skill", "export", "companion", "fleet", "backup", "doctor", "notify", "privacy", "snapshot", "project", "background"},
	{"store", "config", "secret", "event", "android", "termux", "workspace", "proc", "wallclock", "service", "picture", "netguard", "browser", "git", "jupyter", "document", "ragflow", "archive", "llm/"},
	{"tool", "llm", "fault"},
}

// layerOf counts from the top, and is -1 for a package that is in no layer.
func layerOf(name string) int {
	return slices.IndexFunc(layers, func(layer []string) bool {
		return slices.ContainsFunc(layer, func(entry string) bool {
			return name == entry || strings.HasPrefix(name, strings.TrimSuffix(entry, "/")+"/")
		})
	})
}

// objection says what is wrong with one import, if anything.
func objection(from, to string) string {
	importer, isInternal := strings.CutPrefix(from, "joey/internal/")
	imported := strings.TrimPrefix(to, "joey/internal/")
	// As with httptest, a name that ends in "test" is for tests alone, which may reach anywhere.
	switch {
	case strings.HasSuffix(from, "test") || !isInternal && from != "joey/web":
	case isInternal && layerOf(importer) < 0:
		return "it is in no layer"
	case !strings.HasPrefix(to, "joey/"):
	case strings.HasSuffix(to, "test"):
		return "only tests may use that"
	case to == "joey/web" && importer != "app":
		return "only app embeds the page"
	case to != "joey/web" && (!isInternal || layerOf(imported) < layerOf(importer)):
		return "imports must point down"
	}
	return ""
}

func TestImportsPointDown(t *testing.T) {
	t.Parallel()
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} itself {{join .Imports " "}}`, "joey/...").Output()
	must(t, err)
	if !strings.Contains(string(listing), "joey/internal/agent itself") {
		t.Fatalf("the packages are:\n%s", listing)
	}
	for line := range strings.Lines(string(listing)) {
		names := strings.Fields(line)
		for _, imported := range names[1:] {
			if why := objection(names[0], imported); why != "" {
				t.Errorf("%s imports %s: %s", names[0], imported, why)
			}
		}
	}
}

func TestLayerRulesCanFail(t *testing.T) {
	for _, pair := range [][2]string{
		{"agent", "internal/session"},
		{"llm", "internal/llm/chat"},
		{"tool", "internal/tools/files"},
		{"server", "web"},
		{"stray", "internal/fault"},
		{"app", "internal/llm/chattest"},
	} {
		if objection("joey/internal/"+pair[0], "joey/"+pair[1]) == "" {
			t.Errorf("%s may import %s", pair[0], pair[1])
		}
	}
}
