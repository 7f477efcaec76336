package skill

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/unicode/norm"

	"joey/internal/tool"
)

const (
	fence = "---"
	// The limits of the Agent Skills specification, in characters.
	longestName        = 64
	longestDescription = 1024
	// longestFront bounds what the YAML parser is given, in bytes.
	longestFront = 64 << 10
)

// permissionKeys are those by which a skill asks other agents for something.
var permissionKeys = []string{"allowed-tools", "allowed_tools", "hooks", "permissions", "tools"}

// describe fills in what a SKILL.md says. Its name holds, and the folder's only if it gives none.
func (s *Skill) describe(content []byte, folder string) error {
	if len(content) > longestMain {
		return errLongMain
	}
	front, err := frontMatter(content)
	if err != nil {
		return err
	}
	values := valuesOf(front)
	name, description := cmp.Or(CleanName(values["name"]), CleanName(folder)), oneLine(values["description"])
	switch {
	case description == "":
		return badFront("has no description in its front matter")
	case name == "":
		return badFront("has no name in its front matter")
	}
	s.Name, s.Description = name, description
	s.weights = sync.OnceValue(func() map[string]float64 { return weigh(name, description) })
	for _, key := range permissionKeys {
		if _, has := values[key]; has {
			s.Ignored = append(s.Ignored, key)
		}
	}
	return nil
}

func frontMatter(content []byte) (string, error) {
	text, isText := Text(content)
	if !isText {
		return "", badFront("is not text, or is UTF-16 with no byte-order mark")
	}
	first, rest, _ := strings.Cut(strings.TrimLeft(text, " \t\n\uFEFF"), "\n")
	if strings.TrimSpace(first) != fence {
		return "", badFront("does not start with front matter")
	}
	end := 0
	for line := range strings.Lines(tool.Prefix(rest, longestFront)) {
		if strings.TrimRightFunc(line, unicode.IsSpace) == fence {
			return rest[:end], nil
		}
		end += len(line)
	}
	return "", badFront("has no line of --- that ends its front matter within 64 KB")
}

// valuesOf reads front matter as YAML. People write much that is not, such as a second colon,
// so each key is then read alone, and one that still fails is taken as it was typed.
func valuesOf(front string) map[string]string {
	values := map[string]string{}
	if parse(front, values) {
		return values
	}
	var entries []string
	for line := range strings.Lines(front) {
		if key, _, keyed := strings.Cut(line, ":"); len(entries) == 0 || keyed && !strings.ContainsAny(key, " \t") {
			entries = append(entries, "")
		}
		entries[len(entries)-1] += line
	}
	for _, entry := range entries {
		if key, typed, _ := strings.Cut(entry, ":"); !parse(entry, values) {
			values[strings.ToLower(key)] = strings.TrimLeft(typed, " >|-")
		}
	}
	return values
}

func parse(text string, values map[string]string) bool {
	var document yaml.Node
	if yaml.Unmarshal([]byte(text), &document) != nil || len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		return false
	}
	for pair := range slices.Chunk(document.Content[0].Content, 2) {
		key, value := strings.ToLower(pair[0].Value), pair[1]
		switch {
		case value.Tag == "!!null":
			values[key] = ""
		case key != "description":
			values[key] = value.Value
		case value.Kind != yaml.ScalarNode:
			return false
		case value.Style == 0: // In "Posts to #general", the channel is no comment.
			values[key] = value.Value + " " + value.LineComment
		default:
			values[key] = value.Value
		}
	}
	return true
}

func isHidden(r rune) bool { return tool.Visible(string(r)) != string(r) }

func firstRunes(text string, count int) string {
	runes := []rune(text)
	return string(runes[:min(len(runes), count)])
}

// oneLine is a description as a prompt may hold it, with nothing that the owner cannot see.
func oneLine(text string) string {
	return firstRunes(strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		if (r < ' ' || r > '~') && !unicode.IsSpace(r) && isHidden(r) {
			return -1
		}
		return r
	}, text)), " "), longestDescription)
}

// CleanName is a name in the form of the specification: small letters and digits, with single hyphens between.
func CleanName(typed string) string {
	words := strings.FieldsFunc(strings.ToLower(norm.NFKC.String(oneLine(typed))), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
	})
	return strings.TrimRight(tool.Prefix(firstRunes(strings.Join(words, "-"), longestName), longestPart), "-")
}

// compose writes a SKILL.md.
func compose(name, description, body string) (File, error) {
	clean := CleanName(name)
	switch {
	case clean == "" || strings.ContainsAny(name, `/\`) || firstRunes(name, longestName) != name:
		return File{}, badName(name)
	case oneLine(description) == "":
		return File{}, tool.BadArgument("description", "must not be empty")
	}
	// The library cannot fail on two strings.
	front, _ := yaml.Marshal(struct{ Name, Description string }{clean, oneLine(description)})
	main := File{Path: MainFile, Data: fmt.Appendf(nil, "%s\n%s%[1]s\n\n%[3]s\n", fence, front, strings.TrimSpace(body))}
	return main, new(Skill).describe(main.Data, clean)
}
