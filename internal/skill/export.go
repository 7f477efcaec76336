package skill

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"strings"
	"unicode/utf8"
)

// An export of a skill that no import would take has what fits of it, and this note.
const (
	notePath = "LEFT-OUT.txt"
	noteText = "This copy lacks some of the skill's files: they could not be read, or were past the limits of a skill.\n"
)

// Each visits every folder that has a SKILL.md, by name, also one that is off or broken. Stage takes each of them.
func (l *Library) Each(ctx context.Context, visit func(Folder) error) error {
	all, err := l.List()
	if err != nil {
		return err
	}
	for _, s := range all {
		if f := l.portable(s); f.Files != nil {
			if err := cmp.Or(visit(f), ctx.Err()); err != nil {
				return err
			}
		}
	}
	return nil
}

// portable returns no files if there is no SKILL.md, or no longer one.
func (l *Library) portable(listed Skill) Folder {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.known[listed.folder] = l.look(listed.folder) // It may have been saved again, under a mark.
	s := l.known[listed.folder].Skill
	if s.Name = listed.Name; s.main == "" {
		return Folder{}
	}
	f, _, err := l.load(s)
	for i, file := range f.Files {
		f.Files[i].Path = asUTF8(file.Path)
	}
	if err := cmp.Or(err, f.check()); err != nil {
		slog.Warn("an export has only a part of a skill", "skill", s.Name, "error", err)
		f.Files = l.salvage(s)
	}
	slices.SortFunc(f.Files, func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
	return f
}

// salvage reads SKILL.md, and then as many of the other files as a skill has room for. The caller holds the lock.
func (l *Library) salvage(s Skill) []File {
	sources, _ := l.sources(s)
	files, room := []File{{Path: s.main}, {Path: notePath, Data: []byte(noteText)}}, mostBytes-len(noteText)
	if i := slices.IndexFunc(sources, func(from source) bool { return from.path == s.main }); i > 0 {
		sources[0], sources[i] = sources[i], sources[0]
	}
	for _, from := range sources {
		fits := from.size <= int64(room) && len(files) < mostFiles && isPlainPath(from.path) && utf8.ValidString(from.path)
		if !fits || !from.mode.IsRegular() || strings.HasPrefix(from.path+"/", notePath+"/") {
			continue
		}
		file, err := from.read(room)
		if err != nil || len(file.Data) > room {
			continue
		}
		if room -= len(file.Data); file.Path == s.main {
			files[0] = file
		} else {
			files = append(files, file)
		}
	}
	return files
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
