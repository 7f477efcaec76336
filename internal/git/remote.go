package git

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"

	"joey/internal/config"
	"joey/internal/fault"
	"joey/internal/tool"
)

// DefaultRemote is the name of the remote that nobody has named.
const DefaultRemote = "origin"

// Address returns the one form of a repository's address, or says why Joey does not use it.
func (s *Service) Address(typed string) (string, error) {
	address, err := url.Parse(strings.TrimSpace(typed))
	host, ok := "", err == nil && (address.Scheme == "https" || address.Scheme == "http")
	if ok {
		host, ok = config.HostAndPort(address.Host)
	}
	if !ok || address.RawQuery != "" || address.Fragment != "" || len(typed) > 2000 {
		return "", &fault.Error{
			Kind:    fault.Invalid,
			Code:    "git_address",
			Message: "That is not a repository's HTTPS address. Joey does not use ssh, git or file addresses.",
			Fix:     "Use the form https://github.com/owner/name.git, which git_remote_set gives to a repository that has another.",
		}
	}
	if _, has := address.User.Password(); has {
		return "", &fault.Error{
			Kind:    fault.Invalid,
			Code:    "git_address_password",
			Message: "The address has a password or token in it, which would be kept in the clear.",
			Fix:     "Use the address without it. The owner stores the token in Settings > Workspace.",
		}
	}
	// A user name goes too: it is often a token, and the stored token has its own.
	address.User, address.ForceQuery = nil, false
	if strings.Contains(host, ":") && address.Port() == "" {
		host = "[" + host + "]"
	}
	if address.Host = host; address.Scheme == "https" {
		address.Host = strings.TrimSuffix(host, ":443")
	}
	return strings.TrimRight(address.String(), "/"), s.Guard.CheckScheme(address)
}

// withoutSecrets is an address that the git program has stored, as it may be shown.
func withoutSecrets(stored string) string {
	scheme, rest, isURL := strings.Cut(stored, "://")
	if !isURL {
		return stored
	}
	rest, _, _ = strings.Cut(rest[strings.LastIndex(rest, "@")+1:], "?")
	return scheme + "://" + rest
}

// upstream is the remote of a branch, which may be empty, and the branch's name there.
func (r *repo) upstream(branch string) (remote, name string) {
	remote = DefaultRemote
	if all := r.config[0].Section("remote").Subsections; len(all) == 1 {
		remote = all[0].Name
	}
	if followed := r.config.get("branch", branch, "remote"); branch != "" && followed != "" && followed != "." {
		return followed, cmp.Or(strings.TrimPrefix(r.config.get("branch", branch, "merge"), heads), branch)
	}
	return remote, branch
}

// follow gives a branch its upstream, unless it has one or remote is empty.
func (r *repo) follow(branch, remote, name string) error {
	if remote == "" || r.config.get("branch", branch, "remote") != "" {
		return nil
	}
	return r.configure("branch", branch, "remote", remote, "merge", heads+name)
}

// CheckRemote says, as a fault, if a remote cannot have this name.
func CheckRemote(argument, name string) error {
	if strings.Contains(name, "/") {
		return tool.BadArgument(argument, "must be the name of a remote, such as origin")
	}
	return CheckName(argument, name)
}

// stored is an address as the settings have it. Of several, the first is the remote's own and the rest are mirrors.
func (r *repo) stored(remote, key string) string {
	for _, section := range r.config[0].Section("remote").Subsections {
		if section.IsName(remote) {
			return cmp.Or(section.OptionAll(key)...)
		}
	}
	return ""
}

// address is a remote's, by the first of these keys that it has.
func (r *repo) address(remote string, keys ...string) (string, error) {
	if err := CheckRemote("remote", remote); err != nil {
		return "", err
	}
	for _, key := range keys {
		if stored := r.stored(remote, key); stored != "" {
			return r.Address(stored)
		}
	}
	return "", &fault.Error{
		Kind:    fault.NotFound,
		Code:    "git_no_remote",
		Message: fmt.Sprintf("The repository has no remote %q.", remote),
		Fix:     "Give it an address with git_remote_set.",
	}
}

// SetRemote adds a remote or gives it one address, for pulls and pushes alike, which must come from Address.
func (s *Service) SetRemote(ctx context.Context, folder, name, address string) error {
	return s.change(ctx, folder, func(r *repo) error { return r.setRemote(name, address) })
}

func (r *repo) setRemote(name, address string) error {
	// What the old server had says nothing of what a push would send to the new one.
	if old, _ := r.address(name, "pushurl", "url"); old != address {
		if _, err := r.track(name, nil); err != nil {
			return err
		}
	}
	pairs := []string{"url", address, "pushurl", ""}
	if r.config.get("remote", name, "fetch") == "" {
		pairs = append(pairs, "fetch", "+"+heads+"*:"+remotes+name+"/*")
	}
	return r.configure("remote", name, pairs...)
}

// track notes which branches a remote has, and returns them. One whose commit is not here stays as it was last seen.
func (r *repo) track(remote string, branches tips) (tips, error) {
	folder := remotes + remote + "/"
	theirs, err := r.refs(folder)
	if err != nil {
		return nil, err
	}
	changes := tips{}
	for name := range theirs {
		if branches[name].IsZero() {
			changes[folder+name] = plumbing.ZeroHash
			delete(theirs, name)
		}
	}
	if head, err := r.store.Reference(plumbing.ReferenceName(folder + "HEAD")); err == nil {
		if _, gone := changes[head.Target().String()]; gone {
			changes[folder+"HEAD"] = plumbing.ZeroHash
		}
	}
	for name, commit := range branches {
		if theirs[name] == commit {
			continue
		}
		if _, err := r.store.EncodedObject(plumbing.CommitObject, commit); err == nil {
			changes[folder+name], theirs[name] = commit, commit
		}
	}
	return theirs, r.setRefs(changes)
}

// Route is where a pull or a push goes, as the owner is shown it.
type Route struct {
	Folder, Remote, Address string
	// Branch is the one on the server.
	Branch string
	// RunsLater names the files that can run by themselves which a pull is known to write.
	RunsLater string
}

var errRouteChanged = &fault.Error{
	Kind:    fault.Conflict,
	Code:    "git_changed",
	Message: "The address, the branch or the commits are not those that were shown, so nothing was sent or changed.",
	Fix:     "Call it again, to show what it would do now.",
}

// Transfer is the outcome of a clone, a pull or a push. There is one even if that failed.
type Transfer struct {
	Path    string `json:"path"`
	Address string `json:"url,omitempty"`
	Branch  string `json:"branch,omitempty"`
	Commit  string `json:"commit,omitempty"`
	Commits int    `json:"commits,omitempty"`
	Files   int    `json:"files_changed,omitempty"`
	Note    string `json:"note,omitempty"`
	// Said is kept out of faults, which do not count as outside text.
	Said string `json:"server_said,omitempty"`
}
