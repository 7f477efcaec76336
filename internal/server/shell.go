package server

import (
	"context"

	"joey/internal/approval"
	"joey/internal/background"
	"joey/internal/tool"
)

// CommandLine is a command for the shell.
type CommandLine struct {
	Command string `json:"command"`
}

func (s *Server) shellRoutes() {
	route(s, "POST /api/commands/try", "Say what the gate would do with a shell command, without running it",
		func(ctx context.Context, in *withBody[CommandLine]) (approval.RuleTrial, error) {
			return s.Gate.Try(ctx, s.Tools.Get("shell_exec"), tool.JSON(in.Body))
		})
	route(s, "GET /api/commands", "List the background commands that run, and those that lately ended",
		func(context.Context, *nothing) (List[background.Process], error) {
			processes := s.Background.List()
			for i := range processes {
				processes[i].Command = s.Redact(processes[i].Command)
			}
			return List[background.Process]{Items: processes}, nil
		})
	route(s, "GET /api/commands/{id}", "Get a background command with the last 64 KiB of its output",
		func(_ context.Context, in *ByID) (background.ProcessOutput, error) {
			process, err := s.Background.Output(in.ID, background.MaxOutput)
			process.Command, process.Output = s.Redact(process.Command), s.Redact(process.Output)
			return process, err
		})
	command(s, "POST /api/commands/{id}/stop", "Stop a background command, with all that it started", func(ctx context.Context, in *ByID) error {
		_, err := s.Background.Stop(ctx, in.ID)
		return err
	})
}
