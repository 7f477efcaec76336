package skill

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"joey/internal/fault"
	"joey/internal/tool"
	"joey/internal/workspace"
)

// scriptFile is where the agent's code is saved.
const scriptFile = "script.py"

// Draft is a script that the agent would save as a skill.
type Draft struct {
	Folder
	// Diff is what it changes in the skill that it replaces.
	Diff string
	// replaces is the hash of that skill, if there is one.
	replaces string
}

// Draft checks that the agent may save a script under a name. It may replace only its own, whose other files stay.
func (l *Library) Draft(name, description, code string) (Draft, error) {
	main, err := compose(name, description, "Run it with skill_run. The code is in "+scriptFile+", and gets its arguments in sys.argv.")
	if err != nil {
		return Draft{}, err
	}
	d := Draft{Folder: Folder{Name: CleanName(name), Files: []File{main, {Path: scriptFile, Data: []byte(code)}}}}
	err = l.with(d.Name, func(s Skill, old Folder) error {
		for _, file := range d.Files {
			before, _ := old.File(file.Path) // The diff of a file that is not there says so.
			d.Diff += workspace.Diff(file.Path, before.Data, file.Data)
		}
		d.replaces = old.Hash()
		d.Files = append(d.Files, slices.DeleteFunc(old.Files, func(file File) bool { return isMain(file.Path) || file.Path == scriptFile })...)
		return checkAgents(s)
	})
	if IsMissing(err) {
		return d, nil
	}
	return d, err
}

func checkAgents(s Skill) error {
	if s.Origin != ByAgent {
		return nameTaken(s.Name)
	}
	return s.checkOn()
}

// Save writes a draft, with the name of the outside text that its author had read, and reports whether it replaced a skill.
func (l *Library) Save(d Draft, outside string) (replaced bool, err error) {
	err = l.put(d.Folder, state{Origin: ByAgent, Outside: outside}, func(old Skill) error {
		f, _, err := l.load(old)
		if err != nil {
			return err
		} else if f.Hash() != d.replaces {
			return errChanged
		}
		replaced = true
		return checkAgents(old)
	})
	return replaced, err
}

// Scripts are the paths of a skill's Python files.
func (f Folder) Scripts() (paths []string) {
	for _, file := range f.Files {
		if strings.EqualFold(path.Ext(file.Path), ".py") {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// Script returns a Python file and its code. With no path, it is the one that the agent saved, or the only one.
func (f Folder) Script(typed string) (path, code string, err error) {
	scripts := f.Scripts()
	switch {
	case typed != "":
	case len(scripts) == 1:
		typed = scripts[0]
	default:
		typed = scriptFile
	}
	file, code, err := f.Text(typed)
	if slices.Contains(scripts, file.Path) {
		return file.Path, code, err
	}
	has := "has no Python script"
	if len(scripts) > 0 {
		has = "has these Python scripts: " + tool.Clip(strings.Join(scripts, ", "), 500)
	}
	return "", "", &fault.Error{
		Kind:    fault.NotFound,
		Code:    "skill_script_missing",
		Message: fmt.Sprintf("The script to run was not found. The skill %q %s.", f.Name, has),
		Fix:     "Give one of its .py files as script, or follow its instructions, which read_skill gives.",
	}
}
