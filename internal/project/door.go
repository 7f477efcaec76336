package project

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/base64"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"joey/internal/fault"
)

// cookiePrefix is followed by the port, since all the projects of one IP address share their cookies.
const cookiePrefix = "joey_pass_"

// door lets through the requests that have a project's key, and takes the key out of them.
//
// A browser trades the key for a pass, kept in a cookie. Cookies go to every port of their host, so
// a browser on this device is first moved to a host that only this project has, and a pass works
// only for the host and from the network address that it was given to.
type door struct {
	// ownHost is a random name under .localhost, which browsers take to mean this device.
	ownHost string
	port    int
	lan     bool
	inside  http.Handler
	lock    atomic.Pointer[lock]
}

// lock is a key, with a context that ends when the key does.
type lock struct {
	key    string
	life   context.Context
	revoke context.CancelFunc
}

func (d *door) setKey(key string) {
	next := &lock{key: key}
	next.life, next.revoke = context.WithCancel(context.Background())
	if old := d.lock.Swap(next); old != nil {
		old.revoke()
	}
}

// pass is what a cookie holds. The key cannot be worked out from it.
func (l *lock) pass(host string, r *http.Request) string {
	mac := hmac.New(sha256.New, []byte(l.key))
	mac.Write([]byte(host))
	// A browser on this device comes now from 127.0.0.1 and now from ::1.
	if from, _ := netip.ParseAddrPort(r.RemoteAddr); !from.Addr().IsLoopback() {
		mac.Write([]byte(" " + from.Addr().String()))
	}
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil))
}

type connKey struct{}

// cutOff shuts the socket down first, since Close alone lets a file go on for as long as its reader keeps up.
func cutOff(conn net.Conn) {
	if socket, ok := conn.(*net.TCPConn); ok {
		_ = socket.CloseWrite()
	}
	_ = conn.Close()
}

func withConn(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, connKey{}, conn)
}

func (d *door) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// Any other name could be a web site's, pointed at this device.
	next := url.URL{Scheme: "http", Host: r.Host}
	host := strings.ToLower(next.Hostname())
	address, err := netip.ParseAddr(host)
	shared := host == "localhost" || address.IsLoopback()
	if !shared && host != d.ownHost && (err != nil || !d.lan) {
		refuse(w, http.StatusForbidden, errWrongHost)
		return
	}

	lock := d.lock.Load()
	inLink, inHeader, inCookies := d.takeCredentials(r)
	pass := lock.pass(host, r)
	isPass := func(given string) bool { return same(given, pass) }
	linked := same(inLink, lock.key) || isPass(inLink)
	switch {
	case linked && strings.Contains(r.Header.Get("Accept"), "text/html"):
		next.Path, next.RawPath, next.RawQuery = r.URL.Path, r.URL.RawPath, r.URL.RawQuery
		if shared {
			// Not the key itself, which a service worker of the project's would read there.
			next.Host = net.JoinHostPort(d.ownHost, next.Port())
			next.RawQuery = strings.TrimSuffix(KeyParameter+"="+lock.pass(d.ownHost, r)+"&"+next.RawQuery, "&")
		} else {
			// A Strict cookie would be held back after a link on another site, such as Joey's page.
			http.SetCookie(w, &http.Cookie{Name: d.cookieName(), Value: pass, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode})
		}
		w.Header().Set("Cache-Control", "no-store")
		http.Redirect(w, r, next.String(), http.StatusTemporaryRedirect)
	case linked, same(inHeader, lock.key), slices.ContainsFunc(inCookies, isPass) && !fromOtherOrigin(r):
		conn := r.Context().Value(connKey{}).(net.Conn)
		defer context.AfterFunc(lock.life, func() { cutOff(conn) })()
		d.inside.ServeHTTP(w, r)
	default:
		refuse(w, http.StatusUnauthorized, errNoKey)
	}
}

func (d *door) cookieName() string { return cookiePrefix + strconv.Itoa(d.port) }

// takeCredentials removes them from a request, with other projects' cookies, and leaves the rest as it was written.
func (d *door) takeCredentials(r *http.Request) (inLink, inHeader string, inCookies []string) {
	r.URL.RawQuery = strings.Join(slices.DeleteFunc(strings.Split(r.URL.RawQuery, "&"), func(pair string) bool {
		value, ours := strings.CutPrefix(pair, KeyParameter+"=")
		if ours {
			inLink = value
		}
		return ours
	}), "&")

	inHeader = r.Header.Get(KeyHeader)
	r.Header.Del(KeyHeader)

	others := slices.DeleteFunc(strings.Split(strings.Join(r.Header.Values("Cookie"), "; "), ";"), func(pair string) bool {
		name, value, _ := strings.Cut(strings.TrimSpace(pair), "=")
		if name == d.cookieName() {
			inCookies = append(inCookies, value)
		}
		return strings.HasPrefix(name, cookiePrefix)
	})
	r.Header.Del("Cookie")
	if kept := strings.TrimSpace(strings.Join(others, ";")); kept != "" {
		r.Header.Set("Cookie", kept)
	}
	return inLink, inHeader, inCookies
}

// fromOtherOrigin finds the forms, fetches and WebSockets of a page on another port, which SameSite lets through.
func fromOtherOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	return origin != "" && !strings.EqualFold(origin, "http://"+r.Host) && r.Header.Get("Sec-Fetch-Site") != "same-origin"
}

// keepToItself stops a page on another port from framing a reply, or loading it as its own script or picture.
func keepToItself(header http.Header) {
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Add("Content-Security-Policy", "frame-ancestors 'self'")
}

func same(given, wanted string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(wanted)) == 1
}

func hostPort(host string, port int) string { return net.JoinHostPort(host, strconv.Itoa(port)) }

func refuse(w http.ResponseWriter, status int, why *fault.Error) {
	w.Header().Set("Cache-Control", "no-store")
	http.Error(w, why.Error(), status)
}

var (
	errWrongHost = &fault.Error{
		Code:    "project_host",
		Message: "This project does not answer to that host name.",
		Fix:     "Use its link, from Workspace > Projects in Joey.",
	}
	errNoKey = &fault.Error{
		Code:    "project_key",
		Message: "This project needs its current key.",
		Fix:     "Open its link, from Workspace > Projects in Joey.",
	}
)
