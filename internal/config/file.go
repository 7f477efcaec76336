package config

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/google/renameio/v2"

	"joey/internal/llm"
	"joey/internal/secret"
)

// File is the config of one data folder.
type File struct {
	path    string
	vault   *secret.Vault
	writeMu sync.Mutex
	current atomic.Pointer[Config]
}

// Open reads config.json in dir and moves any key in it to the vault.
func Open(ctx context.Context, dir string, vault *secret.Vault) (*File, error) {
	f := &File{path: filepath.Join(dir, fileName), vault: vault}
	c, err := f.read()
	if err != nil {
		return nil, err
	}
	moved, err := f.moveSecrets(ctx, &c)
	if err == nil && moved {
		err = f.write(c)
	}
	f.current.Store(new(c.WithDefaults()))
	return f, err
}

const fileName = "config.json"

// Read returns what the file in dir says, without defaults, and changes nothing.
func Read(dir string) (Config, error) { return (&File{path: filepath.Join(dir, fileName)}).read() }

// Get returns the config in force, with defaults and without secrets.
func (f *File) Get() Config { return *f.current.Load() }

// Update changes the file and the config in force, or neither.
// It starts from the file, so that it undoes no edit made by hand since the start.
func (f *File) Update(ctx context.Context, change func(*Settings) error) error {
	f.writeMu.Lock()
	defer f.writeMu.Unlock()
	c, err := f.read()
	if err != nil {
		return err
	}
	// A key typed into the file belongs to the endpoint that stands there, not to the changed one.
	if _, err := f.moveSecrets(ctx, &c); err != nil {
		return err
	}
	before, serversBefore := c.LLM.spares(), c.serverSecrets()
	if err := change(&c.Settings); err != nil {
		return err
	}
	unmask := func(_ string, endpoint *llm.Endpoint) {
		if secret.IsMask(endpoint.APIKey) {
			endpoint.APIKey = ""
		}
	}
	unmask("", &c.LLM.Endpoint)
	c.LLM.EachSpare(unmask)
	for _, value := range c.serverSecrets() {
		if secret.IsMask(*value) {
			*value = ""
		}
	}
	if err := c.normalise(); err != nil {
		return err
	}
	if _, err := f.moveSecrets(ctx, &c); err != nil {
		return err
	}
	if err := f.write(c); err != nil {
		return err
	}
	f.current.Store(new(c.WithDefaults()))
	for name := range serversBefore {
		if c.serverSecrets()[name] == nil && f.vault.Get(name) != "" {
			err = errors.Join(err, f.vault.Set(ctx, name, ""))
		}
	}
	return errors.Join(err, f.releaseKeys(ctx, before, &c.LLM))
}

func (f *File) read() (Config, error) {
	saved, err := os.ReadFile(f.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Config{}, err
	}
	return parse(f.path, saved)
}

func (f *File) write(c Config) error {
	text, err := json.MarshalIndent(c, "", "  ")
	if err != nil {
		return err
	}
	// Replacing a link would leave the key in the file that it points to.
	path, err := filepath.EvalSymlinks(f.path)
	if err != nil {
		path = f.path
	}
	return renameio.WriteFile(path, append(text, '\n'), 0o600, renameio.WithTempDir(filepath.Dir(path)))
}
