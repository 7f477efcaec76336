package skill

import (
	"cmp"
	"os"
	"path/filepath"

	"joey/internal/fault"
	"joey/internal/tool"
	"joey/internal/workspace"
)

// with runs use on a skill and its files, which no other change touches meanwhile.
func (l *Library) with(name string, use func(s Skill, f Folder) error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	s, err := l.find(name)
	if err != nil {
		return err
	}
	f, _, err := l.load(s)
	if err != nil {
		return err
	}
	return use(s, f)
}

// Show returns any skill, also one that is off or broken.
func (l *Library) Show(name string) (Bundle, error) {
	l.mu.Lock()
	s, err := l.find(name)
	if err != nil {
		l.mu.Unlock()
		return Bundle{}, err
	}
	f, leftOut, err := l.load(s)
	l.mu.Unlock()
	var b Bundle
	if err == nil {
		b, err = newBundle(s, f, leftOut, new(mostHidden))
	}
	if err != nil {
		b = Bundle{Skill: s, Files: []BundleFile{}}
		b.fail(err)
	}
	return b, nil
}

// Source returns a file's text as it is, for editing, and the hash to give to Edit.
func (l *Library) Source(name, path string) (text, hash string, err error) {
	err = l.with(name, func(_ Skill, f Folder) error {
		_, text, err = f.Text(path)
		hash = f.Hash()
		return err
	})
	return text, hash, err
}

// Text returns the file at a path with its text, unless it is binary.
func (f Folder) Text(path string) (File, string, error) {
	file, err := f.File(path)
	text, isText := Text(file.Data)
	if !isText {
		return file, "", workspace.NotText(file.Path, int64(len(file.Data)))
	}
	return file, text, err
}

// Create adds a skill that the owner has written, and returns its name.
func (l *Library) Create(name, description, instructions string) (string, error) {
	main, err := compose(name, description, instructions)
	if err != nil {
		return "", err
	}
	f := Folder{Name: CleanName(name), Files: []File{main}}
	return f.Name, l.put(f, state{Origin: ByOwner}, func(Skill) error { return nameTaken(f.Name) })
}

// put adds a skill, or replaces the one of its name if mayReplace, which runs under the lock, has nothing against it.
func (l *Library) put(f Folder, kept state, mayReplace func(old Skill) error) error {
	dir, err := l.prepare(f, kept)
	if err != nil {
		return err
	}
	defer discard(dir)
	if err := syncAll(dir); err != nil {
		return err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	old, err := l.find(f.Name)
	if IsMissing(err) {
		return l.add(dir, f.Name)
	} else if err != nil {
		return err
	}
	if err := mayReplace(old); err != nil {
		return err
	}
	return l.replace(old, dir)
}

// Edit replaces the text of a file, unless the skill no longer has the hash. It returns the skill's name,
// which SKILL.md can change. A skill that the agent saved becomes the owner's, so that it cannot save over the edit.
func (l *Library) Edit(name, path, text, hash string) (string, error) {
	err := l.with(name, func(s Skill, f Folder) error {
		file, _, err := f.Text(path)
		if err != nil {
			return err
		} else if f.Hash() != hash {
			return errChanged
		}
		edited, size := Skill{Name: s.Name}, f.size()-len(file.Data)+len(text)
		if file.Data = []byte(text); file.Path == s.main {
			err = edited.describe(file.Data, s.folder)
		}
		if err := cmp.Or(err, checkSize(s.Name, len(f.Files), size)); err != nil {
			return err
		}
		name = edited.Name
		moves := name != s.Name && name != s.folder
		if moves && l.isTaken(name) {
			return nameTaken(name)
		}
		if s.Origin == ByAgent {
			if err := l.restate(s, func(kept *state) { kept.Origin = ByOwner }); err != nil {
				return err
			}
		}
		if err := l.rewrite(s, file); err != nil || !moves {
			return err
		}
		// A folder keeps its name from every other skill.
		return os.Rename(filepath.Join(l.dir, s.folder), filepath.Join(l.dir, name))
	})
	return name, err
}

// isTaken reports whether a skill or its folder had a name at the last scan. The caller holds the lock.
func (l *Library) isTaken(name string) bool {
	for folder, c := range l.known {
		if folder == name || c.Name == name {
			return true
		}
	}
	return false
}

func (l *Library) restate(s Skill, change func(*state)) error {
	kept := readState(filepath.Join(l.dir, s.folder))
	change(&kept)
	return l.rewrite(s, File{Path: stateFile, Data: tool.JSON(kept)})
}

// Switch turns a skill on or off. Turning on one that waits accepts it, and takes the hash of what the owner saw.
func (l *Library) Switch(name string, on bool, hash string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	s, err := l.find(name)
	if err != nil {
		return err
	} else if !l.isFolder(s) {
		return errNoFolder
	}
	if on && s.Waiting {
		switch f, _, err := l.load(s); {
		case err != nil:
			return err
		case hash == "":
			return &fault.Error{
				Kind:    fault.Conflict,
				Code:    "skill_unseen",
				Message: "This skill was imported, or written under outside text, and must be read before it is switched on.",
				Fix:     "Open it in Hub > Skills, or send the hash that came with its files.",
			}
		case hash != f.Hash():
			return errChanged
		}
	}
	return l.restate(s, func(kept *state) {
		if kept.Off = !on; on {
			kept.Unseen, kept.Outside = false, ""
		}
	})
}

// Delete removes a skill for good. Of a link, only the link goes.
func (l *Library) Delete(name string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	s, err := l.find(name)
	if err != nil {
		return err
	}
	return l.remove(filepath.Join(l.dir, s.folder))
}
