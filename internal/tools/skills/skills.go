// Package skills declares the tools that read, save, run and delete skills. None installs one: only the owner does.
package skills

import (
	"cmp"
	"context"
	"fmt"

	"joey/internal/skill"
	"joey/internal/tool"
	"joey/internal/tools/python"
)

const (
	family = "skills"
	// pageSize is the most bytes of a file that one read returns.
	pageSize = 32 << 10
)

// Tools returns the family.
func Tools(library *skill.Library, interpreter python.Interpreter) []*tool.Tool {
	return []*tool.Tool{read(library), list(library), save(library), run(library, interpreter), remove(library)}
}

func subject(typed string) (string, error) {
	if name := skill.CleanName(typed); name != "" {
		return name, nil
	}
	return "", tool.BadArgument("subject", "must be the name of a skill")
}

// marked is a result that holds the words of a skill which was written under outside text.
type marked struct{ outside string }

// OutsideText implements tool.Sourced.
func (m *marked) OutsideText() string { return m.outside }

type readInput struct {
	Name   string `json:"name" longest:"255"`
	File   string `json:"file,omitempty" longest:"1024" jsonschema:"one of its files; default SKILL.md"`
	Offset int    `json:"offset,omitempty" range:"0,100000000"`
}

type page struct {
	Name       string   `json:"name"`
	File       string   `json:"file"`
	NextOffset int      `json:"next_offset,omitempty"`
	Content    string   `json:"content"`
	Files      []string `json:"files,omitempty"`
	marked
}

func read(library *skill.Library) *tool.Tool {
	return tool.New(tool.Spec[readInput, *page]{
		Info: tool.Info{
			Name: "read_skill", Family: family, Title: "Read a skill", Risk: tool.Safe, ReadOnly: true, Subject: subject,
			Doc:      "Read a skill's instructions before you use it, or another of its files. skill_run runs its Python scripts.",
			Keywords: []string{"memory_get_skill", "skill_get", "skill_read", "load_skill", "use_skill", "~playbook", "技能"},
		},
		Prepare: func(in *readInput) (tool.Action, error) {
			return tool.Action{Summary: "Read the skill " + in.Name, Subject: skill.CleanName(in.Name)}, nil
		},
		Run: func(_ context.Context, _ tool.Caller, in readInput) (*page, error) {
			folder, err := library.Peek(in.Name, in.File)
			if err != nil {
				return nil, err
			}
			file, text, err := folder.Text(in.File)
			if err != nil {
				return nil, err
			} else if in.Offset > len(text) {
				return nil, tool.BadArgument("offset", fmt.Sprintf("is past the end of the file, at %d", len(text)))
			}
			rest := text[len(tool.Prefix(text, in.Offset)):]
			p := &page{Name: folder.Name, File: file.Path, Content: tool.Prefix(rest, pageSize), marked: marked{folder.Outside}}
			if len(p.Content) < len(rest) {
				p.NextOffset = len(text) - len(rest) + len(p.Content)
			}
			if main, _ := folder.File(""); main.Path == file.Path && in.Offset == 0 {
				for _, other := range folder.Files {
					p.Files = append(p.Files, other.Path)
				}
			}
			return p, nil
		},
	})
}

type item struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// Waiting means that the owner has yet to accept it.
	Waiting bool `json:"waiting,omitempty"`
}

type listing struct {
	Items []item `json:"items"`
	marked
}

func list(library *skill.Library) *tool.Tool {
	return tool.New(tool.Spec[struct{}, *listing]{
		Info: tool.Info{
			Name: "skill_list", Family: family, Title: "List the skills", Risk: tool.Safe, ReadOnly: true,
			Doc:      "List the skills and saved scripts, with what each is for.",
			Keywords: []string{"memory_list_skills", "list_skills", "saved scripts", "技能", "技能列表"},
		},
		Run: func(context.Context, tool.Caller, struct{}) (*listing, error) {
			all, err := library.Usable()
			if err != nil {
				return nil, err
			}
			found := &listing{Items: []item{}}
			for _, s := range all {
				found.Items = append(found.Items, item{s.Name, s.Description, s.Waiting})
				found.outside = cmp.Or(found.outside, s.Outside)
			}
			return found, nil
		},
	})
}

type saveInput struct {
	Name        string `json:"name" longest:"64"`
	Description string `json:"description" longest:"1024" jsonschema:"what it does, when to use it, and its arguments"`
	Code        string `json:"code" longest:"200000"`

	draft skill.Draft
}

type outcome struct {
	Name     string `json:"name"`
	Replaced bool   `json:"replaced,omitempty"`
	Waiting  bool   `json:"waiting,omitempty"`
}

func save(library *skill.Library) *tool.Tool {
	return tool.New(tool.Spec[saveInput, *outcome]{
		Info: tool.Info{
			Name: "skill_save", Family: family, Title: "Save a script as a skill", Risk: tool.Write, Sends: true, Subject: subject,
			Doc:      "Save a finished Python script as a skill, to run again by name with skill_run. It reads its arguments from sys.argv.",
			Keywords: []string{"memory_store_skill", "save_skill", "save this script", "save the script", "reusable", "~reuse", "~script", "技能", "保存脚本", "~脚本"},
		},
		Prepare: func(in *saveInput) (_ tool.Action, err error) {
			if in.draft, err = library.Draft(in.Name, in.Description, in.Code); err != nil {
				return tool.Action{}, err
			}
			in.Name = in.draft.Name
			return tool.Action{Summary: "Save the skill " + in.Name, Subject: in.Name, Diff: in.draft.Diff}, nil
		},
		Run: func(_ context.Context, caller tool.Caller, in saveInput) (*outcome, error) {
			replaced, err := library.Save(in.draft, caller.Outside)
			if err != nil {
				return nil, err
			}
			return &outcome{Name: in.Name, Replaced: replaced, Waiting: caller.Outside != ""}, nil
		},
	})
}

type deleteInput struct {
	Name string `json:"name" longest:"255"`
}

func remove(library *skill.Library) *tool.Tool {
	return tool.New(tool.Spec[deleteInput, *outcome]{
		Info: tool.Info{
			Name: "skill_delete", Family: family, Title: "Delete a skill", Risk: tool.Danger, Sends: true, Subject: subject,
			Doc:      "Delete a skill with all its files. It cannot be undone.",
			Keywords: []string{"delete_skill", "remove_skill", "uninstall skill", "技能", "删除技能"},
		},
		Prepare: func(in *deleteInput) (tool.Action, error) {
			folder, err := library.Peek(in.Name, "")
			in.Name = folder.Name
			return tool.Action{Summary: "Delete the skill " + in.Name, Subject: in.Name}, err
		},
		Run: func(_ context.Context, _ tool.Caller, in deleteInput) (*outcome, error) {
			if err := library.Delete(in.Name); err != nil {
				return nil, err
			}
			return &outcome{Name: in.Name}, nil
		},
	})
}
