package backup

import (
	"maps"
	"path/filepath"
	"slices"
	"time"

	"joey/internal/export"
)

// RestoreReport is what a restore did.
type RestoreReport struct {
	CreatedAt     time.Time           `json:"created_at,omitzero" doc:"When the backup was made. A plain export has none"`
	Data          export.ImportReport `json:"data"`
	Files         RestoredFiles       `json:"files"`
	UnreadSecrets int64               `json:"unread_secrets,omitempty" doc:"Left out, since the file is no longer encrypted"`
	NeedsKeys     bool                `json:"needs_keys,omitempty" doc:"It brought a model, and no secrets"`
}

// RestoredFiles is what a restore did in the workspace. Links count as files, and folders do not.
type RestoredFiles struct {
	Added       int        `json:"added"`
	Unchanged   int        `json:"unchanged"`
	Closed      int        `json:"closed" doc:"Left out, since their paths are closed here"`
	Aside       NotedPaths `json:"aside" doc:"Different here, so the backup's copy is elsewhere"`
	SwitchedOff NotedPaths `json:"switched_off" doc:"Could run by themselves, so they have another name"`
	LeftOut     NotedPaths `json:"left_out"`
}

// NotedPath is a file, link or folder that did not simply go to its place.
type NotedPath struct {
	Path string `json:"path"`
	To   string `json:"to,omitempty" doc:"Where it is instead"`
	Why  Reason `json:"why,omitempty" enum:"unreadable,backup,missing,unlisted,in_the_way,unwritable" doc:"Why it was left out"`
}

// NotedPaths are the first of some paths.
type NotedPaths struct {
	Count int         `json:"count"`
	Items []NotedPath `json:"items,omitempty" doc:"The first 50"`
}

func (n *NotedPaths) add(path NotedPath) {
	const most = 50
	if n.Count++; n.Count <= most {
		n.Items = append(n.Items, path)
	}
}

// Reason is why something is left out of a backup or a restore.
type Reason string

// The reasons.
const (
	Unreadable Reason = "unreadable"
	IsBackup   Reason = "backup"
	// Missing files are in a backup's listing and not in its ZIP; Unlisted ones are the reverse.
	Missing  Reason = "missing"
	Unlisted Reason = "unlisted"
	// InTheWay means that both its own place and the one for its copy hold something else.
	InTheWay   Reason = "in_the_way"
	Unwritable Reason = "unwritable"
)

// report names a folder that went elsewhere, and not each thing in it.
func (c *checked) report() *RestoreReport {
	var files RestoredFiles
	asideFolders, offFolders := map[string]bool{}, map[string]bool{}
	note := func(list *NotedPaths, folders map[string]bool, s step) {
		path := string(s.Path)
		if folders[path] = s.Folder; !folders[filepath.Dir(path)] {
			list.add(NotedPath{Path: path, To: s.target})
		}
	}
	for _, s := range c.steps {
		switch {
		case s.left != "":
			files.LeftOut.add(NotedPath{Path: string(s.Path), Why: s.left})
			continue
		case s.Folder:
		case s.target == "":
			files.Closed++
		case s.there:
			files.Unchanged++
		default:
			files.Added++
		}
		if s.aside {
			note(&files.Aside, asideFolders, s)
		}
		if s.off {
			note(&files.SwitchedOff, offFolders, s)
		}
	}
	for _, path := range c.unlisted {
		files.LeftOut.add(NotedPath{Path: path, Why: Unlisted})
	}
	report := &RestoreReport{CreatedAt: c.CreatedAt, Data: c.data, Files: files}
	if !c.secrets {
		report.UnreadSecrets = c.data.Skipped["secrets"]
		delete(c.data.Skipped, "secrets")
		report.NeedsKeys = slices.Contains(c.data.Held, "llm")
	}
	return report
}

// Counts are what was added and what was here already, by kind, with the files among them.
func (r *RestoreReport) Counts() (added, skipped map[string]int64) {
	added, skipped = map[string]int64{"files": int64(r.Files.Added)}, map[string]int64{"files": int64(r.Files.Unchanged)}
	maps.Copy(added, r.Data.Added)
	maps.Copy(skipped, r.Data.Skipped)
	isZero := func(_ string, count int64) bool { return count == 0 }
	maps.DeleteFunc(added, isZero)
	maps.DeleteFunc(skipped, isZero)
	return added, skipped
}
