package server

import (
	"context"

	"joey/internal/git"
)

// GitRepository is a folder of the workspace that git keeps.
type GitRepository struct {
	Path string `json:"path"`
}

// GitDiff is what has changed since the last commit.
type GitDiff struct {
	Diff string `json:"diff"`
}

// GitTokenRequest stores a host's token.
type GitTokenRequest struct {
	User  string `json:"user,omitempty" maxLength:"200" doc:"Only where the host wants a user name with the token"`
	Token string `json:"token" maxLength:"4000"`
}

const gitLogLength = 50

func (s *Server) gitRoutes() {
	type inFolder struct {
		Path string `query:"path" doc:"A folder in the repository. The default is the workspace"`
	}
	type ofFile struct {
		Path string `query:"path" doc:"A folder in the repository. The default is the workspace"`
		File string `query:"file" doc:"A path as the status gives it. The default is every change"`
	}
	type ofHost struct {
		Host string `path:"host"`
	}
	type hostAndToken struct {
		Host string `path:"host" doc:"A name such as github.com, with its port unless that is 443"`
		Body GitTokenRequest
	}
	route(s, "GET /api/git/repositories", "List the workspace's git repositories", func(ctx context.Context, _ *nothing) (List[GitRepository], error) {
		paths, err := s.Git.Repositories(ctx)
		list := List[GitRepository]{Items: []GitRepository{}}
		for _, path := range paths {
			list.Items = append(list.Items, GitRepository{Path: path})
		}
		return list, err
	})
	route(s, "GET /api/git/status", "Show a repository's branch and changed files", func(ctx context.Context, in *inFolder) (*git.RepoStatus, error) {
		return s.Git.Status(ctx, in.Path)
	})
	route(s, "GET /api/git/log", "List a repository's last 50 commits", func(ctx context.Context, in *inFolder) (List[git.RepoCommit], error) {
		commits, err := s.Git.Log(ctx, in.Path, "", gitLogLength)
		return List[git.RepoCommit]{Items: commits}, err
	})
	route(s, "GET /api/git/diff", "Show how files differ from the last commit", func(ctx context.Context, in *ofFile) (GitDiff, error) {
		diff, err := s.Git.Diff(ctx, in.Path, git.DiffOptions{File: in.File})
		return GitDiff{Diff: diff}, err
	})
	route(s, "GET /api/git/tokens", "List the git hosts that have a token", func(context.Context, *nothing) (List[git.HostToken], error) {
		return List[git.HostToken]{Items: s.Git.Tokens()}, nil
	})
	command(s, "PUT /api/git/tokens/{host}", "Store a git host's token", func(ctx context.Context, in *hostAndToken) error {
		return s.Git.SetToken(ctx, in.Host, in.Body.User, in.Body.Token)
	})
	command(s, "DELETE /api/git/tokens/{host}", "Forget a git host's token", func(ctx context.Context, in *ofHost) error {
		return s.Git.DeleteToken(ctx, in.Host)
	})
}
