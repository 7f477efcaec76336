package backup

import (
	"bytes"
	"context"
	"crypto/sha256"
	"io"
	"io/fs"
	"path/filepath"
	"slices"

	"joey/internal/workspace"
)

// asideName is the folder for the backups' copies of files that are different here.
const asideName = "restored"

// step says where an item goes.
type step struct {
	*item
	// open and size are a file's content.
	open func() (io.ReadCloser, error)
	size int64
	// target is empty if the item goes nowhere, and left then says why, unless its path is closed.
	target string
	left   Reason
	// there is true if the target holds the item already.
	there, off, aside bool
}

// planner decides, without writing, what a restore does. The same files always give the same places.
type planner struct {
	ctx      context.Context
	space    *workspace.Workspace
	contents *contents
	// asideFolder takes the backup's copy of whatever is different here.
	asideFolder string
	// claims are the targets so far, each with the item that is to go there, and above are the folders that lead to them.
	claims map[string]*item
	above  map[string]bool
	buffer []byte
}

func plan(ctx context.Context, space *workspace.Workspace, c *contents) (steps []step, _ error) {
	p := &planner{
		ctx: ctx, space: space, contents: c, claims: map[string]*item{}, above: map[string]bool{}, buffer: make([]byte, 32<<10),
		asideFolder: filepath.Join(asideName, c.CreatedAt.Format("2006-01-02-150405")),
	}
	for rest := c.items; len(rest) > 0; {
		count := 1
		if rest[0].Folder && isRepository(string(rest[0].Path)) {
			for count < len(rest) && workspace.Within(string(rest[count].Path), string(rest[0].Path)) {
				count++
			}
		}
		more, err := p.place(rest[:count], ".", p.asideFolder)
		if err == nil && count > 1 && p.wouldMix(more) {
			more, err = p.place(rest[:count], p.asideFolder)
		}
		if err != nil {
			return nil, err
		}
		steps, rest = append(steps, more...), rest[count:]
	}
	return steps, nil
}

// wouldMix reports whether the steps of a repository meet another. A part of itself, as a kill leaves, is not another.
func (p *planner) wouldMix(steps []step) bool {
	top := steps[0]
	if slices.ContainsFunc(steps, func(s step) bool { return s.aside || s.left == InTheWay }) {
		return true
	} else if !top.there || !slices.ContainsFunc(steps, func(s step) bool { return s.target != "" && !s.there }) {
		return false
	}
	foreign := false
	err := p.space.Walk(p.ctx, top.target, func(node *workspace.Node) error {
		foreign = foreign || p.claims[node.Path] == nil && !node.Mode.IsDir()
		return nil
	})
	return foreign || err != nil
}

// place puts each item below the first of the folders where it is already, or where there is nothing in its way.
func (p *planner) place(items []item, folders ...string) (steps []step, _ error) {
	for i := range items {
		if p.ctx.Err() != nil {
			return nil, context.Cause(p.ctx)
		}
		it := &items[i]
		entry, stored := p.contents.files[it.Path]
		next := step{item: it, open: entry.Open, size: entry.Size, left: it.LeftOut}
		if next.left == "" && it.isFile() && !stored {
			next.left = Missing
		}
		if p.space.Closed(string(it.Path)) != nil {
			steps = append(steps, step{item: it})
		} else if next.left != "" {
			steps = append(steps, next)
		} else if more, err := p.placeOne(next, folders); err != nil {
			return nil, err
		} else {
			steps = append(steps, more...)
		}
	}
	return steps, nil
}

func (p *planner) placeOne(s step, folders []string) ([]step, error) {
	own := string(s.Path)
	off, isGitConfig := switchedOff(p.space, s.item)
	var harmless []byte
	if isGitConfig {
		const longest = 1 << 20
		if err := reading(s.open, func(content io.Reader) error {
			config, err := io.ReadAll(io.LimitReader(content, longest))
			harmless = harmlessSettings(config)
			return err
		}); err != nil {
			return nil, err
		} else if int64(len(harmless)) == s.size {
			off = own
		}
	}
	for _, folder := range folders {
		s.aside = folder != "."
		// What the owner has already, or has switched on since, is not brought again.
		if off != own {
			if on, err := p.try(s, filepath.Join(folder, own), false); err != nil || on.there {
				return []step{on}, err
			}
		}
		placed, err := p.try(s, filepath.Join(folder, off), true)
		if placed.off = off != own; err != nil {
			return nil, err
		} else if placed.target == "" {
			continue
		} else if !placed.off || !isGitConfig {
			return []step{placed}, nil
		}
		s.open, s.size = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(harmless)), nil }, int64(len(harmless))
		standIn, err := p.try(s, filepath.Join(folder, own), true)
		if standIn.target == "" {
			standIn.left = InTheWay
		}
		return []step{placed, standIn}, err
	}
	s.aside, s.left = false, InTheWay
	return []step{s}, nil
}

// try gives a step this target if that holds the same already, or if it holds nothing and may be filled.
func (p *planner) try(s step, target string, mayFill bool) (_ step, err error) {
	if p.barred(target, s.item) {
		return s, nil
	}
	info, statErr := p.space.Stat(target)
	if statErr == nil {
		s.there, err = p.same(s, target, info)
	}
	if s.there || mayFill && workspace.IsMissing(statErr) {
		s.target, p.claims[target] = target, s.item
		for folder := filepath.Dir(target); !p.above[folder]; folder = filepath.Dir(folder) {
			p.above[folder] = true
		}
	}
	return s, err
}

// barred reports whether a target is closed, or another item is going to be in the way of this one.
func (p *planner) barred(target string, it *item) bool {
	for folder := filepath.Dir(target); folder != "."; folder = filepath.Dir(folder) {
		if other := p.claims[folder]; other != nil && !other.Folder {
			return true
		}
	}
	return p.claims[target] != nil && p.claims[target] != it || p.above[target] && !it.Folder || p.space.Closed(target) != nil
}

// same fails only for the backup's side. What cannot be read here counts as different.
func (p *planner) same(s step, target string, info workspace.Info) (same bool, _ error) {
	switch {
	case s.Folder:
		return info.Mode.IsDir(), nil
	case s.Link != "":
		_ = p.space.Walk(p.ctx, target, func(node *workspace.Node) error {
			leadsTo, _ := node.Target()
			same = leadsTo == string(s.Link)
			return fs.SkipAll
		})
		return same, nil
	case !info.Mode.IsRegular() || info.Size != s.size:
		return false, nil
	}
	theirs, err := p.sum(s.open)
	ours, unread := p.sum(func() (io.ReadCloser, error) {
		file, _, err := p.space.Open(target)
		return file, err
	})
	return err == nil && unread == nil && bytes.Equal(ours, theirs), err
}

func (p *planner) sum(open func() (io.ReadCloser, error)) ([]byte, error) {
	hash := sha256.New()
	err := reading(open, func(content io.Reader) error {
		_, err := io.CopyBuffer(hash, (&stage{ctx: p.ctx}).counting(content), p.buffer)
		return err
	})
	return hash.Sum(nil), err
}
