package server

import (
	"cmp"
	"io/fs"
	"net/http"
	"path"
	"strings"
)

// contentPolicy lets the page load nothing remote and run nothing inline.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; media-src blob:; " +
	"connect-src 'self'; manifest-src 'self'; worker-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

// contentTypes is our own because the mime package reads megabytes of system tables into memory.
var contentTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8",
	".svg": "image/svg+xml", ".png": "image/png", ".webmanifest": "application/manifest+json",
}

// servePage answers if the request is for one of the page's own files.
func (s *Server) servePage(w http.ResponseWriter, r *http.Request) bool {
	name := cmp.Or(strings.TrimPrefix(r.URL.Path, "/"), "index.html")
	contentType := contentTypes[path.Ext(name)]
	if contentType == "" || r.Method != http.MethodGet && r.Method != http.MethodHead {
		return false
	}
	if _, err := fs.Stat(s.Page, name); err != nil {
		return false
	}
	header := w.Header()
	header.Set("Content-Type", contentType)
	header.Set("Content-Security-Policy", contentPolicy)
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cache-Control", "no-cache")
	if strings.HasPrefix(name, "assets/") { // Their names hold their hashes.
		header.Set("Cache-Control", "max-age=31536000, immutable")
	}
	http.ServeFileFS(w, r, s.Page, name)
	return true
}
