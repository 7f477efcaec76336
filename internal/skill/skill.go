// Package skill keeps skills: folders with a SKILL.md in the Agent Skills form, outside the workspace.
//
// The folders are the only record, so one that is copied there by hand works. Each change is made aside and
// renamed into place, and a kill leaves the old skill or the new one. No link in a folder is followed, and
// nothing that a skill says grants a permission.
package skill

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"joey/internal/fault"
	"joey/internal/git"
	"joey/internal/tool"
)

const (
	// MainFile is the name of a skill's instructions. Any case of it is taken.
	MainFile = "SKILL.md"
	// stateFile holds what Joey knows of a skill, in its folder, so that one rename moves both.
	stateFile = ".joey.json"
)

// The origins that are no file's name and no address. A folder that was copied by hand has none.
const (
	ByOwner = "owner"
	ByAgent = "agent"
)

// Skill is what a list shows of one.
type Skill struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	On          bool     `json:"on" doc:"Whether the tools can read and run it"`
	Waiting     bool     `json:"waiting,omitempty" doc:"It was imported, or written under outside text, and is in no prompt until the owner has seen it"`
	Origin      string   `json:"origin,omitempty" doc:"owner, agent, or the file or address that it was installed from; none if it was copied by hand"`
	Outside     string   `json:"outside,omitempty" doc:"The outside text that it was written under"`
	Ignored     []string `json:"ignored,omitempty" doc:"The keys of its front matter that ask for permissions, and grant none"`
	Problem     string   `json:"problem,omitempty" doc:"Why it cannot be used"`
	ProblemCode string   `json:"problem_code,omitempty"`

	// main is its SKILL.md as the folder spells it, if it has one.
	folder, main string
	// weights are what each word of its name and description counts for in a search.
	weights func() map[string]float64
}

func (s *Skill) fail(err error) {
	problem := fault.From(err)
	s.Problem, s.ProblemCode = problem.Error(), problem.Code
}

type state struct {
	Off bool `json:"off,omitempty"`
	// Unseen is true from an import until the owner switches the skill on.
	Unseen  bool   `json:"unseen,omitempty"`
	Origin  string `json:"origin,omitempty"`
	Outside string `json:"outside,omitempty"`
}

// Library is the folder of skills. It touches nothing until it is used.
type Library struct {
	dir string
	git *git.Service

	mu sync.Mutex
	// recovered is true once what a kill left has been cleared.
	recovered bool
	known     map[string]cached
	previews  []*preview
}

// cached is a folder as it was last read, with the signs that it is still the same.
type cached struct {
	Skill
	dir, words fs.FileInfo
}

// New returns the library in dir. It installs from repositories through the git service.
func New(dir string, repositories *git.Service) *Library {
	return &Library{dir: dir, git: repositories}
}

// List returns every skill by name, also those that are off or broken.
func (l *Library) List() ([]Skill, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.scan()
}

// Usable returns the skills that the tools may see.
func (l *Library) Usable() ([]Skill, error) {
	all, err := l.List()
	return slices.DeleteFunc(all, func(s Skill) bool { return s.checkOn() != nil }), err
}

// scan costs two stats for each folder that has not changed. The caller holds the lock.
func (l *Library) scan() ([]Skill, error) {
	if err := l.recover(); err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(l.dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return strings.HasPrefix(entry.Name(), ".") || isLitter(entry.Name()) })
	known, holders := make(map[string]cached, len(entries)), make(map[string]string, len(entries))
	for _, entry := range entries {
		known[entry.Name()], holders[entry.Name()] = l.look(entry.Name()), entry.Name()
	}
	all := make([]Skill, len(entries))
	for i, entry := range entries {
		s := known[entry.Name()].Skill
		if holder := cmp.Or(holders[s.Name], s.folder); holder != s.folder {
			s.fail(nameTaken(s.Name))
			s.Name = standIn(s.folder)
		}
		all[i], holders[s.Name] = s, s.folder
	}
	l.known = known
	slices.SortFunc(all, func(a, b Skill) int { return cmp.Compare(a.Name, b.Name) })
	return all, nil
}

func (l *Library) look(folder string) cached {
	path := filepath.Join(l.dir, folder)
	dir, err := os.Lstat(path)
	if last := l.known[folder]; unchanged(last.dir, dir) {
		if words, _ := os.Lstat(filepath.Join(path, last.main)); unchanged(last.words, words) {
			return last
		}
	}
	c := cached{Skill: Skill{Name: standIn(folder), folder: folder}, dir: dir}
	if err == nil {
		err = c.read(path)
	}
	if err != nil {
		c.fail(unreadable(err))
	}
	return c
}

// standIn is the name of a skill that has none of its own.
func standIn(folder string) string { return tool.Prefix(asUTF8(folder), longestPart) }

func unchanged(then, now fs.FileInfo) bool {
	return then != nil && now != nil && os.SameFile(then, now) &&
		then.ModTime().Equal(now.ModTime()) && then.Size() == now.Size() && then.Mode() == now.Mode()
}

func (c *cached) read(path string) error {
	if !c.dir.IsDir() {
		return errNoFolder
	}
	kept := readState(path)
	c.On, c.Waiting, c.Origin, c.Outside = !kept.Off, kept.Unseen || kept.Outside != "", kept.Origin, kept.Outside
	entries, err := os.ReadDir(path)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(entries, func(entry fs.DirEntry) bool { return isMain(entry.Name()) && entry.Type().IsRegular() })
	if i < 0 {
		return errNoMain
	}
	c.main = entries[i].Name()
	if c.words, err = entries[i].Info(); err != nil {
		return err
	} else if c.words.Size() > longestMain {
		return errLongMain
	}
	content, err := os.ReadFile(filepath.Join(path, c.main))
	if err != nil {
		return err
	}
	return c.describe(content, c.folder)
}

// readState takes a file that cannot be read for a skill that nobody has seen, since it may have held a mark.
func readState(folder string) (kept state) {
	path, unseen := filepath.Join(folder, stateFile), state{Off: true, Unseen: true}
	if info, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return kept
	} else if err != nil || !info.Mode().IsRegular() || info.Size() > longestMain { // A pipe would never be read to its end.
		return unseen
	}
	if content, err := os.ReadFile(path); err != nil || json.Unmarshal(content, &kept) != nil {
		return unseen
	}
	return kept
}

// find takes a name as it is listed, or as it might be typed. The caller holds the lock.
func (l *Library) find(name string) (Skill, error) {
	all, err := l.scan()
	if err != nil {
		return Skill{}, err
	}
	for _, wanted := range []string{name, CleanName(name)} {
		if i := slices.IndexFunc(all, func(s Skill) bool { return s.Name == wanted }); i >= 0 {
			return all[i], nil
		}
	}
	return Skill{}, missing(name)
}

// IsMissing reports whether err says that no skill has a name.
func IsMissing(err error) bool { return fault.Is(err, "skill_missing") }
