package project

import (
	"context"
	"crypto/rand"

	"joey/internal/store/db"
)

// The ways to present a key.
const (
	KeyParameter = "joey_key"
	KeyHeader    = "X-Joey-Key"
)

// keyName is the key's name in the vault, which also has it redacted from logs and tool results.
func keyName(row db.Project) string { return "project/" + row.ID }

// Links are a project's addresses with its key. They are for the owner alone.
func (s *Service) Links(ctx context.Context, name string) (links []string, err error) {
	err = s.with(ctx, name, func(row db.Project) error {
		for _, address := range s.view(row).Addresses {
			links = append(links, address+"/?"+KeyParameter+"="+s.options.Vault.Get(keyName(row)))
		}
		return nil
	})
	return links, err
}

// RotateKey gives a project a new key, and cuts off the links, cookies and connections of the old one.
func (s *Service) RotateKey(ctx context.Context, name string) error {
	return s.with(ctx, name, func(row db.Project) error {
		key, err := s.newKey(ctx, row)
		if site := s.sites[row.ID]; err == nil && site != nil {
			site.door.setKey(key)
		}
		return err
	})
}

func (s *Service) newKey(ctx context.Context, row db.Project) (string, error) {
	key := rand.Text()
	return key, s.options.Vault.Set(ctx, keyName(row), key)
}
