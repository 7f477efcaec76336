package project

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"net/http/httputil"
	"time"

	"joey/internal/fault"
)

// program is the port on which a run command was told to listen.
type program struct {
	address   string
	transport *http.Transport
}

func newProgram(port int) *program {
	p := &program{address: hostPort("127.0.0.1", port)}
	p.transport = &http.Transport{
		// Whatever a request names, this is the only place that it can go.
		DialContext:        func(ctx context.Context, _, _ string) (net.Conn, error) { return p.dial(ctx) },
		DisableCompression: true, MaxIdleConnsPerHost: 6, IdleConnTimeout: 30 * time.Second,
	}
	return p
}

func (p *program) dial(ctx context.Context) (net.Conn, error) {
	// Keep-alive probes would wake an idle phone.
	return (&net.Dialer{KeepAlive: -1}).DialContext(ctx, "tcp", p.address)
}

// proxy keeps Host as it came, so that the program's own checks of Origin hold.
func (p *program) proxy() http.Handler {
	return &httputil.ReverseProxy{
		Transport: p.transport,
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Scheme, r.Out.URL.Host, r.Out.URL.RawQuery = "http", p.address, r.In.URL.RawQuery
			r.SetXForwarded()
		},
		ModifyResponse: func(response *http.Response) error {
			keepToItself(response.Header)
			return nil
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, _ error) { refuse(w, http.StatusBadGateway, errNoAnswer) },
		ErrorLog:     slog.NewLogLogger(slog.Default().Handler(), slog.LevelDebug),
	}
}

var errNoAnswer = &fault.Error{
	Code:    "project_no_answer",
	Message: "The project's command did not answer.",
	Fix:     "It may still be starting. Its output is under Workspace > Projects in Joey.",
}
