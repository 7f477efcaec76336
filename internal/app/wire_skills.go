package app

import (
	"context"

	"joey/internal/skill"
	"joey/internal/tools/python"
	"joey/internal/tools/skills"
)

func (a *App) wireSkills(_ context.Context, w *wiring) error {
	w.Skills = skill.New(w.device.Home.path("skills"), w.Git)
	w.tools = append(w.tools, skills.Tools(w.Skills, python.Interpreter{Runner: w.device.Runner, Space: w.Workspace, Settings: w.Config})...)
	return nil
}
