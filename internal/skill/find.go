package skill

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"joey/internal/archive"
	"joey/internal/git"
	"joey/internal/tool"
)

// The limits of one ZIP or repository.
const (
	mostEntries  = 20_000
	mostSkills   = 200
	mostStaged   = 32 << 20
	mostUnpacked = 64 << 20
)

// found is a skill in a ZIP or a repository.
type found struct {
	Skill
	files   Folder
	leftOut []string
}

// inFile finds the skills in a ZIP, whatever it is named, or takes a text file for a SKILL.md.
func inFile(ctx context.Context, name string, content []byte) ([]found, error) {
	title := strings.TrimSuffix(name, path.Ext(name))
	if _, isText := Text(content); (isText || isMain(name)) && !bytes.HasPrefix(content, []byte("PK")) {
		lone := source{path: MainFile, open: func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(content)), nil }}
		return among([]source{lone}, title)
	}
	entries, err := archive.Read(ctx, bytes.NewReader(content), int64(len(content)), archive.Limits{Files: mostEntries, Bytes: mostUnpacked})
	if err != nil {
		return nil, err
	}
	var sources []source
	for _, entry := range entries {
		if !entry.Mode.IsDir() {
			sources = append(sources, source{entry.Path, entry.Mode, entry.Open})
		}
	}
	return among(sources, title)
}

// inRepository finds the skills at a link, and returns the link as it may be kept.
func (l *Library) inRepository(ctx context.Context, typed string) (all []found, origin string, err error) {
	link, err := l.git.Link(typed)
	if err != nil {
		return nil, "", err
	}
	dir, err := l.aside()
	if err != nil {
		return nil, "", err
	}
	defer discard(dir)
	err = l.git.Browse(ctx, link, dir, func(files []git.LinkedFile) (err error) {
		sources := make([]source, len(files))
		for i, file := range files {
			sources[i] = source{file.Path, file.Mode, file.Open}
		}
		all, err = among(sources, strings.TrimSuffix(path.Base(link.String()), ".git"))
		return err
	})
	return all, link.String(), err
}

// among reads each folder that has a SKILL.md. The title stands in for the name of the topmost.
func among(sources []source, title string) (all []found, _ error) {
	sources = slices.DeleteFunc(sources, func(from source) bool { return inLitter(from.path) })
	var folders []string
	for i, from := range sources {
		if !utf8.ValidString(from.path) { // An old tool writes names in its own encoding.
			sources[i].path, _ = Text([]byte(from.path))
		}
		if folder, name := path.Split(sources[i].path); isMain(name) && from.mode.IsRegular() {
			folders = append(folders, folder)
		}
	}
	// Of two with one name, the one that is less deep keeps it.
	slices.SortFunc(folders, func(a, b string) int { return cmp.Or(strings.Count(a, "/")-strings.Count(b, "/"), cmp.Compare(a, b)) })
	switch folders = slices.Compact(folders); {
	case len(folders) == 0:
		return nil, errNoMain
	case len(folders) > mostSkills:
		return nil, tooLarge("there are over 200 skills in one place")
	}
	room := mostStaged
	for _, folder := range folders {
		one, size, err := read(sources, folder, path.Base(cmp.Or(folder, title)))
		if err == nil && slices.ContainsFunc(all, func(other found) bool { return other.Name == one.Name && other.Problem == "" }) {
			err = nameTaken(one.Name)
		}
		if err != nil && len(folders) == 1 {
			return nil, err
		} else if err != nil {
			one = found{Skill: Skill{Name: tool.Visible(cmp.Or(strings.TrimSuffix(folder, "/"), title))}}
			one.fail(err)
		}
		if room -= size; room < 0 {
			return nil, tooLarge("the skills in one place have over 32 MB")
		}
		all = append(all, one)
	}
	return all, nil
}

// read also says how many bytes it has read.
func read(sources []source, folder, title string) (one found, size int, err error) {
	var inside []source
	for _, from := range sources {
		if rest, below := strings.CutPrefix(from.path, folder); below {
			from.path = rest
			inside = append(inside, from)
		}
	}
	one.files.Name = title
	if one.leftOut, err = one.files.gather(inside); err != nil {
		return one, one.files.size(), err
	}
	main, _ := one.files.File("") // That is how the folder was found.
	if err = one.describe(main.Data, title); err == nil {
		one.files.Name = one.Name
		err = one.files.check()
	}
	return one, one.files.size(), err
}
