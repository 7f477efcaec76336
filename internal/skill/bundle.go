package skill

import (
	"slices"
	"strings"

	"joey/internal/tool"
)

// mostHidden bounds the characters that one reply spells out, each in a dozen bytes.
const mostHidden = 200_000

// Bundle is all of a skill, for the owner to read.
type Bundle struct {
	Skill
	Hash     string       `json:"hash" doc:"Stands for all of its files"`
	Files    []BundleFile `json:"files" doc:"SKILL.md first"`
	LeftOut  []string     `json:"left_out,omitempty" doc:"Links and the like, which are never followed or installed"`
	Replaces bool         `json:"replaces,omitempty" doc:"In a preview: installing it replaces the skill of this name"`
}

// BundleFile is one file, with invisible and direction-changing characters spelt out in its path and its text.
type BundleFile struct {
	Path   string `json:"path"`
	Size   int    `json:"size"`
	Text   string `json:"text,omitempty"`
	Binary bool   `json:"binary,omitempty"`
	Hidden int    `json:"hidden,omitempty" doc:"How many characters were spelt out"`
}

// newBundle takes the characters that it spells out from room.
func newBundle(s Skill, f Folder, leftOut []string, room *int) (Bundle, error) {
	b := Bundle{Skill: s, Hash: f.Hash(), Files: []BundleFile{}, LeftOut: leftOut}
	main, _ := f.File("") // Of SKILL.md and skill.md, this is the one that counts.
	for _, file := range f.Files {
		text, isText := Text(file.Data)
		shown := BundleFile{Path: tool.Visible(file.Path), Size: len(file.Data), Binary: !isText}
		shown.Text, shown.Hidden = spell(text, *room)
		if *room -= shown.Hidden; *room < 0 {
			return Bundle{}, tooLarge("over 200,000 characters cannot be seen")
		}
		if file.Path == main.Path {
			b.Files = slices.Insert(b.Files, 0, shown)
		} else {
			b.Files = append(b.Files, shown)
		}
	}
	return b, nil
}

// spell is tool.Visible a piece at a time, since that takes many times the memory of its text. It stops once it is past most.
func spell(text string, most int) (shown string, hidden int) {
	const spelt, pieceSize = "⟦U+", 32 << 10
	var pieces []string
	for rest := text; rest != "" && hidden <= most; {
		piece := tool.Prefix(rest, pieceSize)
		rest = rest[len(piece):]
		if visible := tool.Visible(piece); visible != piece {
			piece, hidden = visible, hidden+strings.Count(visible, spelt)-strings.Count(piece, spelt)
		}
		pieces = append(pieces, piece)
	}
	if hidden == 0 {
		return text, 0
	}
	return strings.Join(pieces, ""), hidden
}
