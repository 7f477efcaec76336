// Package secret keeps keys and tokens encrypted at rest, and removes them from text.
//
// The database holds only ciphertext. Its key is a separate file that only the owner can read.
package secret

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/google/renameio/v2"

	"joey/internal/fault"
	"joey/internal/store"
	"joey/internal/store/db"
)

const (
	keyFile = "secret.key"
	keySize = 32
)

// Vault holds named secrets.
type Vault struct {
	store    *store.Store
	cipher   cipher.AEAD
	redactor *Redactor

	mu     sync.RWMutex
	values map[string]string
}

// Open unseals the stored secrets with the key file in dir, and teaches them to redactor.
func Open(ctx context.Context, dir string, database *store.Store, redactor *Redactor) (*Vault, error) {
	rows, err := database.Read.ListSecrets(ctx)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, keyFile)
	key, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		// Whatever an earlier key sealed stays in the database, should that key come back.
		key, rows = make([]byte, keySize), nil
		_, _ = rand.Read(key)
		err = renameio.WriteFile(path, key, 0o600, renameio.WithTempDir(dir))
	}
	if err != nil {
		return nil, err
	}
	block, err := aes.NewCipher(key)
	if err != nil || len(key) != keySize {
		return nil, &fault.Error{
			Code:    "secret_key_damaged",
			Message: fmt.Sprintf("The key file %s is damaged.", path),
			Fix:     "Restore it, or delete it and enter your API keys again.",
			Cause:   err,
		}
	}
	v := &Vault{store: database, redactor: redactor, values: map[string]string{}}
	if v.cipher, err = cipher.NewGCMWithRandomNonce(block); err != nil {
		return nil, err
	}
	for _, row := range rows {
		// A secret sealed under another key reads as unset, and the owner is asked for it again.
		if value, err := v.cipher.Open(nil, nil, row.Sealed, []byte(row.Name)); err == nil {
			v.values[row.Name] = string(value)
			redactor.Learn(string(value))
		}
	}
	return v, nil
}

// Get returns the named secret, or "" if there is none.
func (v *Vault) Get(name string) string {
	v.mu.RLock()
	defer v.mu.RUnlock()
	return v.values[name]
}

// Names lists, in order, the secrets whose names start with prefix.
func (v *Vault) Names(prefix string) []string {
	v.mu.RLock()
	defer v.mu.RUnlock()
	var names []string
	for name, value := range v.values {
		if value != "" && strings.HasPrefix(name, prefix) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Set stores a secret, so that it survives the loss of power. An empty value deletes it.
func (v *Vault) Set(ctx context.Context, name, value string) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.put(ctx, map[string]string{name: value})
}

// Add stores, all or none, those of the secrets whose names are free.
func (v *Vault) Add(ctx context.Context, secrets map[string]string) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	fresh := maps.Clone(secrets)
	maps.DeleteFunc(fresh, func(name, _ string) bool { return v.values[name] != "" })
	if len(fresh) == 0 {
		return nil
	}
	return v.put(ctx, fresh)
}

func (v *Vault) put(ctx context.Context, secrets map[string]string) error {
	var changes []store.Change
	for name, value := range secrets {
		v.redactor.Learn(value)
		changes = append(changes, func(ctx context.Context, q *db.Queries) error {
			if value == "" {
				return q.DeleteSecret(ctx, name)
			}
			return q.PutSecret(ctx, db.PutSecretParams{Name: name, Sealed: v.cipher.Seal(nil, nil, []byte(value), []byte(name))})
		})
	}
	err := v.store.WriteSynced(ctx, changes...)
	if err == nil {
		maps.Copy(v.values, secrets)
	}
	return err
}
