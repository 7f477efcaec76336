// Package gittest serves the real `git http-backend` on loopback, and runs the real git, for tests.
package gittest

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

// Token is the password that a server wants, with any user name.
const Token = "git-token-0123456789abcdefghij"

// environment keeps the machine's own git settings out.
func environment() []string {
	return []string{
		"PATH=" + os.Getenv("PATH"), "LC_ALL=C", "GIT_CONFIG_NOSYSTEM=1", "GIT_CONFIG_GLOBAL=" + os.DevNull, "GIT_TERMINAL_PROMPT=0",
		"GIT_AUTHOR_NAME=Colleague", "GIT_AUTHOR_EMAIL=colleague@example.com", "GIT_COMMITTER_NAME=Colleague", "GIT_COMMITTER_EMAIL=colleague@example.com",
	}
}

// Try runs git in a folder, and returns all that it printed, less the last line end.
func Try(dir string, args ...string) (string, error) {
	command := exec.Command("git", append([]string{"-c", "init.defaultBranch=main", "-c", "gc.auto=0", "-c", "core.quotePath=false"}, args...)...)
	command.Dir, command.Env = dir, environment()
	out, err := command.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("git %s: %w: %s", strings.Join(args, " "), err, out)
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// Run is Try for a command that must succeed.
func Run(t testing.TB, dir string, args ...string) string {
	t.Helper()
	out, err := Try(dir, args...)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

// Backend serves the repositories in a folder to whoever has the Token.
func Backend(dir string) http.Handler {
	program, _ := exec.LookPath("git") // Without one, every request fails.
	backend := &cgi.Handler{
		Path: program, Args: []string{"http-backend"}, Stderr: io.Discard, Logger: log.New(io.Discard, "", 0),
		Env: append(environment(), "GIT_PROJECT_ROOT="+dir, "GIT_HTTP_EXPORT_ALL=1", "REMOTE_USER=owner"),
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != Token {
			w.Header().Set("WWW-Authenticate", `Basic realm="git"`)
			http.Error(w, "Invalid username or token.", http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(w, r)
	})
}

// Server is a git host.
type Server struct {
	// Host is what to list in network.allow_private, and to store the Token for.
	URL, Host string
	// Dir holds the bare repositories.
	Dir string

	t     testing.TB
	front atomic.Pointer[func(http.ResponseWriter, *http.Request, http.Handler)]
}

// Start serves plain HTTP until the test ends.
func Start(t testing.TB) *Server { return start(t, (*httptest.Server).Start) }

// StartTLS serves HTTPS with httptest's certificate.
func StartTLS(t testing.TB) *Server { return start(t, (*httptest.Server).StartTLS) }

func start(t testing.TB, listen func(*httptest.Server)) *Server {
	s := &Server{Dir: t.TempDir(), t: t}
	backend := Backend(s.Dir)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if front := s.front.Load(); front != nil {
			(*front)(w, r, backend)
		} else {
			backend.ServeHTTP(w, r)
		}
	}))
	listen(server)
	t.Cleanup(server.Close)
	s.URL, s.Host = server.URL, server.Listener.Addr().String()
	return s
}

// Intercept puts a handler before the backend.
func (s *Server) Intercept(front func(w http.ResponseWriter, r *http.Request, backend http.Handler)) {
	s.front.Store(&front)
}

// Create makes an empty repository, and returns its address and its folder.
func (s *Server) Create(name string) (address, dir string) {
	Run(s.t, s.Dir, "init", "--quiet", "--bare", name+".git")
	dir = filepath.Join(s.Dir, name+".git")
	Run(s.t, dir, "config", "receive.fsckObjects", "true")
	return s.URL + "/" + name + ".git", dir
}
