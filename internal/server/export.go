package server

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"joey/internal/export"
	"joey/internal/fault"
	"joey/internal/llm"
	"joey/internal/session"
)

// importPath takes a body of any encoding, far past MaxBody.
const importPath = "/api/import"

type importInput struct {
	body   io.Reader
	length int64
}

// Resolve takes the body as a stream, where huma would read it into memory.
func (in *importInput) Resolve(ctx huma.Context) []error {
	r, w := humachi.Unwrap(ctx)
	in.body, in.length = patientReader{r.Body, http.NewResponseController(w)}, r.ContentLength
	return nil
}

type heldKey struct {
	Key string `path:"key"`
}

func (s *Server) exportRoutes() {
	raw(s, "GET /api/export", "Download everything but secrets and workspace files, as one document", "application/json",
		func(context.Context, *nothing) (http.HandlerFunc, error) { return s.sendExport, nil })
	// This is register, but for the status of a file that is refused.
	s.mount("POST "+importPath, func(api huma.API) {
		op := operation("POST "+importPath, "Merge an export in; a file that is refused is a 400 and changes nothing")
		api.OpenAPI().OnAddOperation = []huma.AddOpFunc{func(_ *huma.OpenAPI, op *huma.Operation) {
			takes("application/json", &huma.Schema{Type: huma.TypeObject, AdditionalProperties: true})(op)
		}}
		huma.Register(api, op, s.takeImport)
	})

	route(s, "GET /api/import/held", "List the imported settings that wait for the owner", func(ctx context.Context, _ *nothing) (List[export.HeldSetting], error) {
		items, err := s.Exports.Held(ctx)
		return List[export.HeldSetting]{Items: items}, err
	})
	command(s, "POST /api/import/held/{key}", "Apply a held setting", func(ctx context.Context, in *heldKey) error {
		return s.Exports.Apply(ctx, in.Key, export.Appliers{Settings: s.changeSettings, Model: s.chooseModel})
	})
	command(s, "DELETE /api/import/held/{key}", "Drop a held setting", func(ctx context.Context, in *heldKey) error {
		return s.Exports.Drop(ctx, in.Key)
	})
}

func (s *Server) sendExport(w http.ResponseWriter, r *http.Request) {
	defer s.Working()()
	ctx, cancel := s.untilClosing(r.Context())
	defer cancel()
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Disposition", `attachment; filename="joey-export.json"`)
	out := &patientWriter{Writer: w, control: http.NewResponseController(w)}
	if err := s.Exports.Write(ctx, out, export.Options{}); err != nil && out.started {
		slog.Warn("could not send an export", "error", err)
		panic(http.ErrAbortHandler) // A broken connection tells the client that it has only a part.
	} else if err != nil {
		w.Header().Del("Content-Disposition")
		s.fail(w, err)
	}
}

func (s *Server) takeImport(ctx context.Context, in *importInput) (*withBody[export.ImportReport], error) {
	if in.length > export.MostBytes {
		return nil, s.problem(export.ErrTooLarge)
	}
	defer s.Working()()
	ctx, cancel := s.untilClosing(ctx)
	defer cancel()
	report, err := s.Exports.Import(ctx, in.body, export.Options{})
	if err == nil {
		return &withBody[export.ImportReport]{report}, nil
	}
	problem := s.problem(err)
	if fault.From(err).Kind == fault.Invalid {
		problem.Status, problem.Title = http.StatusBadRequest, http.StatusText(http.StatusBadRequest)
	}
	hearOut(ctx, in.body, err)
	return nil, problem
}

// hearOut reads the rest of a refused upload, since a client loses a reply that comes while it is still sending.
func hearOut(ctx context.Context, body io.Reader, refusal error) {
	if ctx.Err() == nil && fault.From(refusal).Kind != fault.TooLarge {
		_, _ = io.CopyN(io.Discard, body, export.MostBytes)
	}
}

func (s *Server) chooseModel(ctx context.Context, id string, model llm.Endpoint) error {
	transcript, err := s.Sessions.Transcript(ctx, id, "", 1)
	if err != nil {
		return err
	}
	transcript.Settings.Model = model
	return s.Sessions.Change(ctx, id, session.Edit{Settings: &transcript.Settings})
}

// patientWriter drops a client that stalls, however long one that reads may take.
type patientWriter struct {
	io.Writer
	control *http.ResponseController
	started bool
}

func (w *patientWriter) Write(p []byte) (written int, err error) {
	const piece = 64 << 10
	for w.started = true; written < len(p) && err == nil; {
		_ = w.control.SetWriteDeadline(time.Now().Add(stallLimit))
		var n int
		n, err = w.Writer.Write(p[written:min(written+piece, len(p))])
		written += n
	}
	return written, err
}

// patientReader does the same for a sender.
type patientReader struct {
	io.Reader
	control *http.ResponseController
}

func (r patientReader) Read(p []byte) (int, error) {
	_ = r.control.SetReadDeadline(time.Now().Add(stallLimit))
	n, err := r.Reader.Read(p)
	if err == nil || err == io.EOF {
		_ = r.control.SetReadDeadline(time.Time{}) // Or it would end the request while the import is at work.
	}
	return n, err
}
