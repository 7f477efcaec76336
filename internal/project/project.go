// Package project keeps named folders of the workspace, and serves each on a port of its own.
//
// Nothing is served without the project's key, which neither its program nor a Project ever holds.
// What runs is the command that the caller named. Nothing runs by itself, and nothing after Close.
package project

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"

	"joey/internal/background"
	"joey/internal/fault"
	"joey/internal/secret"
	"joey/internal/store"
	"joey/internal/store/db"
	"joey/internal/tool"
	"joey/internal/workspace"
)

// Options are the service's dependencies.
type Options struct {
	Store      *store.Store
	Vault      *secret.Vault
	Workspace  *workspace.Workspace
	Background *background.Commands
	// Describe gives the action of a command line that would run in a folder, or refuses it.
	Describe func(command, dir string) (tool.Action, error)
	// Listen opens a port, or any free one for 0.
	Listen func(ctx context.Context, port int, lan bool) ([]net.Listener, error)
	// LANAddress is this device's address on its network, or empty.
	LANAddress func() string
	// StayAwake keeps the phone from sleeping until done is called.
	StayAwake func() (done func())
}

// Service holds the projects.
type Service struct {
	options Options

	// mu is held through each change, but not while a command starts up or is checked.
	mu sync.Mutex
	// sites are by project ID. One whose command ended stays, to say so.
	sites map[string]*site
}

// New returns a service that serves nothing yet.
func New(options Options) *Service { return &Service{options: options, sites: map[string]*site{}} }

// State is whether a project is being served.
type State string

// The states.
const (
	Stopped  State = "stopped"
	Starting State = "starting"
	Serving  State = "serving"
	// Ended means that the run command ended without the project being stopped.
	Ended State = "ended"
)

// Project is a project as it stands.
type Project struct {
	Name string `json:"name"`
	Setup
	State     State    `json:"state" enum:"stopped,starting,serving,ended" doc:"Ended means that its command ended without the project being stopped"`
	LAN       bool     `json:"lan,omitempty"`
	Addresses []string `json:"addresses,omitempty" doc:"Where it is served, the local one first. Each needs the key"`
	Outdated  bool     `json:"outdated,omitempty" doc:"Its folder or command was changed after it was served"`
}

// Create saves a new project, and makes its folder.
func (s *Service) Create(ctx context.Context, name string, setup Setup) (Project, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if row, err := s.find(ctx, name); err == nil {
		return Project{}, &fault.Error{
			Kind:    fault.Conflict,
			Code:    "project_exists",
			Message: fmt.Sprintf("There is already a project named %q.", row.Name),
			Fix:     "Edit that one, or pick another name.",
		}
	}
	return s.save(ctx, name, setup)
}

// Save is Create, but replaces the setup of a project of that name. What is being served goes on as it was.
func (s *Service) Save(ctx context.Context, name string, setup Setup) (Project, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.save(ctx, name, setup)
}

func (s *Service) save(ctx context.Context, name string, setup Setup) (Project, error) {
	if err := s.Normalise(&name, &setup); err != nil {
		return Project{}, err
	}
	if s.options.Workspace.Exists(setup.Folder) != nil {
		if err := s.options.Workspace.MakeFolder(setup.Folder, 0o700); err != nil {
			return Project{}, err
		}
	}
	if err := s.checkFolder(setup.Folder); err != nil {
		return Project{}, err
	}
	var row db.Project
	if err := s.options.Store.WriteSynced(ctx, func(ctx context.Context, q *db.Queries) (err error) {
		row, err = q.PutProject(ctx, db.PutProjectParams{ID: strings.ToLower(rand.Text()), Name: name, Folder: setup.Folder, Run: setup.Run, Health: setup.Health})
		return err
	}); err != nil {
		return Project{}, err
	}
	return s.view(row), nil
}

// Get returns one project.
func (s *Service) Get(ctx context.Context, name string) (project Project, err error) {
	err = s.with(ctx, name, func(row db.Project) error {
		project = s.view(row)
		return nil
	})
	return project, err
}

// List returns every project, by name.
func (s *Service) List(ctx context.Context) ([]Project, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	rows, err := s.options.Store.Read.ListProjects(ctx)
	projects := []Project{}
	for _, row := range rows {
		projects = append(projects, s.view(row))
	}
	return projects, err
}

// Delete stops a project and forgets it. Its files stay.
func (s *Service) Delete(ctx context.Context, name string) error {
	return s.with(ctx, name, func(row db.Project) error {
		s.stop(row.ID)
		if err := s.options.Vault.Set(ctx, keyName(row), ""); err != nil {
			return err
		}
		return s.options.Store.WriteSynced(ctx, func(ctx context.Context, q *db.Queries) error { return q.DeleteProject(ctx, row.ID) })
	})
}

// with calls use on the named project, under the lock.
func (s *Service) with(ctx context.Context, name string, use func(db.Project) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	row, err := s.find(ctx, name)
	if err != nil {
		return err
	}
	return use(row)
}

func (s *Service) find(ctx context.Context, name string) (db.Project, error) {
	row, err := s.options.Store.Read.FindProject(ctx, CleanName(name))
	if errors.Is(err, sql.ErrNoRows) {
		err = &fault.Error{
			Kind:    fault.NotFound,
			Code:    "no_such_project",
			Message: fmt.Sprintf("There is no project named %q.", tool.Clip(name, longestName)),
			Fix:     "List the projects, or create it first.",
		}
	}
	return row, err
}

func (s *Service) view(row db.Project) Project {
	project := Project{Name: row.Name, Setup: Setup{Folder: row.Folder, Run: row.Run, Health: row.Health}, State: Stopped}
	site := s.sites[row.ID]
	if site == nil {
		return project
	}
	if project.State, project.LAN = site.state(), site.LAN; project.State == Ended {
		return project
	}
	project.Outdated = site.Folder != row.Folder || site.Run != row.Run
	project.Addresses = []string{"http://" + hostPort("localhost", site.port)}
	if site.LAN {
		if host := s.options.LANAddress(); host != "" {
			project.Addresses = append(project.Addresses, "http://"+hostPort(host, site.port))
		}
	}
	return project
}
