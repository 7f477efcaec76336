package server

import (
	"context"
	"io"
	"log/slog"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"joey/internal/session"
)

const uploadPath = "/api/uploads"

type uploadInput struct {
	Name   string `query:"name" required:"true" minLength:"1" maxLength:"255"`
	Folder string `query:"folder" default:"uploads" doc:"A dot for the workspace itself"`

	body io.Reader
}

// Resolve takes the body as a stream, where huma would read it into memory.
func (in *uploadInput) Resolve(ctx huma.Context) []error {
	in.body = ctx.BodyReader()
	return nil
}

// Upload is a file that has been put in the workspace.
type Upload struct {
	Path string `json:"path"`
}

func (s *Server) transferRoutes() {
	raw(s, "GET /api/workspace/file", "Download a file, or a folder as a ZIP", "application/octet-stream", s.download)
	route(s, "POST "+uploadPath, "Put the body in the workspace as a file, replacing nothing", func(ctx context.Context, in *uploadInput) (Upload, error) {
		folder, err := s.Workspace.Clean(literal(in.Folder))
		if err != nil {
			return Upload{}, err
		}
		defer s.Working()()
		path, err := s.Workspace.Add(ctx, folder, in.Name, in.body, session.Attached)
		return Upload{path}, err
	}, takes("application/octet-stream", &huma.Schema{Type: huma.TypeString, Format: "binary"}))
}

// asAttachment never lets a browser run a file, whatever it holds.
func asAttachment(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", "attachment")
}

func (s *Server) download(ctx context.Context, in *ByPath) (http.HandlerFunc, error) {
	path, err := s.Workspace.Clean(literal(in.Path))
	if err != nil {
		return nil, err
	}
	if info, _ := s.Workspace.Stat(path); info.Mode.IsDir() {
		return func(w http.ResponseWriter, _ *http.Request) {
			asAttachment(w)
			if err := s.Workspace.Zip(ctx, path, w); err != nil {
				slog.Warn("could not send a folder", "error", err)
				panic(http.ErrAbortHandler) // A broken connection tells the client that it has only a part.
			}
		}, nil
	}
	file, info, err := s.Workspace.Open(path)
	return func(w http.ResponseWriter, r *http.Request) {
		defer func() { _ = file.Close() }()
		asAttachment(w)
		http.ServeContent(w, r, "", info.ModTime(), file)
	}, err
}
