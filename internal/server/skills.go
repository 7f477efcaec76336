package server

import (
	"context"

	"github.com/danielgtaylor/huma/v2"

	"joey/internal/skill"
)

// BySkill names a skill.
type BySkill struct {
	Name string `path:"name"`
}

type skillAndBody[T any] struct {
	BySkill
	Body T
}

// NewSkill is a skill that the owner has written.
type NewSkill struct {
	Name         string `json:"name" maxLength:"64"`
	Description  string `json:"description" maxLength:"1024" doc:"What it is for and when to use it, which is all that the model sees at first"`
	Instructions string `json:"instructions" doc:"Markdown"`
}

// SkillSwitch turns a skill on or off.
type SkillSwitch struct {
	On   bool   `json:"on"`
	Hash string `json:"hash,omitempty" doc:"The hash that came with its files; needed to switch on one that waits"`
}

// SkillText is one text file of a skill, with nothing spelt out.
type SkillText struct {
	Path string `json:"path"`
	Text string `json:"text"`
	Hash string `json:"hash" doc:"The skill's hash when the file was read"`
}

// SkillLink is where to look for skills.
type SkillLink struct {
	URL string `json:"url" maxLength:"2000" doc:"A git repository's address, or that of the page of a folder in it"`
}

// SkillChoice is what to install from a preview.
type SkillChoice struct {
	Names []string `json:"names" minItems:"1"`
}

type skillFileInput struct {
	BySkill
	Path string `query:"path" doc:"SKILL.md if left out"`
}

type skillUpload struct {
	Name    string `query:"name" default:"skill.zip" maxLength:"255" doc:"The file's name"`
	RawBody []byte
}

func (s *Server) skillRoutes() {
	route(s, "GET /api/skills", "List the skills, also those that are off or broken", func(context.Context, *nothing) (List[skill.Skill], error) {
		items, err := s.Skills.List()
		return List[skill.Skill]{Items: items}, err
	})
	route(s, "POST /api/skills", "Write a new skill", func(_ context.Context, in *withBody[NewSkill]) (skill.Bundle, error) {
		return s.showSkill(s.Skills.Create(in.Body.Name, in.Body.Description, in.Body.Instructions))
	})
	route(s, "GET /api/skills/{name}", "Get a skill with all its files, and hidden characters spelt out", func(_ context.Context, in *BySkill) (skill.Bundle, error) {
		return s.Skills.Show(in.Name)
	})
	command(s, "PATCH /api/skills/{name}", "Switch a skill on or off", func(_ context.Context, in *skillAndBody[SkillSwitch]) error {
		return s.Skills.Switch(in.Name, in.Body.On, in.Body.Hash)
	})
	command(s, "DELETE /api/skills/{name}", "Delete a skill", func(_ context.Context, in *BySkill) error { return s.Skills.Delete(in.Name) })
	route(s, "GET /api/skills/{name}/file", "Get a text file of a skill, to edit it", func(_ context.Context, in *skillFileInput) (SkillText, error) {
		text, hash, err := s.Skills.Source(in.Name, in.Path)
		return SkillText{Path: in.Path, Text: text, Hash: hash}, err
	})
	route(s, "PUT /api/skills/{name}/file", "Replace a text file of a skill, unless the skill has changed since it was read",
		func(_ context.Context, in *skillAndBody[SkillText]) (skill.Bundle, error) {
			return s.showSkill(s.Skills.Edit(in.Name, in.Body.Path, in.Body.Text, in.Body.Hash))
		})
	s.skillPreviewRoutes()
}

func (s *Server) showSkill(name string, err error) (skill.Bundle, error) {
	if err != nil {
		return skill.Bundle{}, err
	}
	return s.Skills.Show(name)
}

func (s *Server) skillPreviewRoutes() {
	route(s, "POST /api/skills/previews/upload", "Stage the skills in the body, a ZIP or a SKILL.md, and show all that they hold",
		func(ctx context.Context, in *skillUpload) (skill.StagedBundles, error) {
			defer s.Working()()
			return s.Skills.PreviewFile(ctx, in.Name, in.RawBody)
		}, takes("application/octet-stream", &huma.Schema{Type: huma.TypeString, Format: "binary"}))
	route(s, "POST /api/skills/previews/git", "Stage the skills in a git repository, and show all that they hold",
		func(ctx context.Context, in *withBody[SkillLink]) (skill.StagedBundles, error) {
			defer s.Working()()
			ctx, cancel := s.untilClosing(ctx)
			defer cancel()
			return s.Skills.PreviewLink(ctx, in.Body.URL)
		})
	command(s, "POST /api/skills/previews/{id}/install", "Install some of a preview's skills, exactly as they were shown",
		func(_ context.Context, in *idAndBody[SkillChoice]) error {
			return s.Skills.Install(in.ID, in.Body.Names)
		})
	command(s, "DELETE /api/skills/previews/{id}", "Forget a preview", func(_ context.Context, in *ByID) error {
		s.Skills.Cancel(in.ID)
		return nil
	})
}
