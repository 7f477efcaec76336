package python_test

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"joey/internal/approval"
	"joey/internal/approval/gatetest"
	"joey/internal/config"
	"joey/internal/fault/faulttest"
	"joey/internal/server/apitest"
	"joey/internal/tool"
)

const (
	token  = "a-token-for-these-tests"
	prefix = "/user/lab"
	slow   = "import time\nprint('started', flush=True)\ntry:\n    time.sleep(600)\nfinally:\n    open('tidied', 'w').close()"
)

// jupyter is a real server behind a proxy, which a test can make misbehave.
type jupyter struct {
	*bench
	*httptest.Server
	dir, direct string
	// socket is the connection of the latest WebSocket.
	socket atomic.Pointer[net.Conn]
	// before, if set, sees each request first, and may answer it.
	before atomic.Pointer[func(http.ResponseWriter, *http.Request) (answered bool)]
}

func withJupyter(t *testing.T, token string) *jupyter {
	j := &jupyter{bench: setUp(t, debian), dir: t.TempDir()}
	j.name = "python_run_remote"
	free := httptest.NewServer(nil)
	free.Close()
	address, err := url.Parse(free.URL)
	faulttest.OK(t, err)
	j.direct = free.URL + prefix

	server := exec.Command(debian+"/jupyter-server", "--allow-root", "--no-browser", "--ip=127.0.0.1", "--port="+address.Port(),
		"--ServerApp.port_retries=0", "--ServerApp.token="+token, "--ServerApp.base_url="+prefix)
	server.Dir, server.Env = j.dir, []string{"HOME=" + t.TempDir(), "PATH=" + debian}
	server.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	faulttest.OK(t, server.Start())
	t.Cleanup(func() {
		_ = server.Process.Kill() // It can hang on SIGTERM, and its kernels end with it.
		_ = server.Wait()
	})
	apitest.Eventually(t, "Jupyter answers", func() bool { return j.kernels() == "[]" })

	proxy := httputil.NewSingleHostReverseProxy(address)
	j.Server = httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if before := j.before.Load(); before == nil || !(*before)(w, r) {
			proxy.ServeHTTP(w, r)
		}
	}))
	j.Config.ConnState = func(conn net.Conn, state http.ConnState) {
		if state == http.StateHijacked {
			j.socket.Store(&conn)
		}
	}
	j.Start()
	t.Cleanup(j.Close)
	j.set(config.Python{JupyterURL: j.URL + prefix + "/lab?token=" + token})
	return j
}

func (j *jupyter) kernels() string {
	response, err := http.Get(j.direct + "/api/kernels?token=" + token)
	if err != nil {
		return err.Error()
	}
	defer func() { _ = response.Body.Close() }()
	list, _ := io.ReadAll(response.Body)
	return string(list)
}

func (j *jupyter) leftNoKernel() {
	j.t.Helper()
	if list := j.kernels(); list != "[]" {
		j.t.Errorf("the server still has %s", list)
	}
}

func (j *jupyter) intercept(before func(http.ResponseWriter, *http.Request) bool) {
	j.before.Store(&before)
}

func TestRemoteOutput(t *testing.T) {
	j := withJupyter(t, token)
	record, card := j.Call(approval.AllowOnce, gatetest.Request(j.name, "code", `import sys, io, PIL.Image, IPython.display as show
import matplotlib.pyplot as plt
print('né 你好', flush=True)
plt.plot([1, 2])
plt.show()
photo = io.BytesIO()
PIL.Image.new('RGB', (4, 4)).save(photo, 'JPEG')
show.display(show.Image(photo.getvalue()))
print('\x1b[31mcareful\x1b[0m', file=sys.stderr)
6 * 7`))
	ran := j.ends(record.Result, tool.OK, "")
	if ran.Stdout != "né 你好\n[saved figures/figure.png]\n[saved figures/figure.jpg]\n42\n" || !strings.HasSuffix(ran.Stderr, "careful\n") {
		t.Errorf("got %+v", ran)
	}
	has(t, card.Summary, j.URL+prefix+":")
	j.holds("figures/figure.jpg", "figures/figure.png")
	j.isPNG("figures/figure.png")

	ran = j.ends(j.Do(j.name, "code", "print('first' + 'x' * 300_000 + 'last')\n1 / 0"), tool.Failed, "command_failed")
	has(t, ran.Stdout, "firstx", "bytes left out", "xlast\n")
	has(t, ran.Stderr, "1 / 0", "ZeroDivisionError: division by zero")
	if ran.ExitCode != 1 || !ran.Truncated || len(ran.Stdout) > 129<<10 || strings.Contains(ran.Stderr, "\x1b") {
		t.Errorf("it ended with %d, %d bytes and %q", ran.ExitCode, len(ran.Stdout), ran.Stderr)
	}
	j.prints("raise SystemExit(0)", "")
	gatetest.Want(t, j.Do(j.name, "code", "import os\nos._exit(1)"), tool.Failed, "jupyter_kernel_died")
	j.leftNoKernel()
}

func TestRemoteCodeIsInterruptedAndItsKernelDeleted(t *testing.T) {
	j := withJupyter(t, token)
	interrupted := func() {
		t.Helper()
		faulttest.OK(t, os.Remove(filepath.Join(j.dir, "tidied")))
		j.leftNoKernel()
	}
	if ran := j.ends(j.until(slow, func(stop func()) { stop() }), tool.Unknown, "command_stopped"); ran.Stdout != "started\n" {
		t.Errorf("got %+v", ran)
	}
	interrupted()
	if ran := j.ends(j.Do(j.name, "code", slow, "timeout", 3), tool.Failed, "command_timeout"); !ran.TimedOut {
		t.Errorf("got %+v", ran)
	}
	interrupted()
	cut := func(func()) { _ = (*j.socket.Load()).Close() }
	if ran := j.ends(j.until(slow, cut), tool.Unknown, "jupyter_lost"); ran.Stdout != "started\n" {
		t.Errorf("got %+v", ran)
	}
	interrupted()

	// A timeout that the server does not hear of has ended nothing.
	j.intercept(func(w http.ResponseWriter, r *http.Request) bool {
		deaf := r.Method == http.MethodDelete || strings.HasSuffix(r.URL.Path, "/interrupt")
		if deaf {
			w.WriteHeader(http.StatusBadGateway)
		}
		return deaf
	})
	result := j.Do(j.name, "code", slow, "timeout", 1)
	gatetest.Want(t, result, tool.Unknown, "jupyter_lost")
	has(t, string(result.Data), "may still be on the server")
}

func TestRemoteStartThatGoesWrongLeavesNoKernel(t *testing.T) {
	j := withJupyter(t, token)
	j.intercept(func(w http.ResponseWriter, r *http.Request) bool {
		if r.Method == http.MethodGet {
			w.WriteHeader(http.StatusBadRequest)
		}
		return r.Method == http.MethodGet
	})
	has(t, j.Do(j.name, "code", "1").Error, "WebSocket", "not sent")
	j.leftNoKernel()

	ctx, stop := context.WithCancel(t.Context())
	j.intercept(func(http.ResponseWriter, *http.Request) bool {
		stop()
		return false
	})
	if records, _ := j.Step(ctx, j.Says(approval.AllowOnce), gatetest.Request(j.name, "code", slow)); records[0].Result.Data != nil {
		t.Errorf("the code ran: %s", records[0].Result.Text())
	}
	j.leftNoKernel()

	j.set(config.Python{JupyterURL: j.direct, JupyterToken: "another-token"})
	gatetest.Want(t, j.Do(j.name, "code", "1"), tool.Failed, "jupyter_token")
	j.set(config.Python{JupyterURL: j.URL + "/elsewhere", JupyterToken: token})
	gatetest.Want(t, j.Do(j.name, "code", "1"), tool.Failed, "jupyter_unusable")
}

func TestAServerWithoutAToken(t *testing.T) {
	withJupyter(t, "").prints("print(1)", "1\n")
}

func TestCodeAndTokenGoOnlyWhereTheCardSaid(t *testing.T) {
	b := setUp(t, debian)
	b.name = "python_run_remote"
	gatetest.Want(t, b.Do(b.name, "code", "1"), tool.Unsupported, "jupyter_not_set_up")

	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("the other server got %s", r.URL) }))
	defer other.Close()
	moved := httptest.NewServer(http.RedirectHandler(other.URL, http.StatusTemporaryRedirect))
	b.set(config.Python{JupyterURL: moved.URL, JupyterToken: token})
	has(t, b.Do(b.name, "code", "1").Error, "redirects")
	moved.Close()
	gatetest.Want(t, b.Do(b.name, "code", "1"), tool.Failed, "jupyter_unreachable")

	records, _ := b.Step(t.Context(), func(card approval.Card) {
		b.set(config.Python{JupyterURL: other.URL})
		b.Says(approval.AllowAlways)(card)
	}, gatetest.Request(b.name, "code", "1"))
	gatetest.Want(t, records[0].Result, tool.Failed, "jupyter_changed")
	if b.card(approval.Deny, "1") == nil {
		t.Error("a permission for one server covers another")
	}
}
