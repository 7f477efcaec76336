// Package git keeps repositories in the workspace.
package git

import (
	"context"
	"errors"

	_ "github.com/go-git/go-git/v5/plumbing/format/gitignore" // Linked for what follows.
	_ "github.com/go-git/go-git/v5/plumbing/object"           // Linked for what follows.
	_ "github.com/go-git/go-git/v5/plumbing/protocol/packp"   // Linked for what follows.
	_ "github.com/go-git/go-git/v5/storage/filesystem"        // Linked for what follows.
)

type Service struct{}

type DiffOptions struct{ File string }

func (*Service) Repositories(context.Context) ([]string, error) { return nil, errors.ErrUnsupported }
func (*Service) Status(context.Context, string) (*RepoStatus, error) {
	return nil, errors.ErrUnsupported
}

func (*Service) Log(context.Context, string, string, int) ([]RepoCommit, error) {
	return nil, errors.ErrUnsupported
}

func (*Service) Diff(context.Context, string, DiffOptions) (string, error) {
	return "", errors.ErrUnsupported
}
func (*Service) Tokens() []HostToken                                    { return []HostToken{} }
func (*Service) SetToken(context.Context, string, string, string) error { return errors.ErrUnsupported }
func (*Service) DeleteToken(context.Context, string) error              { return errors.ErrUnsupported }
