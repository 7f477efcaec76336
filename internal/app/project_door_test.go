package app_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"joey/internal/app"
	"joey/internal/server/apitest"
)

func TestAProjectServesItsOwnFilesAndNoOthers(t *testing.T) {
	d := parallel(t)
	d.lay("site/index.html", "home", "site/app.MJS", "0123456789", "site/docs/index.html", "docs", "site/bare/a.bin", "bytes", "site/菜 单.svg", "menu",
		"site/.env", "x", "site/.git/config", "x", "site/docs/.htpasswd", "x", "site/key.pem", "x", "site-two/index.html", "x", "diary.txt", "x")
	for link, target := range map[string]string{
		"alias.js": "app.MJS", "diary.txt": "../diary.txt", "two": "../site-two", "env.txt": ".env", "data": "../..", "pem.txt": "key.pem",
	} {
		must(t, os.Symlink(target, filepath.Join(d.Server.Workspace.Dir, "site", link)))
	}
	d.set("workspace", object{"blocked_extensions": []string{".pem"}})
	v := d.host("site", object{}, false)

	for path, want := range map[string][2]string{
		"/":                          {"home", "text/html; charset=utf-8"},
		"/docs/":                     {"docs", "text/html; charset=utf-8"},
		"/app.MJS":                   {"0123456789", "text/javascript; charset=utf-8"},
		"/alias.js":                  {"0123456789", "text/javascript; charset=utf-8"},
		"/bare/a.bin":                {"bytes", "application/octet-stream"},
		"/%E8%8F%9C%20%E5%8D%95.svg": {"menu", "image/svg+xml"},
	} {
		reply := v.get(200, path)
		equal(t, []string{reply.String(), reply.Header.Get("Content-Type")}, want[:]...)
	}
	for _, path := range []string{
		"/.env", "/%2eenv", "/.git/config", "/docs/.htpasswd", "/env.txt", "/key.pem", "/pem.txt", "/diary.txt", "/two", "/two/", "/two/index.html",
		"/../diary.txt", "/%2e%2e/diary.txt", "/..%2fdiary.txt", "/../site-two/", "/data/config.json", "/bare", "/bare/", "/app.MJS/", "/a%00",
	} {
		v.get(404, path).Has("", "no such page")
	}
	equal(t, v.get(302, "//docs?a=1").Header.Values("Location"), "/docs/?a=1")
	v.get(206, "/app.MJS", "Range", "bytes=2-4").Is("", "234")
	v.expect(405, "PUT /", "X-Joey-Key", v.key)

	version := v.get(200, "/").Header.Get("ETag")
	v.get(304, "/", "If-None-Match", version)
	d.lay("site/index.html", "edited")
	v.get(200, "/", "If-None-Match", version).Is("", "edited")

	// A link in the folder's place leads nowhere either.
	site := filepath.Join(d.Server.Workspace.Dir, "site")
	must(t, errors.Join(os.RemoveAll(site), os.Symlink("site-two", site)))
	v.get(404, "/")
	d.Try("POST /api/projects/site/serve", object{"folder": "site"}).Refused(409, "project_folder")
}

func TestAProjectNeedsItsOwnKey(t *testing.T) {
	d := parallel(t)
	d.lay("one/index.html", "one", "two/index.html", "two")
	one, two := d.host("one", object{}, false), d.host("two", object{}, false)
	for _, wrong := range []string{"", two.key, d.Token, one.key[1:], strings.ToLower(one.key)} {
		one.expect(401, "GET /?joey_key="+wrong, "X-Joey-Key", wrong, "Cookie", "joey_pass_"+one.port+"="+wrong).Has("", "needs its current key")
	}
	one.expect(200, "GET /?joey_key="+one.key).Is("", "one")
	d.As(one.key).Try("GET /api/projects", nil).Refused(401, "token_required")
	for _, host := range []string{"rebound.example", "localhost.example", "other.localhost", "192.0.2.1"} {
		one.get(403, "/", "Host", host+":"+one.port)
	}

	// A browser gets no cookie on a host that other ports share, and the key goes no further.
	moved := one.expect(307, "GET //a%2Fb?x=1&joey_key="+one.key+"&y=%20", "Host", "localhost:"+one.port, "Accept", "text/html").Header
	next, err := url.Parse(moved.Get("Location"))
	must(t, err)
	if moved.Get("Set-Cookie") != "" || strings.Contains(next.String(), one.key) || !strings.HasSuffix(next.Host, ".localhost:"+one.port) {
		t.Errorf("the link answered %v", moved)
	}
	landed := one.expect(307, "GET "+next.RequestURI(), "Host", next.Host, "Accept", "text/html").Header
	equal(t, landed.Values("Location"), "http://"+next.Host+"//a%2Fb?x=1&y=%20")
	if cookie := landed.Get("Set-Cookie"); strings.Contains(cookie, one.key) || !strings.HasSuffix(cookie, "; Path=/; HttpOnly; SameSite=Lax") {
		t.Errorf("the cookie is %s", cookie)
	}

	host, cookie := one.browse("127.0.0.1")
	one.expect(200, "GET /", "Host", host, "Cookie", cookie, "Origin", "http://"+host).Is("", "one")
	one.expect(401, "GET /", "Host", host, "Cookie", cookie, "Origin", "http://"+strings.Replace(host, one.port, two.port, 1))
	one.expect(401, "GET /", "Cookie", cookie)
	if other, _ := two.browse("localhost"); strings.HasPrefix(other, next.Hostname()) {
		t.Errorf("both projects are at %s", other)
	}
}

func TestAProjectsProgramGetsTheRequestWithoutTheKey(t *testing.T) {
	d := parallel(t)
	v := d.host("shop", object{"folder": "sites/shop", "run": webApp(t)}, false)
	host, cookie := v.browse("localhost")
	seen := v.get(200, "/a%2Fb?x=1;2&joey_key="+v.key+"&y", "Host", host, "Authorization", "Basic its-own",
		"Cookie", `joey_pass_1=anothers; cart={"a": 1}; `+cookie+"; last=1")
	seen.Is("uri", "/a%2Fb?x=1;2&y").Is("host", host).Is("header.Cookie.0", `cart={"a": 1}; last=1`).Is("header.Authorization.0", "Basic its-own")
	seen.Has("env", `"HOST=127.0.0.1"`).Has("dir", "/workspace/sites/shop")
	if text := seen.String(); strings.Contains(text, v.key) || strings.Contains(text, "joey_pass") || strings.Contains(text, "Joey-Key") {
		t.Errorf("the program saw %s", text)
	}
	equal(t, seen.Header.Values("Cross-Origin-Resource-Policy"), "same-origin")

	posted, err := v.send("POST /", "a=1", "Host", host, "Cookie", cookie)
	must(t, err)
	text, err := io.ReadAll(posted.Body)
	must(t, errors.Join(err, posted.Body.Close()))
	apitest.Parse(t, string(text)).Is("body", "a=1").Is("header.Cookie", "")

	// Neither the request line, nor Host, nor a redirect of the health check leads to Joey.
	joey := "127.0.0.1:" + strconv.Itoa(d.Port)
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", v.address())
	must(t, err)
	_, err = io.WriteString(conn, "GET http://"+joey+"/api/health HTTP/1.0\r\nX-Joey-Key: "+v.key+"\r\n\r\n")
	must(t, err)
	text, err = io.ReadAll(conn)
	must(t, errors.Join(err, conn.Close()))
	apitest.Parse(t, string(text)).Has("", `"uri":"/api/health"`)
	v.get(200, "/api/health", "Host", joey).Is("uri", "/api/health")
	d.Do("PUT /api/projects/shop", object{"folder": "sites/shop", "run": webApp(t), "health": "/away?to=" + d.URL + "/api/health"})
	d.Get("/api/projects/shop").Is("checkup.status", 302).Is("outdated", "")
}

func TestRotatingOrStoppingCutsOffWhatIsOpen(t *testing.T) {
	d := parallel(t)
	d.host("chat", object{"run": webApp(t)}, false)
	for _, route := range []string{"key", "stop"} {
		v := d.visitor("chat")
		host, cookie := v.browse("localhost")
		ctx, cancel := context.WithTimeout(t.Context(), apitest.Patience)
		defer cancel()
		//nolint:bodyclose // The socket owns it.
		socket, _, err := websocket.Dial(ctx, "ws://"+v.address()+"/socket", &websocket.DialOptions{
			Host: host, HTTPHeader: http.Header{"Cookie": {cookie}, "Origin": {"http://" + host}},
		})
		must(t, err)
		must(t, socket.Write(ctx, websocket.MessageText, []byte("hello")))
		_, echo, err := socket.Read(ctx)
		must(t, err)
		stream, err := v.send("GET /stream", "", "X-Joey-Key", v.key)
		must(t, err)
		line, err := bufio.NewReader(stream.Body).ReadString('\n')
		must(t, err)
		equal(t, []string{string(echo), line}, "hello", "first\n")

		d.Do("POST /api/projects/chat/"+route, nil)
		_, _, socketErr := socket.Read(ctx)
		_, streamErr := io.ReadAll(stream.Body)
		if socketErr == nil || streamErr == nil || ctx.Err() != nil {
			t.Errorf("after %s, the socket gave %v and the stream %v", route, socketErr, streamErr)
		}
		_, _ = socket.CloseNow(), stream.Body.Close()
		if route == "key" {
			v.get(401, "/")
			v.expect(401, "GET /?joey_key="+v.key)
			v.expect(401, "GET /", "Host", host, "Cookie", cookie)
		}
	}
}

func TestRotatingCutsOffADownload(t *testing.T) {
	d := parallel(t)
	const size = 256 << 20
	d.lay("films/long.mp4", "")
	must(t, os.Truncate(filepath.Join(d.Server.Workspace.Dir, "films/long.mp4"), size))
	v := d.host("films", object{}, false)
	download, err := v.send("GET /long.mp4", "", "X-Joey-Key", v.key)
	must(t, err)
	defer func() { _ = download.Body.Close() }()
	d.Do("POST /api/projects/films/key", nil)
	if got, _ := io.Copy(io.Discard, download.Body); got == size {
		t.Error("the whole file came")
	}
}

func TestOnlyALANProjectListensBeyondLoopback(t *testing.T) {
	d, phone := onPhone(t, app.Options{Service: true})
	d.lay("site/index.html", "home")
	local := d.host("site", object{}, false)
	const loopback4, loopback6 = "0100007F", "00000000000000000000000001000000"
	if bound := listenersOn(t, local.port); !slices.Equal(bound, []string{loopback4, loopback6}) && !slices.Equal(bound, []string{loopback4}) {
		t.Errorf("it listens on %v", bound)
	}
	v := d.host("site", object{}, true)
	if bound := listenersOn(t, v.port); len(bound) != 1 || strings.Trim(bound[0], "0") != "" {
		t.Errorf("on the LAN it listens on %v", bound)
	}
	host, cookie := v.browse("192.0.2.1")
	equal(t, []string{host}, "192.0.2.1:"+v.port)
	v.expect(200, "GET /", "Host", host, "Cookie", cookie).Is("", "home")
	v.expect(401, "GET /", "Host", host)
	v.get(403, "/", "Host", "rebound.example:"+v.port)
	apitest.Eventually(t, "the phone is kept awake", func() bool {
		held, err := phone.WakeLocked()
		return held && err == nil
	})
	d.Do("POST /api/projects/site/stop", nil)
	equal(t, listenersOn(t, v.port))
}
