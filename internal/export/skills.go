package export

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"unicode/utf8"

	"joey/internal/fault"
	"joey/internal/skill"
)

const skillsPart = "skills"

type skillItem struct {
	Name    word        `json:"name"`
	Origin  string      `json:"origin,omitempty"`
	Outside string      `json:"outside,omitempty"`
	Files   []skillFile `json:"files"`
}

// skillFile has its content in Text or, if that is not plain UTF-8, in Data.
type skillFile struct {
	Path       word   `json:"path"`
	Executable bool   `json:"executable,omitempty"`
	Text       string `json:"text,omitempty"`
	Data       []byte `json:"data,omitempty"`
}

func (s *Service) eachSkill(ctx context.Context, put func(any) error) error {
	return s.Skills.Each(ctx, func(folder skill.Folder) error {
		item := skillItem{Name: word(folder.Name), Origin: folder.Origin, Outside: folder.Outside}
		for _, file := range folder.Files {
			out := skillFile{Path: word(file.Path), Executable: file.Executable, Text: string(file.Data)}
			if !utf8.Valid(file.Data) || strings.ContainsFunc(out.Text, func(r rune) bool { return r < ' ' && !strings.ContainsRune("\t\n\r", r) }) {
				out.Text, out.Data = "", []byte(s.Redact(out.Text))
			}
			item.Files = append(item.Files, out)
		}
		return put(&item)
	})
}

type stagedSkill struct {
	commit  func() error
	discard func()
}

func (a *arrival) readSkill(ctx context.Context, in *reader) error {
	var item skillItem
	if err := in.item(&item); err != nil {
		return err
	}
	name := string(item.Name)
	if _, seen := a.skills[name]; seen {
		return in.flawed(errRepeated)
	}
	folder := skill.Folder{Name: string(item.Name), Origin: item.Origin, Outside: cmp.Or(a.options.Outside, item.Outside)}
	for _, file := range item.Files {
		if file.Text != "" && file.Data != nil {
			return in.flawed(errors.New(`a file has "text" or "data", not both`))
		}
		folder.Files = append(folder.Files, skill.File{Path: string(file.Path), Executable: file.Executable, Data: append(file.Data, file.Text...)})
	}
	commit, discard, err := a.Skills.Stage(ctx, folder)
	if err == nil {
		a.skills[name] = stagedSkill{commit, discard}
	} else if kind := fault.From(err).Kind; kind == fault.Invalid || kind == fault.TooLarge {
		return in.flawed(err)
	}
	return err
}

func (a *arrival) addSkills() error {
	for _, staged := range a.skills {
		if staged.commit == nil {
			count(a.report.Skipped, skillsPart, 1)
			continue
		}
		if !a.trial {
			if err := staged.commit(); err != nil {
				return err
			}
		}
		count(a.report.Added, skillsPart, 1)
		count(a.report.SwitchedOff, skillsPart, 1)
	}
	return nil
}

func (a *arrival) discardSkills() {
	for _, staged := range a.skills {
		staged.discard()
	}
}
