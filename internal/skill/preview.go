package skill

import (
	"context"
	"crypto/rand"
	"path"
	"slices"
	"time"

	"joey/internal/fault"
	"joey/internal/tool"
)

const (
	mostPreviews = 3
	previewLife  = 30 * time.Minute
)

var errNoPreview = &fault.Error{
	Kind:    fault.NotFound,
	Code:    "skill_preview_gone",
	Message: "That preview is no longer kept. One lasts 30 minutes, or until Joey restarts or three newer ones are made.",
	Fix:     "Choose the file or the address again.",
}

// StagedBundles are the skills that were found in one place, which nothing uses until they are installed.
type StagedBundles struct {
	ID    string   `json:"id"`
	Items []Bundle `json:"items"`
}

// preview is where the skills that the owner is reading wait, by name.
type preview struct {
	id      string
	waiting map[string]staged
	expiry  *time.Timer
}

type staged struct {
	dir      string
	replaces bool
}

// PreviewFile stages the skills in a ZIP, a .skill file or a lone SKILL.md.
func (l *Library) PreviewFile(ctx context.Context, name string, content []byte) (StagedBundles, error) {
	name = oneLine(path.Base(name))
	all, err := inFile(ctx, name, content)
	if err != nil {
		return StagedBundles{}, err
	}
	if name == ByAgent || name == ByOwner || name == "" {
		name += ".zip"
	}
	return l.stage(all, name)
}

// PreviewLink stages the skills in a git repository, or in the folder of one that a link leads to.
func (l *Library) PreviewLink(ctx context.Context, link string) (StagedBundles, error) {
	all, origin, err := l.inRepository(ctx, link)
	if err != nil {
		return StagedBundles{}, err
	}
	return l.stage(all, origin)
}

func (l *Library) stage(all []found, origin string) (StagedBundles, error) {
	present, err := l.List()
	if err != nil {
		return StagedBundles{}, err
	}
	p := &preview{id: rand.Text(), waiting: map[string]staged{}}
	shown, room := StagedBundles{ID: p.id}, mostHidden
	for i, one := range all {
		one.Origin, all[i] = origin, found{} // Its bytes can go once they are on disk.
		b, err := newBundle(one.Skill, one.files, one.leftOut, &room)
		if err == nil && one.Problem == "" {
			var dir string
			dir, err = l.prepare(one.files, state{Origin: origin})
			b.Replaces = slices.ContainsFunc(present, func(s Skill) bool { return s.Name == one.Name })
			p.waiting[one.Name] = staged{dir, b.Replaces}
		}
		if err != nil {
			p.discard()
			return StagedBundles{}, err
		}
		shown.Items = append(shown.Items, b)
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	p.expiry = time.AfterFunc(previewLife, func() { l.Cancel(p.id) })
	if l.previews = append(l.previews, p); len(l.previews) > mostPreviews {
		l.drop(l.previews[0].id)
	}
	return shown, nil
}

func (p *preview) discard() {
	for _, s := range p.waiting {
		discard(s.dir)
	}
}

// Cancel forgets a preview, if it is still kept.
func (l *Library) Cancel(id string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.drop(id)
}

func (l *Library) drop(id string) {
	l.previews = slices.DeleteFunc(l.previews, func(p *preview) bool {
		if p.id == id {
			p.expiry.Stop()
			p.discard()
		}
		return p.id == id
	})
}

// Install renames the named skills of a preview into the library, switched on, and forgets the rest.
func (l *Library) Install(id string, names []string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	i := slices.IndexFunc(l.previews, func(p *preview) bool { return p.id == id })
	if i < 0 {
		return errNoPreview
	}
	var steps []func() error
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		arriving, has := l.previews[i].waiting[name]
		if !has {
			return tool.BadArgument("names", "must be of skills that the preview showed with no problem")
		}
		switch old, err := l.find(name); {
		case err == nil && arriving.replaces:
			steps = append(steps, func() error { return l.replace(old, arriving.dir) })
		case err != nil && !IsMissing(err):
			return err
		case l.isTaken(name):
			return nameTaken(name)
		default:
			steps = append(steps, func() error { return l.add(arriving.dir, name) })
		}
		if err := syncAll(arriving.dir); err != nil {
			return err
		}
	}
	defer l.drop(id)
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}
