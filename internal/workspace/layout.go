package workspace

import (
	"context"
	"strings"
)

// The folders that Joey gives a meaning.
const (
	Downloads = "downloads"
	Temp      = "temp"
	Uploads   = "uploads"
)

var purposes = map[string]string{
	Downloads: "Files from the web. Their text is not the owner's.",
	Temp:      "Scratch files, which temp_clear removes.",
	Uploads:   "What the owner attached to messages.",
	"shared":  "What the owner shared from other apps.",
}

// Occupancy is how full the workspace is.
type Occupancy struct {
	Dir string `json:"dir"`
	Extent
	MaxFile  int64    `json:"max_file"`
	MaxTotal int64    `json:"max_total"`
	Roots    []string `json:"roots,omitempty" doc:"The other folders that the file tools may reach"`
}

// Usage counts the workspace.
func (w *Workspace) Usage(ctx context.Context) (*Occupancy, error) {
	extent, err := w.Measure(ctx, ".")
	limits := w.Limits()
	return &Occupancy{Dir: w.Dir, Extent: extent, MaxFile: int64(limits.MaxFileMB) * MB, MaxTotal: int64(limits.MaxTotalMB) * MB, Roots: limits.Roots}, err
}

// Area is one of the workspace's own folders.
type Area struct {
	Name string `json:"name"`
	Extent
	Git     bool   `json:"git,omitempty"`
	Purpose string `json:"purpose,omitempty"`
}

// Layout is what the workspace holds, folder by folder.
type Layout struct {
	// Items start with ".", for the files that are in no folder.
	Items     []*Area `json:"items"`
	Truncated bool    `json:"truncated,omitempty"`

	Source
}

// Layout describes the workspace.
func (w *Workspace) Layout(ctx context.Context) (*Layout, error) {
	const most = 200
	layout := &Layout{Items: []*Area{{Name: "."}}}
	areas := map[string]*Area{}
	return layout, w.WalkOpen(ctx, ".", func(node *Node) error {
		top, rest, deeper := strings.Cut(node.Path, "/")
		switch {
		case top == ".git":
			layout.Items[0].Git = true
		case !deeper && !node.Mode.IsDir():
			layout.Items[0].add(node)
		case deeper && areas[top] != nil:
			areas[top].Git = areas[top].Git || rest == ".git"
			areas[top].add(node)
		case len(areas) == most:
			layout.Truncated = true
		case top != ".":
			areas[top] = &Area{Name: top, Purpose: purposes[top]}
			layout.Items = append(layout.Items, areas[top])
			return w.show(ctx, &layout.Source, top, node.Info)
		}
		return nil
	})
}
