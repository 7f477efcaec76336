package app

import (
	"context"

	"joey/internal/skill"
)

func (a *App) wireSkills(_ context.Context, w *wiring) error {
	w.Skills = skill.New(w.device.Home.path("skills"), w.Git)
	return nil
}
