package skill

import (
	"cmp"
	"context"
	"slices"
)

// Each visits every folder that has a SKILL.md, by name, also one that is off or broken.
func (l *Library) Each(ctx context.Context, visit func(Folder) error) error {
	all, err := l.List()
	if err != nil {
		return err
	}
	for _, s := range all {
		if s.main == "" {
			continue
		}
		var f Folder
		err := l.with(s.Name, func(_ Skill, loaded Folder) error {
			f = loaded
			return nil
		})
		if IsMissing(err) { // It was deleted meanwhile.
			continue
		}
		if err == nil {
			err = cmp.Or(visit(f), ctx.Err())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Stage checks an imported skill and writes it aside. Commit is one rename, after which the skill is there, switched
// off. It is nil if the name is taken. Drop is never nil without an error, and is harmless after commit.
func (l *Library) Stage(ctx context.Context, f Folder) (commit func() error, drop func(), err error) {
	f.Files = slices.DeleteFunc(slices.Clone(f.Files), func(file File) bool { return isPlainPath(file.Path) && inLitter(file.Path) })
	all, err := l.List()
	if err := cmp.Or(err, ctx.Err(), f.check()); err != nil {
		return nil, nil, err
	}
	main, _ := f.File("") // It has been checked.
	var arriving Skill
	_ = arriving.describe(main.Data, f.Name) // One that was broken when it was exported arrives so, with its reason.
	if slices.ContainsFunc(all, func(s Skill) bool { return s.Name == f.Name || s.folder == f.Name || s.Name == arriving.Name }) {
		return nil, func() {}, nil
	}
	dir, err := l.prepare(f, state{Off: true, Unseen: true, Origin: f.Origin, Outside: f.Outside})
	if err != nil {
		return nil, nil, err
	}
	if err := syncAll(dir); err != nil {
		discard(dir)
		return nil, nil, err
	}
	return func() error {
		l.mu.Lock()
		defer l.mu.Unlock()
		return l.add(dir, f.Name)
	}, func() { discard(dir) }, nil
}
