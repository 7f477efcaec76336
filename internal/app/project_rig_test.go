package app_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/coder/websocket"

	"joey/internal/proc"
	"joey/internal/server/apitest"
)

const webAppArgument = "project-web-app"

// The test binary doubles as a project's program.
func init() {
	if len(os.Args) < 2 || os.Args[1] != webAppArgument {
		return
	}
	mux := http.NewServeMux()
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		dir, _ := os.Getwd()
		_ = json.NewEncoder(w).Encode(object{
			"uri": r.RequestURI, "host": r.Host, "header": r.Header, "body": string(body),
			"env": os.Environ(), "dir": dir, "pid": os.Getpid(), "port": os.Getenv("PORT"),
		})
	})
	mux.HandleFunc("/health", func(http.ResponseWriter, *http.Request) { fmt.Println("checked") })
	mux.HandleFunc("/gone", http.NotFound)
	mux.HandleFunc("/away", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.FormValue("to"), http.StatusFound) })
	mux.HandleFunc("/die", func(http.ResponseWriter, *http.Request) {
		fmt.Println("last words")
		syscall.Exit(3)
	})
	mux.HandleFunc("/stream", func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, "first\n")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	mux.HandleFunc("/socket", func(w http.ResponseWriter, r *http.Request) {
		if conn, err := websocket.Accept(w, r, nil); err == nil {
			echo := websocket.NetConn(context.Background(), conn, websocket.MessageText)
			_, _ = io.Copy(echo, echo)
		}
	})
	fmt.Println("listening")
	fmt.Println(http.ListenAndServe(net.JoinHostPort(os.Getenv("HOST"), os.Getenv("PORT")), mux))
	syscall.Exit(1)
}

func webApp(t *testing.T) string {
	self, err := os.Executable()
	must(t, err)
	return proc.Quote(self) + " " + webAppArgument
}

// visitor reaches a served project through loopback, whatever host it names.
type visitor struct {
	t         *testing.T
	port, key string
}

// lay writes files, given as paths and contents, straight into the workspace.
func (d *daemon) lay(pathsAndContents ...string) {
	for i := 0; i < len(pathsAndContents); i += 2 {
		path := filepath.Join(d.Server.Workspace.Dir, pathsAndContents[i])
		must(d.T, os.MkdirAll(filepath.Dir(path), 0o700))
		must(d.T, os.WriteFile(path, []byte(pathsAndContents[i+1]), 0o600))
	}
}

// host saves a project and serves it, as the page does.
func (d *daemon) host(name string, setup object, lan bool) visitor {
	saved := d.Do("PUT /api/projects/"+name, setup)
	d.Do("POST /api/projects/"+name+"/serve", object{"folder": saved.Text("folder"), "run": saved.Text("run"), "lan": lan}).Is("state", "serving")
	return d.visitor(name)
}

func (d *daemon) visitor(name string) visitor {
	link, err := url.Parse(d.Get("/api/projects/" + name).Text("links.0"))
	must(d.T, err)
	return visitor{t: d.T.(*testing.T), port: link.Port(), key: link.Query().Get("joey_key")}
}

func (v visitor) address() string { return "127.0.0.1:" + v.port }

// send takes a method and a path, and then headers as names and values. It follows no redirect.
func (v visitor) send(pattern, body string, headers ...string) (*http.Response, error) {
	ctx, cancel := context.WithTimeout(context.Background(), apitest.Patience)
	v.t.Cleanup(cancel)
	method, path, _ := strings.Cut(pattern, " ")
	request, err := http.NewRequestWithContext(ctx, method, "http://"+v.address()+path, strings.NewReader(body))
	must(v.t, err)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	return (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
}

// expect makes a request that must get this status.
func (v visitor) expect(status int, pattern string, headers ...string) apitest.Response {
	v.t.Helper()
	response, err := v.send(pattern, "", headers...)
	must(v.t, err)
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	must(v.t, err)
	if response.StatusCode != status {
		v.t.Errorf("%s %q: status %d, want %d: %.200s", pattern, headers, response.StatusCode, status, text)
	}
	return apitest.Response{Doc: apitest.Parse(v.t, string(text)), Status: response.StatusCode, Header: response.Header}
}

// get is expect for a GET with the key.
func (v visitor) get(status int, path string, headers ...string) apitest.Response {
	v.t.Helper()
	return v.expect(status, "GET "+path, append(headers, "X-Joey-Key", v.key)...)
}

// browse opens the link at a host as a browser does, and returns the host that it ends at and its cookie.
func (v visitor) browse(host string) (finalHost, cookie string) {
	v.t.Helper()
	next := &url.URL{Host: host + ":" + v.port, Path: "/", RawQuery: "joey_key=" + v.key}
	for cookie == "" && !v.t.Failed() {
		reply := v.expect(http.StatusTemporaryRedirect, "GET "+next.RequestURI(), "Host", next.Host, "Accept", "text/html")
		cookie, _, _ = strings.Cut(reply.Header.Get("Set-Cookie"), ";")
		var err error
		next, err = url.Parse(reply.Header.Get("Location"))
		must(v.t, err)
	}
	return next.Host, cookie
}

// listenersOn returns the addresses that the kernel has listening on a port, in its own hexadecimal.
func listenersOn(t *testing.T, port string) (addresses []string) {
	var number int
	_, err := fmt.Sscan(port, &number)
	must(t, err)
	for _, table := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		text, _ := os.ReadFile(table) // There may be no IPv6.
		for line := range strings.Lines(string(text)) {
			fields := strings.Fields(line)
			if address, ours := strings.CutSuffix(fields[1], fmt.Sprintf(":%04X", number)); ours && fields[3] == "0A" {
				addresses = append(addresses, address)
			}
		}
	}
	return addresses
}

func processIsGone(pid string) bool {
	stat, err := os.ReadFile("/proc/" + pid + "/stat")
	return err != nil || strings.Contains(string(stat), ") Z ")
}
