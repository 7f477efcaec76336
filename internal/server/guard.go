package server

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"joey/internal/access"
	"joey/internal/fault"
	"joey/internal/tool"
)

// maxPublicBody bounds what anyone without a token can make the daemon read.
const maxPublicBody = 4 << 10

func isPublic(method, path string) bool {
	return method == http.MethodGet && path == "/api/health" || method == http.MethodPost && path == "/api/pair"
}

type deviceKey struct{}

// terminal stands for whoever can open the socket, which only the data folder's owner can.
var terminal = access.Device{Scope: access.Owner}

func deviceOf(ctx context.Context) access.Device {
	device, _ := ctx.Value(deviceKey{}).(access.Device)
	return device
}

// source names the door for the audit log.
func source(ctx context.Context) string {
	switch device := deviceOf(ctx); {
	case device == terminal:
		return "cli"
	case device.Paired:
		return "page"
	}
	return "api"
}

// Socket is the handler for the socket in the data folder.
func (s *Server) Socket() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.dispatch(w, r.WithContext(context.WithValue(r.Context(), deviceKey{}, terminal)), MaxBody)
	})
}

// Network is the handler for the port.
func (s *Server) Network() http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Cache-Control", "no-store")
		if err := s.checkAddress(r); err != nil {
			s.fail(w, err)
			return
		}
		if isPublic(r.Method, r.URL.Path) {
			s.dispatch(w, r, maxPublicBody)
			return
		}
		if s.servePage(w, r) {
			return
		}

		var token string
		if scheme, rest, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
			token = strings.TrimSpace(rest)
		}
		if err := s.Tokens.Admit(r.Context(), token, func(ctx context.Context, device access.Device) {
			if device.Scope != access.Owner && (device.Scope != access.Metrics || r.URL.Path != "/api/metrics") {
				s.fail(w, &fault.Error{
					Kind: fault.Denied, Code: "token_scope",
					Message: "This token does not open this route.", Fix: "Use an owner token, from `joey token`.",
				})
				return
			}
			s.dispatch(w, r.WithContext(context.WithValue(ctx, deviceKey{}, device)), MaxBody)
		}); err != nil {
			s.fail(w, err)
		}
	})
}

func (s *Server) dispatch(w http.ResponseWriter, r *http.Request, maxBody int64) {
	switch r.URL.Path {
	case uploadPath:
		if err := s.Workspace.Fits(r.ContentLength); err != nil {
			s.fail(w, err)
			return
		}
		fallthrough
	case documentUploadPath, importPath, restorePath: // A file's bytes stay as they are, under its route's own limit.
		s.mux.ServeHTTP(w, r)
		return
	}
	if r.ContentLength > maxBody {
		s.fail(w, errBodyTooLarge)
		return
	}
	if r.ContentLength != 0 {
		// A body sent from a file starts with a BOM if that is how the file was saved.
		r.Body = http.MaxBytesReader(w, io.NopCloser(transform.NewReader(r.Body, unicode.BOMOverride(transform.Nop))), maxBody)
	}
	// Every body is JSON, whatever `curl -d` calls it.
	r.Header.Set("Content-Type", "application/json")
	s.mux.ServeHTTP(w, r)
}

// checkAddress stops a web site from reaching us through the owner's browser,
// by a name that it points at this device or from its own origin.
func (s *Server) checkAddress(r *http.Request) error {
	hosts := s.Config.Get().Server.Hosts
	host := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
	address, err := netip.ParseAddr(host)
	if host != "localhost" && !slices.Contains(hosts, host) && (err != nil || !s.LAN && !address.IsLoopback()) {
		return &fault.Error{
			Kind:    fault.Denied,
			Code:    "host_refused",
			Message: fmt.Sprintf("Joey does not answer to the name %q.", tool.Clip(host, 100)),
			Fix:     "Use localhost, or add the name to server.hosts.",
		}
	}
	claimed := r.Header.Get("Origin")
	if claimed == "" {
		return nil
	}
	// A proxy may replace Host, so its own name counts too, over HTTPS.
	origin, err := url.Parse(claimed)
	if err == nil && (strings.EqualFold(origin.Host, r.Host) || origin.Scheme == "https" && slices.Contains(hosts, origin.Hostname())) {
		return nil
	}
	return &fault.Error{
		Kind:    fault.Denied,
		Code:    "origin_refused",
		Message: fmt.Sprintf("A page at %q may not call Joey.", tool.Clip(claimed, 100)),
		Fix:     "Use Joey's own page. Behind a proxy, add its name to server.hosts.",
	}
}
