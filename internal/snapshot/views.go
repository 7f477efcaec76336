package snapshot

import (
	"time"

	"joey/internal/workspace"
)

// Snapshot is the whole workspace at one moment.
type Snapshot struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Automatic bool      `json:"automatic" doc:"Taken before a turn's first command, and pruned in time"`
	CreatedAt time.Time `json:"created_at"`
	Files     int64     `json:"files"`
	Size      int64     `json:"size" doc:"Of all its files, most of which it shares with other snapshots"`
	Note      string    `json:"note,omitempty" doc:"What it does not hold"`
	// Outside is the outside text that the name was written under.
	Outside string `json:"-"`
}

// KeptFile is one item of a snapshot's folder.
type KeptFile struct {
	Path string `json:"path"`
	workspace.Entry
	Outside string `json:"-"`
}

// PathChange is how one path differs between two moments.
type PathChange struct {
	Path    string `json:"path"`
	Change  string `json:"change" enum:"added,changed,removed"`
	Outside string `json:"-"`
}

// PathDiff is a change with its lines.
type PathDiff struct {
	PathChange
	Diff string `json:"diff" doc:"A unified diff. What lines cannot show is in a line that starts with a backslash"`
}

// Undoable is a call that changed files, or a change of the owner's.
type Undoable struct {
	Call      string    `json:"call"`
	Turn      string    `json:"turn"`
	Summary   string    `json:"summary"`
	CreatedAt time.Time `json:"created_at"`
	Undone    bool      `json:"undone"`
}

// Restored is what a restore or an undo did.
type Restored struct {
	Restored int    `json:"restored" doc:"How many paths went back"`
	Undo     string `json:"undo,omitempty" doc:"The call that undoes this, unless nothing changed"`
	Note     string `json:"note,omitempty" doc:"What was left as it is, and why"`
	// Outside is the outside text that the names in the note may hold.
	Outside string `json:"-"`
}

// Undone is the outcome of an undo.
type Undone struct {
	Done bool `json:"done" doc:"False if later work is in the way. Nothing has changed then"`
	Restored
	Conflicts []string `json:"conflicts" doc:"The first 100 paths with later work, which force overwrites"`
}

// UndoRequest names one call or one turn.
type UndoRequest struct {
	Call  string `json:"call,omitempty" maxLength:"100"`
	Turn  string `json:"turn,omitempty" maxLength:"100"`
	Force bool   `json:"force,omitempty" doc:"Overwrite later work, which the reply's undo then brings back"`
}
