package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp"
	"github.com/go-git/go-git/v5/plumbing/protocol/packp/capability"

	"joey/internal/fault"
	"joey/internal/tool"
	"joey/internal/workspace"
)

// mostBrowsed bounds the download for one look at a repository.
const mostBrowsed = 100 * workspace.MB

var errTooMuchToBrowse = &fault.Error{
	Kind:    fault.TooLarge,
	Code:    "git_link_too_large",
	Message: "The repository's files are a download of over 100 MB.",
	Fix:     "Pack the folder that you want as a ZIP, and use that.",
}

// pageMarks stand between a repository and a branch in the address of a page: at GitLab, GitHub and Gitea.
var pageMarks = []string{"/-/tree/", "/-/blob/", "/tree/", "/blob/", "/src/branch/", "/src/tag/", "/src/commit/"}

// Link is a repository, or a folder of one at a branch, a tag or a commit.
type Link struct {
	address, mark string
	// place is the branch and then the path. Only the server's list can tell where one ends, since both have slashes.
	place string
}

func (l Link) String() string { return l.address + l.mark + l.place }

// Link reads a repository's address, or that of a page of it as people copy it from a browser.
func (s *Service) Link(typed string) (link Link, err error) {
	if typed = strings.TrimSpace(typed); !strings.Contains(typed, "://") && !strings.Contains(typed, "@") {
		typed = "https://" + typed
	}
	if page, err := url.Parse(typed); err == nil {
		page.RawQuery, page.Fragment = "", ""
		// The first two parts are the owner and the name, either of which may be "tree".
		for at, parts := 1, 1; at < len(page.Path) && link.mark == ""; at++ {
			if page.Path[at] != '/' {
				continue
			}
			i := slices.IndexFunc(pageMarks, func(mark string) bool { return strings.HasPrefix(page.Path[at:], mark) })
			if parts++; parts > 2 && i >= 0 {
				link.mark, link.place = pageMarks[i], strings.Trim(page.Path[at+len(pageMarks[i]):], "/")
				page.Path = page.Path[:at]
			}
		}
		typed = page.String()
	}
	link.address, err = s.Address(typed)
	return link, err
}

// LinkedFile is a file below a link's folder. It can be opened until Browse returns.
type LinkedFile struct {
	Path string
	Mode fs.FileMode
	Open func() (io.ReadCloser, error)
}

// Browse downloads the commit that a link names into an empty folder, with no history if the server
// can leave it out, and lists its files. A link to a file stands for that file's folder.
func (s *Service) Browse(ctx context.Context, link Link, dir string, use func([]LinkedFile) error) (err error) {
	defer func() { err = explain(ctx, link.address, err) }()
	r := &repo{Service: s, ctx: ctx}
	if r.dot, err = os.OpenRoot(dir); err != nil {
		return err
	}
	r.store = newStore(r.dot)
	defer func() { _, _ = r.store.Close(), r.dot.Close() }()
	if err := r.dot.Mkdir(scratch, 0o700); err != nil {
		return err
	}
	var commit plumbing.Hash
	var folder string
	if err := s.talk(ctx, &Transfer{Address: link.address}, io.Discard, func(c *server) error {
		o, err := c.offer(uploadPack)
		if err != nil {
			return err
		}
		if commit, folder = o.locate(link.place); commit.IsZero() {
			return leadsNowhere(link, "no such branch, tag or commit")
		}
		return r.downloadTip(c, o, commit)
	}); err != nil {
		return err
	}
	all, err := r.files(commit)
	if err != nil {
		return err
	}
	files := r.below(all, folder)
	if len(files) == 0 {
		return leadsNowhere(link, "no such folder")
	}
	return use(files)
}

// locate splits a link's place into a commit, which is zero if there is none, and a path.
func (o offer) locate(place string) (plumbing.Hash, string) {
	parts := strings.Split(place, "/")
	for i := range parts {
		name := strings.Join(parts[:i+1], "/")
		commit := cmp.Or(o.branches[name], o.Peeled[tags+name], o.tags[tags+name])
		if name == "" || name == "HEAD" {
			commit = o.branches[o.defaultBranch()]
		} else if plumbing.IsHash(name) {
			commit = plumbing.NewHash(name)
		}
		if !commit.IsZero() {
			return commit, strings.Join(parts[i+1:], "/")
		}
	}
	return plumbing.ZeroHash, ""
}

func (r *repo) downloadTip(c *server, o offer, commit plumbing.Hash) error {
	request, room := packp.NewUploadPackRequest(), int64(mostBrowsed)
	if request.Wants = []plumbing.Hash{commit}; o.Capabilities.Supports(capability.Shallow) {
		request.Depth = packp.DepthCommits(1)
	}
	return r.download(c, o, request, func(size int64) error {
		if room -= size; room < 0 {
			return errTooMuchToBrowse
		}
		return nil
	})
}

func (r *repo) below(all listing, folder string) (files []LinkedFile) {
	if all[folder].exists() {
		folder, _ = path.Split(folder)
	} else if folder != "" {
		folder += "/"
	}
	for name, file := range all {
		rest, inside := strings.CutPrefix(name, folder)
		// A submodule has the mode of a link.
		if mode, err := file.mode.ToOSFileMode(); inside && err == nil {
			files = append(files, LinkedFile{Path: rest, Mode: mode, Open: func() (io.ReadCloser, error) {
				blob, err := r.store.EncodedObject(plumbing.BlobObject, file.hash)
				if err := errors.Join(err, r.ctx.Err()); err != nil {
					return nil, err
				}
				return blob.Reader()
			}})
		}
	}
	return files
}

func leadsNowhere(link Link, what string) error {
	return &fault.Error{
		Kind:    fault.NotFound,
		Code:    "git_link_missing",
		Message: fmt.Sprintf("%q leads nowhere: the repository has %s.", tool.Clip(link.String(), 300), what),
		Fix:     "Open the folder in a browser and copy its address again, or give the address of the whole repository.",
	}
}
