package app_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"

	"joey/internal/server"
	"joey/internal/server/apitest"
)

func TestOnlyPublicRoutesAnswerWithoutAnOwnerToken(t *testing.T) {
	d := parallel(t)
	scraper := d.As(d.Do("POST /api/devices", object{"name": "Prometheus", "scope": "metrics"}).Text("token"))
	revoked := d.Do("POST /api/devices", object{"name": "Old", "scope": "owner"})
	d.Do("DELETE /api/devices/"+revoked.Text("id"), nil)

	var open, openToScraper []string
	must(t, chi.Walk(d.Server.Routes(), func(method, path string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		// The second value looks like one of the page's own files.
		for _, value := range []string{"x", "index.html"} {
			route := method + " " + regexp.MustCompile(`\{\w+\}`).ReplaceAllString(path, value)
			if d.As("").Try(route, nil).Text("code") != "token_required" {
				open = append(open, route)
				return nil
			}
			for _, token := range []string{"", "wrong", d.Token + "x", revoked.Text("token")} {
				d.As(token).Try(route+"?token="+d.Token, nil).Refused(401, "token_required")
			}
			if scraper.Try(route, nil).Text("code") != "token_scope" {
				openToScraper = append(openToScraper, route)
				return nil
			}
		}
		return nil
	}))
	equal(t, open, "GET /api/health", "POST /api/pair")
	equal(t, openToScraper, "GET /api/metrics")

	for _, route := range []string{"GET /api/nothing", "GET /api/health/../sessions", "GET //api/sessions", "POST /", "GET /config.json"} {
		d.As("").Try(route, nil).Refused(401, "token_required")
	}
}

func TestPageNeedsNoTokenAndLoadsNothingRemote(t *testing.T) {
	page := parallel(t).As("").Try("GET /", nil)
	page.Has("", "<")
	apitest.Parse(t, fmt.Sprint(page.Header)).Has("", "text/html", "nosniff", "default-src 'none'", "frame-ancestors 'none'")
	if page.Header.Get("Set-Cookie")+page.Header.Get("Access-Control-Allow-Origin") != "" {
		t.Errorf("the headers are %v", page.Header)
	}
}

func TestHostAndOriginAreCheckedBeforeRouting(t *testing.T) {
	d := parallel(t)
	d.Do("PATCH /api/settings", object{"server": object{"hosts": []string{" https://Joey.Example/ "}}})
	// This door has the rules of --lan, and yet listens on loopback alone.
	options := d.Server.Options
	options.LAN = true
	lan := httptest.NewServer(server.New(options).Network())
	defer lan.Close()

	const badHost, badOrigin = "host_refused", "origin_refused"
	for _, row := range []struct{ host, origin, local, onLAN string }{
		{"localhost:8787", "", "", ""},
		{"LOCALHOST:8787", "http://localhost:8787", "", ""},
		{"127.0.0.1:8787", "http://127.0.0.1:8787", "", ""},
		{"[::1]:8787", "http://[::1]:8787", "", ""},
		{"192.0.2.7:8787", "http://192.0.2.7:8787", badHost, ""},
		{"joey.example", "https://joey.example", "", ""},
		{"127.0.0.1:8787", "https://joey.example", "", ""},
		{"other.example:8787", "http://other.example:8787", badHost, badHost},
		{"localhost.other.example", "", badHost, badHost},
		{"127.0.0.1.other.example", "", badHost, badHost},
		{"sub.joey.example", "", badHost, badHost},
		{"localhost:8787", "http://localhost:9000", badOrigin, badOrigin},
		{"localhost:8787", "https://other.example", badOrigin, badOrigin},
		{"localhost:8787", "http://joey.example", badOrigin, badOrigin},
		{"localhost:8787", "null", badOrigin, badOrigin},
		{"192.0.2.7:8787", "http://192.0.2.8:8787", badHost, badOrigin},
	} {
		for url, want := range map[string]string{d.URL: row.local, lan.URL: row.onLAN} {
			for _, route := range []string{"GET /", "GET /api/health", "GET /api/sessions"} {
				response := apitest.Client{T: t, URL: url, Token: d.Token, Host: row.host, Origin: row.origin}.Try(route, nil)
				if response.Text("code") != want || (response.Status == http.StatusOK) != (want == "") {
					t.Errorf("%s with %+v, LAN %v: status %d, code %q", route, row, url == lan.URL, response.Status, response.Text("code"))
				}
			}
		}
	}
}

func TestPairingAndRevoking(t *testing.T) {
	d := parallel(t)
	stranger, invitation := d.As(""), d.Do("POST /api/invitations", nil).Is("links.#", 1)
	_, secret, _ := strings.Cut(invitation.Text("links.0"), fmt.Sprintf("http://localhost:%d/#pair=", d.Port))
	paired := stranger.Do("POST /api/pair", object{"code": invitation.Text("code"), "name": "Phone"})
	stranger.Try("POST /api/pair", object{"code": secret}).Refused(401, "pairing_failed")

	page := d.As(paired.Text("token"))
	page.Get("/api/devices").Is("items.#", 2).Is("items.0.name", "Phone").Is("items.0.paired", true).Is("items.0.token", "").Is("current", paired.Text("id"))
	page.Do("POST /api/tools/file_list", nil)
	d.Get("/api/audit").Is("items.0.source", "page")

	events := page.Events("")
	d.Do("DELETE /api/devices/"+paired.Text("id"), nil)
	events.Closes()
	page.Try("GET /api/devices", nil).Refused(401, "token_required")

	code := d.Do("POST /api/invitations", nil).Text("code")
	d.Do("POST /api/devices", object{"name": "Only", "scope": "owner", "reset": true})
	d.Try("GET /api/devices", nil).Refused(401, "token_required")
	stranger.Try("POST /api/pair", object{"code": code}).Refused(401, "pairing_failed")
}
