package skill

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"joey/internal/fault"
	"joey/internal/tool"
	"joey/internal/workspace"
)

// Bundle is all of a skill, for the owner to read.
type Bundle struct {
	Skill
	Hash     string       `json:"hash" doc:"Stands for all of its files"`
	Files    []BundleFile `json:"files" doc:"SKILL.md first"`
	LeftOut  []string     `json:"left_out,omitempty" doc:"Links and the like, which are never followed or installed"`
	Replaces bool         `json:"replaces,omitempty" doc:"In a preview: installing it replaces the skill of this name"`
}

// BundleFile is one file, with invisible and direction-changing characters spelt out in its path and its text.
type BundleFile struct {
	Path   string `json:"path"`
	Size   int    `json:"size"`
	Text   string `json:"text,omitempty"`
	Binary bool   `json:"binary,omitempty"`
	Hidden int    `json:"hidden,omitempty" doc:"How many characters were spelt out"`
}

func newBundle(s Skill, f Folder, leftOut []string) Bundle {
	const spelt = "⟦U+"
	b := Bundle{Skill: s, Hash: f.Hash(), Files: []BundleFile{}, LeftOut: leftOut}
	for _, file := range f.Files {
		text, isText := Text(file.Data)
		shown := BundleFile{Path: tool.Visible(file.Path), Size: len(file.Data), Binary: !isText}
		if isText {
			shown.Text = tool.Visible(text)
			shown.Hidden = strings.Count(shown.Text, spelt) - strings.Count(text, spelt)
		}
		if isMain(file.Path) {
			b.Files = slices.Insert(b.Files, 0, shown)
		} else {
			b.Files = append(b.Files, shown)
		}
	}
	return b
}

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
	if err != nil {
		f.Files = nil
		s.fail(err)
	}
	return newBundle(s, f, leftOut), nil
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
		if file.Data = []byte(text); isMain(file.Path) {
			err = edited.describe(file.Data, s.folder)
		}
		if err := cmp.Or(err, checkSize(s.Name, len(f.Files), size)); err != nil {
			return err
		}
		if name = edited.Name; name != s.Name && name != s.folder && l.isTaken(name) {
			return nameTaken(name)
		}
		if s.Origin == ByAgent {
			if err := l.restate(s, func(kept *state) { kept.Origin = ByOwner }); err != nil {
				return err
			}
		}
		return l.rewrite(s, file)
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
