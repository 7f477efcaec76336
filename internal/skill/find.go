package skill

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"path"
	"slices"
	"strings"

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
	if !bytes.HasPrefix(content, []byte("PK")) {
		if _, isText := Text(content); isText || isMain(name) {
			return among([]source{{path: MainFile, open: func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(content)), nil }}}, title)
		}
	}
	entries, err := archive.Read(ctx, bytes.NewReader(content), int64(len(content)), archive.Limits{Files: mostEntries, Bytes: mostUnpacked})
	if err != nil {
		return nil, err
	}
	var sources []source
	for _, entry := range entries {
		if !entry.Mode.IsDir() {
			sources, title = append(sources, source{entry.Path, entry.Mode, entry.Size, entry.Open}), cmp.Or(entry.Top, title)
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
			sources[i] = source{path: file.Path, mode: file.Mode, open: file.Open}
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
		sources[i].path = asUTF8(from.path)
		if folder, name := path.Split(sources[i].path); isMain(name) && from.mode.IsRegular() {
			folders = append(folders, folder)
		}
	}
	// Of two with one name, the one that is less deep keeps it.
	slices.SortFunc(folders, func(a, b string) int { return cmp.Or(strings.Count(a, "/")-strings.Count(b, "/"), cmp.Compare(a, b)) })
	switch folders = slices.Compact(folders); {
	case len(folders) == 0 && slices.ContainsFunc(sources, isPacked):
		return nil, errPackedAgain
	case len(folders) == 0:
		return nil, errNoMain
	case len(folders) > mostSkills:
		return nil, tooLarge("there are over 200 skills in one place")
	}
	room, entries := mostStaged, 0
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
		// A skill inside another's folder counts for both.
		if room, entries = room-size, entries+len(one.files.Files)+len(one.files.folders()); room < 0 || entries > mostEntries {
			return nil, tooLarge("the skills in one place have over 32 MB, or 20,000 files and folders")
		}
		all = append(all, one)
	}
	return all, nil
}

func isPacked(from source) bool {
	return slices.Contains([]string{".zip", ".skill"}, strings.ToLower(path.Ext(from.path)))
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
