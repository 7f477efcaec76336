package git

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/config"

	"joey/internal/fault"
)

const byteOrderMark = "\uFEFF"

// settings are git's config files, the repository's first.
type settings []*config.Config

func (s settings) get(section, subsection, key string) string {
	for _, file := range s {
		options := file.Section(section).Options
		if subsection != "" {
			options = nil
			if file.Section(section).HasSubsection(subsection) {
				options = file.Section(section).Subsection(subsection).Options
			}
		}
		if options.Has(key) {
			return options.Get(key)
		}
	}
	return ""
}

// userFile reads a file of the owner's own git set-up, which need not be there.
func (s *Service) userFile(name string) []byte {
	if rest, inHome := strings.CutPrefix(name, "~/"); inHome && s.Space.Home != "" {
		name = filepath.Join(s.Space.Home, rest)
	}
	if !filepath.IsAbs(name) {
		return nil
	}
	content, _ := os.ReadFile(name)
	return content
}

func (r *repo) readSettings() (all settings, err error) {
	for _, name := range []string{Dir + "/config", "~/.gitconfig", "~/.config/git/config"} {
		content := r.userFile(name)
		if all == nil {
			if content, err = readPlain(r.dot, "config"); err != nil {
				return nil, err
			}
		}
		file := config.New()
		if err := config.NewDecoder(bytes.NewReader(bytes.TrimPrefix(content, []byte(byteOrderMark)))).Decode(file); err != nil {
			return nil, &fault.Error{
				Kind:    fault.Invalid,
				Code:    "git_config",
				Message: fmt.Sprintf("Git's settings in %s cannot be read (%v).", name, err),
				Fix:     "Mend that line.",
			}
		}
		all = append(all, file)
	}
	return all, nil
}

// configure sets keys, given in turn with their values, in one subsection. An empty value removes its key.
// It edits the text, since go-git would write it back without its comments and with bare keys turned false.
func (r *repo) configure(section, subsection string, pairs ...string) error {
	content, err := readPlain(r.dot, "config")
	if err != nil {
		return err
	}
	var keys []string
	var added, out strings.Builder
	for pair := range slices.Chunk(pairs, 2) {
		if keys = append(keys, pair[0]); pair[1] != "" {
			fmt.Fprintf(&added, "\t%s = %s\n", pair[0], quoteSetting(pair[1]))
		}
	}
	header, inside := fmt.Sprintf("[%s %s]", section, quoteSetting(subsection)), false
	for line := range strings.Lines(string(content)) {
		text := strings.TrimSpace(line)
		if strings.HasPrefix(text, "[") {
			inside = strings.HasPrefix(text, header)
		}
		if key, _, _ := strings.Cut(text, "="); inside && slices.Contains(keys, strings.ToLower(strings.TrimSpace(key))) {
			continue
		}
		out.WriteString(strings.TrimSuffix(line, "\n") + "\n")
		if inside {
			out.WriteString(added.String())
			added.Reset()
		}
	}
	if added.Len() > 0 {
		out.WriteString(header + "\n" + added.String())
	}
	if err := r.replace("config", out.String()); err != nil {
		return err
	}
	r.config, err = r.readSettings()
	return err
}

func quoteSetting(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`).Replace(text) + `"`
}

// author is who git's settings name, or else the agent.
func (r *repo) author() (name, email string) {
	plain := func(text string) string {
		return strings.Join(strings.Fields(strings.NewReplacer("<", "", ">", "", "\x00", "").Replace(text)), " ")
	}
	return cmp.Or(plain(r.config.get("user", "", "name")), plain(r.AgentName()), "Joey"),
		cmp.Or(plain(r.config.get("user", "", "email")), "agent@joey.invalid")
}
