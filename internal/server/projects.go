package server

import (
	"cmp"
	"context"

	"joey/internal/fault"
	"joey/internal/project"
	"joey/internal/store"
	"joey/internal/tool"
)

// ByName names a project.
type ByName struct {
	Name string `path:"name"`
}

type nameAndBody[T any] struct {
	ByName
	Body T
}

// NewProject is a project to create.
type NewProject struct {
	Name string `json:"name" maxLength:"200"`
	project.Setup
}

// ServeRequest repeats what the owner was shown, so that nothing saved since then is served in its place.
type ServeRequest struct {
	Folder string `json:"folder" doc:"The project's folder"`
	Run    string `json:"run,omitempty" doc:"The project's run command, if it has one"`
	LAN    bool   `json:"lan,omitempty"`
}

// ProjectStatus is the one reply that holds a project's key.
type ProjectStatus struct {
	project.Report
	Links []string `json:"links,omitempty" doc:"Its addresses with the key, the local one first"`
}

func (s *Server) projectsRoutes() {
	route(s, "GET /api/projects", "List the projects", func(ctx context.Context, _ *nothing) (List[project.Project], error) {
		items, err := s.Projects.List(ctx)
		return List[project.Project]{Items: items}, err
	})
	route(s, "POST /api/projects", "Create a project, and its folder", func(ctx context.Context, in *withBody[NewProject]) (project.Project, error) {
		return s.Projects.Create(ctx, in.Body.Name, in.Body.Setup)
	})
	route(s, "GET /api/projects/{name}", "Check a project's health, and get its output and links", func(ctx context.Context, in *ByName) (ProjectStatus, error) {
		report, err := s.Projects.Status(ctx, in.Name)
		if err != nil {
			return ProjectStatus{}, err
		}
		return s.projectStatus(ctx, report)
	})
	route(s, "PUT /api/projects/{name}", "Replace a project's folder, run command and health check",
		func(ctx context.Context, in *nameAndBody[project.Setup]) (project.Project, error) {
			return s.Projects.Save(ctx, in.Name, in.Body)
		})
	command(s, "DELETE /api/projects/{name}", "Stop a project and forget it; its files stay", func(ctx context.Context, in *ByName) error {
		return s.Projects.Delete(ctx, in.Name)
	})
	route(s, "POST /api/projects/{name}/serve", "Serve a project, and wait up to 30 seconds for it to be healthy; the reply says whether it is", s.serveProject)
	command(s, "POST /api/projects/{name}/stop", "Stop serving a project", func(ctx context.Context, in *ByName) error {
		return s.Projects.Stop(ctx, in.Name)
	})
	command(s, "POST /api/projects/{name}/key", "Rotate a project's key, which ends its old links and open connections", func(ctx context.Context, in *ByName) error {
		return s.Projects.RotateKey(ctx, in.Name)
	})
}

// serveProject is a call of project_serve, so that it is on record and what its command changes can be undone.
func (s *Server) serveProject(ctx context.Context, in *nameAndBody[ServeRequest]) (ProjectStatus, error) {
	saved, err := s.Projects.Get(ctx, in.Name)
	if err != nil {
		return ProjectStatus{}, err
	}
	defer s.Working()()
	// A page that is left, or a screen that goes off, does not stop what is starting.
	ctx, cancel := s.untilClosing(context.WithoutCancel(ctx))
	defer cancel()
	arguments := tool.JSON(map[string]any{"name": saved.Name, "folder": cmp.Or(in.Body.Folder, saved.Name), "run": in.Body.Run, "lan": in.Body.LAN})
	record, err := s.Gate.Tap(ctx, s.Tools, tool.Caller{Source: source(ctx), Journal: s.Audit}, tool.Request{ID: store.NewID(), Name: "project_serve", Arguments: arguments})
	if err != nil {
		return ProjectStatus{}, err
	}
	if report, started := record.Output.(*project.Report); started {
		return s.projectStatus(ctx, report)
	}
	kind := fault.Conflict
	if record.Result.Status == tool.Denied {
		kind = fault.Denied
	}
	return ProjectStatus{}, &fault.Error{Kind: kind, Code: record.Result.Code, Message: record.Result.Error}
}

func (s *Server) projectStatus(ctx context.Context, report *project.Report) (ProjectStatus, error) {
	if process := report.Process; process != nil {
		process.Output = s.Redact(process.Output)
	}
	links, err := s.Projects.Links(ctx, report.Name)
	return ProjectStatus{Report: *report, Links: links}, err
}
