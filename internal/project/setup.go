package project

import (
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"joey/internal/fault"
	"joey/internal/tool"
)

const longestName = 60

// Setup is what a project serves.
type Setup struct {
	Folder string `json:"folder,omitempty" maxLength:"4096" doc:"In the workspace; the default is the project's name"`
	Run    string `json:"run,omitempty" maxLength:"4096" doc:"A command that serves HTTP on $HOST and $PORT. Without one, the folder's files are served"`
	Health string `json:"health,omitempty" maxLength:"1000" doc:"A path to GET, such as /health"`
}

// CleanName returns a name as it is stored.
func CleanName(typed string) string { return norm.NFC.String(strings.Join(strings.Fields(typed), " ")) }

// Normalise puts a project as it was typed into the form that is stored, or says what is wrong with it.
func (s *Service) Normalise(name *string, setup *Setup) error {
	err := s.tidy(name, setup)
	if err == nil && setup.Run != "" {
		_, err = s.options.Describe(setup.Run, s.dir(setup.Folder))
	}
	return err
}

func (s *Service) tidy(name *string, setup *Setup) (err error) {
	*name = CleanName(*name)
	odd := func(r rune) bool {
		return !unicode.In(r, unicode.L, unicode.M, unicode.N) && !strings.ContainsRune(" -_.", r)
	}
	if *name == "" || isHidden(*name) || utf8.RuneCountInString(*name) > longestName || strings.ContainsFunc(*name, odd) {
		return &fault.Error{
			Kind:    fault.Invalid,
			Code:    "project_name",
			Message: fmt.Sprintf("%q cannot be a project's name.", tool.Clip(*name, longestName)),
			Fix:     "Use up to 60 letters, digits, spaces, hyphens, underscores and dots, and no dot first.",
		}
	}
	if setup.Folder, err = s.options.Workspace.Clean(cmp.Or(strings.TrimSpace(setup.Folder), *name)); err != nil {
		return err
	}
	if isHidden(setup.Folder) { // The workspace itself is "."
		return notAFolder(setup.Folder)
	}
	if setup.Health, err = cleanHealth(setup.Health); err != nil {
		return err
	}
	setup.Run = strings.TrimSpace(strings.ReplaceAll(setup.Run, "\r\n", "\n"))
	// The owner serves it from the page on the strength of how it looks there.
	if shown := tool.Visible(setup.Run); shown != setup.Run {
		return &fault.Error{
			Kind:    fault.Invalid,
			Code:    "project_command",
			Message: fmt.Sprintf("The run command has a character that cannot be seen: %s", tool.Clip(shown, 200)),
			Fix:     "Type it again without that character.",
		}
	}
	return nil
}

func cleanHealth(typed string) (string, error) {
	if typed = strings.TrimSpace(typed); typed == "" {
		return "", nil
	}
	if parsed, err := url.Parse(typed); err == nil && parsed.Scheme == "" && parsed.Host == "" {
		return "/" + strings.TrimPrefix(parsed.RequestURI(), "/"), nil
	}
	return "", &fault.Error{
		Kind:    fault.Invalid,
		Code:    "project_health",
		Message: fmt.Sprintf("The health check %q is not a path.", tool.Clip(typed, 100)),
		Fix:     "Give only a path on the project's own port, such as /health.",
	}
}

// isHidden reports whether any part of a path starts with a dot.
func isHidden(path string) bool { return strings.Contains("/"+path, "/.") }

func (s *Service) dir(folder string) string { return filepath.Join(s.options.Workspace.Dir, folder) }

// checkFolder also fails if a link has taken the folder's place, or the owner has closed it since.
func (s *Service) checkFolder(folder string) error {
	clean, err := s.options.Workspace.Clean(folder)
	if err != nil {
		return err
	}
	info, err := s.options.Workspace.Stat(clean)
	if err == nil && (clean != folder || !info.Mode.IsDir()) {
		return notAFolder(folder)
	}
	return err
}

func notAFolder(path string) error {
	return &fault.Error{
		Kind:    fault.Invalid,
		Code:    "project_folder",
		Message: fmt.Sprintf("%q cannot be a project's folder: it is a file, a link, a hidden folder or the whole workspace.", path),
		Fix:     "Give the project a folder of its own, such as sites/recipes.",
	}
}
