package config

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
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
	return nil
}

// Key returns the stored key for an endpoint's server.
func (f *File) Key(e llm.Endpoint) string { return f.vault.Get(keyName(e)) }

// SpareKey is Key for a fallback or a route, which may have a key of its own.
func (f *File) SpareKey(e llm.Endpoint) string { return cmp.Or(f.vault.Get(spareKeyName(e)), f.Key(e)) }

func spareKeyName(e llm.Endpoint) string { return keyName(e) + " " + e.Model }

// ForgetKey deletes the stored key for an endpoint's server.
func (f *File) ForgetKey(ctx context.Context, e llm.Endpoint) error {
	return f.vault.Set(ctx, keyName(e), "")
}

// keyName binds a key to its server, so that changing base_url never sends it elsewhere.
func keyName(e llm.Endpoint) string {
	if address, err := url.Parse(e.Address()); err == nil && e.BaseURL != "" {
		if preset, _ := llm.FindProvider(e.Provider); !strings.HasPrefix(preset.BaseURL+"/", address.Scheme+"://"+address.Host+"/") {
			return "llm:" + address.Scheme + "://" + strings.ToLower(address.Host)
		}
	}
	return "llm:" + e.Provider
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

func (f *File) moveSecrets(ctx context.Context, c *Config) (moved bool, err error) {
	move := func(name string, value *string) {
		if *value != "" && err == nil {
			err = f.vault.Set(ctx, name, *value)
			*value, moved = "", true
		}
	}
	move(keyName(c.LLM.Endpoint), &c.LLM.APIKey)
	c.LLM.EachSpare(func(_ string, entry *llm.Endpoint) {
		// Two entries for one server may hold two keys, and neither may be lost.
		if f.SpareKey(*entry) == "" {
			move(keyName(*entry), &entry.APIKey)
		}
		move(spareKeyName(*entry), &entry.APIKey)
	})
	move("telegram", &c.Telegram.Token)
	return moved, err
}
