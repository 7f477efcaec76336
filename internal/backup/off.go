package backup

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"

	"joey/internal/workspace"
)

// offSuffix gives a file a name that nothing runs.
const offSuffix = ".off"

func isRepository(name string) bool { return strings.HasSuffix(strings.ToLower(name), ".git") }

// switchedOff returns the path under which an item cannot run by itself, which for most is its own.
// Of a repository only the parts that lead git to a program count, or its history would not come back.
func switchedOff(space *workspace.Workspace, it *item) (path string, isGitConfig bool) {
	parts := strings.Split(string(it.Path), "/")
	var inRepository []string
	for i, part := range parts {
		name, last := strings.ToLower(part), i == len(parts)-1
		if isRepository(name) && (!last || it.Folder) {
			inRepository = []string{name}
			continue
		}
		runs := space.RunsLater(part)
		if inRepository != nil {
			inRepository = append(inRepository, name)
			runs = runs || last && !it.Folder && steersGit(inRepository[1:], it.Link != "")
			isGitConfig = runs && last && name == "config" && it.isFile()
		}
		if runs {
			parts[i] += offSuffix
			break
		}
	}
	return strings.Join(parts, "/"), isGitConfig
}

// steersGit judges a file or link by its path in a repository. A submodule's own repository is in there too.
func steersGit(parts []string, isLink bool) bool {
	name := parts[len(parts)-1]
	switch {
	case strings.HasSuffix(name, offSuffix):
		return false
	case isLink:
		return true
	case parts[0] == "refs" || parts[0] == "logs": // A branch may have any name.
		return false
	}
	return slices.Contains([]string{"config", "config.worktree", "commondir", "git-rebase-todo"}, name) ||
		slices.Contains(parts[:len(parts)-1], "hooks") && !strings.HasSuffix(name, ".sample")
}

// gitLine takes only lines that git can read in one way: a section, a setting, or nothing but a comment.
var gitLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[ \t]*(?:\[(\w+)(?: "[^"\\\pC]*")?\]|(\w+)[ \t]*=[ \t]*[^"\\\pC]*|[#;][^\\\pC]*)?\r?\n?$`)
})

// harmlessSettings returns the lines of a repository's config that are known to name no program.
func harmlessSettings(config []byte) []byte {
	harmless := strings.Fields(`core.repositoryformatversion core.filemode core.bare core.logallrefupdates core.ignorecase
		core.precomposeunicode core.symlinks core.autocrlf extensions.objectformat extensions.refstorage init.defaultbranch
		user.name user.email pull.rebase remote.url remote.pushurl remote.fetch remote.tagopt branch.remote branch.merge branch.rebase`)
	kept, section := []byte{}, ""
	for line := range bytes.Lines(config) {
		match := gitLine().FindSubmatch(line)
		switch {
		case match == nil && bytes.HasPrefix(bytes.TrimSpace(line), []byte("[")):
			section = ""
		case match == nil:
		case match[1] != nil:
			kept, section = append(kept, line...), string(match[1])
		// An address with two colons has git start a helper of that name.
		case match[2] == nil || slices.Contains(harmless, strings.ToLower(section+"."+string(match[2]))) && !bytes.Contains(line, []byte("::")):
			kept = append(kept, line...)
		}
	}
	return kept
}
