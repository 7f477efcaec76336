// Package server is the HTTP door: it turns requests into calls on the layers below.
//
// Host and Origin are checked before routing. Every path needs a token unless
// it is listed as public, so a new route is closed until someone opens it.
package server

import (
	"context"
	"io/fs"
	"net/http"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-chi/chi/v5"

	"joey/internal/access"
	"joey/internal/approval"
	"joey/internal/audit"
	"joey/internal/background"
	"joey/internal/backup"
	"joey/internal/config"
	"joey/internal/doctor"
	"joey/internal/event"
	"joey/internal/export"
	"joey/internal/git"
	"joey/internal/knowledge"
	"joey/internal/llm/router"
	"joey/internal/memory"
	"joey/internal/notify"
	"joey/internal/project"
	"joey/internal/session"
	"joey/internal/skill"
	"joey/internal/snapshot"
	"joey/internal/store"
	"joey/internal/tool"
	"joey/internal/usage"
	"joey/internal/workspace"
)

// Options are the door's dependencies.
type Options struct {
	Version string
	Mock    bool
	// LAN lets requests name this device by any IP address.
	LAN bool
	// Addresses returns the page's addresses, the local one first.
	Addresses func() []string
	Page      fs.FS

	Store      *store.Store
	Config     *config.File
	Events     *event.Log
	Tokens     *access.Tokens
	Pairing    *access.Pairing
	Gate       *approval.Gate
	Tools      *tool.Registry
	Audit      *audit.Log
	Meter      *usage.Meter
	Sessions   *session.Service
	Router     *router.Router
	Redact     func(string) string
	Notify     *notify.Centre
	Doctor     *doctor.Doctor
	Workspace  *workspace.Workspace
	Background *background.Commands
	History    *snapshot.History
	Git        *git.Service
	Projects   *project.Service
	Memory     *memory.Service
	Knowledge  *knowledge.Base
	Skills     *skill.Library
	Exports    *export.Service
	Backups    *backup.Service
	// Working keeps the phone awake until done is called.
	Working func() (done func())
	// OnSettings is called after they have changed.
	OnSettings func()
}

// Server is the API and the page.
type Server struct {
	Options
	mux *chi.Mux
	// operations each add one route to an API.
	operations []func(huma.API)
	started    time.Time
	// closing ends the requests that would otherwise wait for ever.
	closing context.Context
	close   context.CancelFunc
	openAPI func() []byte
}

// New builds the routes.
func New(options Options) *Server {
	s := &Server{Options: options, mux: chi.NewMux(), started: time.Now()}
	s.closing, s.close = context.WithCancel(context.Background())

	s.openAPI = sync.OnceValue(s.describe)

	s.chatRoutes()
	s.sessionRoutes()
	s.modelRoutes()
	s.approvalRoutes()
	s.toolRoutes()
	s.settingsRoutes()
	s.deviceRoutes()
	s.statusRoutes()
	s.inboxRoutes()
	s.phoneRoutes()
	s.fileRoutes()
	s.shellRoutes()
	s.snapshotsRoutes()
	s.gitRoutes()
	s.projectsRoutes()
	s.memoryRoutes()
	s.knowledgeRoutes()
	s.skillRoutes()
	s.exportRoutes()
	s.backupRoutes()
	s.mux.NotFound(func(w http.ResponseWriter, r *http.Request) { s.fail(w, noRoute(r)) })
	s.mux.MethodNotAllowed(func(w http.ResponseWriter, r *http.Request) {
		problem := s.problem(noRoute(r))
		problem.Status, problem.Title = http.StatusMethodNotAllowed, http.StatusText(http.StatusMethodNotAllowed)
		problem.write(w)
	})
	return s
}

// Routes is the router, for walking.
func (s *Server) Routes() chi.Routes { return s.mux }

// OpenAPI is the description of the whole API.
func (s *Server) OpenAPI() []byte { return s.openAPI() }

// EndWaits ends event streams and waiting tool calls, so that a shutdown need not wait for them.
func (s *Server) EndWaits() { s.close() }

// untilClosing also ends ctx when the daemon shuts down.
func (s *Server) untilClosing(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	stop := context.AfterFunc(s.closing, cancel)
	return ctx, func() {
		stop()
		cancel()
	}
}
