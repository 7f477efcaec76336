package project

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync"

	"joey/internal/fault"
	"joey/internal/workspace"
)

// files serves a folder. It lists nothing, and shows nothing that is hidden, closed or outside the folder.
type files struct {
	space  *workspace.Workspace
	folder string
}

func (f files) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	keepToItself(header)
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		header.Set("Allow", "GET, HEAD")
		http.Error(w, http.StatusText(http.StatusMethodNotAllowed), http.StatusMethodNotAllowed)
		return
	}
	asked := path.Clean("/" + r.URL.Path)
	index, name := path.Join(asked, "index.html"), asked
	if strings.HasSuffix(r.URL.Path, "/") {
		name = index
	}
	clean, ok := f.find(name)
	if !ok {
		refuse(w, http.StatusNotFound, errNoPage)
		return
	}
	file, info, err := f.space.Open(clean)
	if err != nil {
		// Without its slash, a folder's relative links would point beside it.
		if clean, ok := f.find(index); ok && name != index && f.space.Exists(clean) == nil {
			folder := url.URL{Path: strings.TrimSuffix(asked, "/") + "/", RawQuery: r.URL.RawQuery}
			http.Redirect(w, r, folder.String(), http.StatusFound)
		} else {
			refuse(w, http.StatusNotFound, errNoPage)
		}
		return
	}
	defer func() { _ = file.Close() }()
	header.Set("Content-Type", cmp.Or(contentTypes()[strings.ToLower(path.Ext(name))], "application/octet-stream"))
	header.Set("X-Content-Type-Options", "nosniff")
	// Each view asks again, so that an edit shows and a rotated key counts. Last-Modified alone has whole seconds.
	header.Set("Cache-Control", "private, no-cache")
	header.Set("ETag", fmt.Sprintf(`"%x-%x"`, info.ModTime().UnixNano(), info.Size()))
	http.ServeContent(w, r, "", info.ModTime(), file)
}

// find returns the clean path of a name, if both it and where its links lead may be shown.
func (f files) find(name string) (clean string, ok bool) {
	clean, err := f.space.Clean("./" + f.folder + name)
	return clean, err == nil && !isHidden(name) && !isHidden(clean) && strings.HasPrefix(clean, f.folder+"/")
}

var errNoPage = &fault.Error{
	Code:    "project_page_missing",
	Message: "The project has no such page.",
	Fix:     "Check the address. A folder is shown by its index.html, and hidden files are never served.",
}

// contentTypes is our own because Android has no table of them. A byte-order mark outranks the charset.
var contentTypes = sync.OnceValue(func() map[string]string {
	const html, script, plain = "text/html; charset=utf-8", "text/javascript; charset=utf-8", "text/plain; charset=utf-8"
	return map[string]string{
		".html": html, ".htm": html, ".js": script, ".mjs": script, ".txt": plain, ".md": plain, ".log": plain,
		".css": "text/css; charset=utf-8", ".csv": "text/csv; charset=utf-8", ".ics": "text/calendar; charset=utf-8", ".vtt": "text/vtt",
		".json": "application/json", ".map": "application/json", ".geojson": "application/geo+json", ".webmanifest": "application/manifest+json",
		".xml": "application/xml", ".wasm": "application/wasm", ".pdf": "application/pdf", ".zip": "application/zip",
		".svg": "image/svg+xml", ".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".gif": "image/gif",
		".webp": "image/webp", ".avif": "image/avif", ".bmp": "image/bmp", ".ico": "image/x-icon",
		".woff": "font/woff", ".woff2": "font/woff2", ".ttf": "font/ttf", ".otf": "font/otf",
		".mp3": "audio/mpeg", ".m4a": "audio/mp4", ".aac": "audio/aac", ".flac": "audio/flac", ".ogg": "audio/ogg", ".opus": "audio/ogg", ".wav": "audio/wav",
		".mp4": "video/mp4", ".webm": "video/webm",
	}
})
