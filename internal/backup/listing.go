package backup

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"

	"joey/internal/fault"
	"joey/internal/tool"
)

// What a backup's ZIP holds.
const (
	exportName  = "joey-export.json"
	listingName = "joey-backup.jsonl"
	filesFolder = "workspace"
)

const (
	listingVersion = 1
	// maxEntries bounds a restore's memory, which grows with the number of files and not with their size.
	maxEntries      = 500_000
	maxListingBytes = 256 << 20
	maxLineBytes    = 1 << 20
	maxMarkBytes    = 100
)

// heading is the first line of the listing.
type heading struct {
	Version   int       `json:"joey_backup"`
	CreatedAt time.Time `json:"created_at"`
}

// item is each further line: a file, link or folder, with each folder just before its content. A restore
// goes by these and not by the ZIP's own directory, which loses modes, times and links when it is repacked.
type item struct {
	Path rawText `json:"path"`
	// Stored is its name in the ZIP's folder, where that is not its path.
	Stored   string      `json:"stored,omitempty"`
	Folder   bool        `json:"folder,omitempty"`
	Link     rawText     `json:"link,omitempty"`
	Mode     fs.FileMode `json:"mode,omitempty"`
	Modified time.Time   `json:"modified,omitzero"`
	Outside  string      `json:"outside,omitempty"`
	LeftOut  Reason      `json:"left_out,omitempty"`
}

func (i *item) isFile() bool { return !i.Folder && i.Link == "" }

// rawText may hold bytes that are not UTF-8, as a name on disk may. JSON has those, and the percent sign, as %XX.
type rawText string

func (t rawText) MarshalText() (text []byte, _ error) {
	for rest := string(t); rest != ""; {
		r, size := utf8.DecodeRuneInString(rest)
		if r == '%' || r == utf8.RuneError && size == 1 {
			text = fmt.Appendf(text, "%%%02X", rest[0])
		} else {
			text = append(text, rest[:size]...)
		}
		rest = rest[size:]
	}
	return text, nil
}

func (t *rawText) UnmarshalText(text []byte) error {
	raw, err := url.PathUnescape(string(text))
	*t = rawText(raw)
	return err
}

func damaged(why string) error {
	return &fault.Error{
		Kind:    fault.Invalid,
		Code:    "backup_damaged",
		Message: fmt.Sprintf("The backup is damaged: %s. Nothing was changed.", why),
		Fix:     "Copy it again from where it came, or restore another.",
	}
}

// readListing returns only paths inside the workspace, each once and in a folder that came before it.
func readListing(r io.Reader) (head heading, items []item, _ error) {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxLineBytes)
	if !lines.Scan() || json.Unmarshal(lines.Bytes(), &head) != nil || head.Version < 1 {
		return head, nil, damaged(listingName + " does not start as it should")
	} else if head.Version > listingVersion {
		return head, nil, &fault.Error{
			Kind:    fault.Invalid,
			Code:    "backup_newer",
			Message: "This backup was made by a newer Joey. Nothing was changed.",
			Fix:     "Update Joey, then restore it.",
		}
	}
	folder, seen := ".", map[rawText]bool{}
	for lines.Scan() {
		var next item
		if json.Unmarshal(lines.Bytes(), &next) != nil || len(items) == maxEntries {
			return head, nil, damaged(fmt.Sprintf("line %d of %s cannot be read", len(items)+2, listingName))
		}
		path := string(next.Path)
		if !filepath.IsLocal(path) || filepath.Clean(path) != path || path == "." || strings.ContainsRune(path+string(next.Link), 0) {
			return head, nil, damaged(fmt.Sprintf("%q is not a path inside the workspace", tool.Clip(path, 200)))
		}
		parent := filepath.Dir(path)
		if seen[next.Path] || next.Folder && next.Link != "" || parent != "." && !strings.HasPrefix(folder+"/", parent+"/") {
			return head, nil, damaged(fmt.Sprintf("%q is listed twice, or below something that is not a folder", tool.Clip(path, 200)))
		}
		if seen[next.Path], folder = true, parent; next.Folder {
			folder = path
		}
		next.Outside = tool.Prefix(next.Outside, maxMarkBytes)
		items = append(items, next)
	}
	if lines.Err() != nil {
		return head, nil, damaged(listingName + " cannot be read to its end")
	}
	return head, items, nil
}
