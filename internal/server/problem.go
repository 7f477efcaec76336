package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"joey/internal/fault"
	"joey/internal/tool"
)

const problemType = "application/problem+json"

// Problem is an RFC 9457 error.
type Problem struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail" doc:"What happened and what to do next"`
	Code   string `json:"code"`
}

func (p *Problem) Error() string { return p.Detail }

// GetStatus implements huma.StatusError.
func (p *Problem) GetStatus() int { return p.Status }

// ContentType implements huma.ContentTypeFilter.
func (*Problem) ContentType(string) string { return problemType }

func (p *Problem) write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", problemType)
	if p.Status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	w.WriteHeader(p.Status)
	_ = json.NewEncoder(w).Encode(p)
}

var statuses = map[fault.Kind]int{
	fault.Failed:       http.StatusInternalServerError,
	fault.Invalid:      http.StatusUnprocessableEntity,
	fault.NotFound:     http.StatusNotFound,
	fault.Conflict:     http.StatusConflict,
	fault.TooLarge:     http.StatusRequestEntityTooLarge,
	fault.Unauthorized: http.StatusUnauthorized,
	fault.Denied:       http.StatusForbidden,
	fault.Unsupported:  http.StatusNotImplemented,
	fault.Unknown:      http.StatusInternalServerError,
	fault.NoSpace:      http.StatusInsufficientStorage,
	fault.Upstream:     http.StatusBadGateway,
}

func newProblem(status int, cause *fault.Error) *Problem {
	return &Problem{Title: http.StatusText(status), Status: status, Detail: cause.Error(), Code: cause.Code}
}

func (s *Server) problem(err error) *Problem {
	cause := fault.From(err)
	if cause.Cause != nil {
		slog.Error("a request failed", "code", cause.Code, "cause", cause.Cause)
	}
	problem := newProblem(statuses[cause.Kind], cause)
	problem.Detail = s.Redact(problem.Detail)
	return problem
}

func (s *Server) fail(w http.ResponseWriter, err error) { s.problem(err).write(w) }

var errBodyTooLarge = &fault.Error{
	Kind:    fault.TooLarge,
	Code:    "body_too_large",
	Message: "The request body is over the limit: 8 MiB, or 4 KiB for pairing.",
	Fix:     "Send less at a time.",
}

// requestProblem words huma's own refusals. It leaves out the values, which may be keys.
func requestProblem(status int, message string, errs ...error) huma.StatusError {
	var reasons []string
	for _, err := range errs {
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			status = http.StatusRequestEntityTooLarge
		} else if detail, ok := errors.AsType[*huma.ErrorDetail](err); ok {
			reasons = append(reasons, strings.TrimPrefix(detail.Location+": ", ": ")+detail.Message)
		}
	}
	if status == http.StatusRequestEntityTooLarge {
		return newProblem(status, errBodyTooLarge)
	}
	if len(reasons) > 0 {
		message = strings.Join(reasons, "; ")
	}
	return newProblem(status, &fault.Error{
		Code:    "bad_request",
		Message: fmt.Sprintf("The request does not fit (%s).", tool.Clip(message, 500)),
		Fix:     "See /api/openapi.json for its shape.",
	})
}

func noRoute(r *http.Request) error {
	return &fault.Error{
		Kind:    fault.NotFound,
		Code:    "no_such_route",
		Message: fmt.Sprintf("There is no %s %s.", r.Method, tool.Clip(r.URL.Path, 100)),
		Fix:     "See /api/openapi.json for the routes.",
	}
}
