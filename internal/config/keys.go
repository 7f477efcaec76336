package config

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"

	"joey/internal/llm"
)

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

// JupyterToken returns the stored token for the Jupyter server at a normalised address.
func (f *File) JupyterToken(address string) string { return f.vault.Get(jupyterTokenName(address)) }

func jupyterTokenName(address string) string { return "jupyter:" + address }

// RAGFlowKey returns the stored key for the RAGFlow server at a normalised address.
func (f *File) RAGFlowKey(address string) string { return f.vault.Get(ragflowKeyName(address)) }

func ragflowKeyName(address string) string { return "ragflow:" + address }

// serverSecrets are the secrets that belong to one address each, by their names in the vault.
func (c *Config) serverSecrets() map[string]*string {
	return map[string]*string{
		jupyterTokenName(c.Python.JupyterURL):  &c.Python.JupyterToken,
		ragflowKeyName(c.Knowledge.RAGFlowURL): &c.Knowledge.RAGFlowKey,
	}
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
		// Two entries for one server may hold two keys, and neither may be lost. The first also serves those that bring none.
		if shared := entry.APIKey; f.Key(*entry) == "" {
			move(keyName(*entry), &shared)
		}
		move(spareKeyName(*entry), &entry.APIKey)
	})
	for name, value := range c.serverSecrets() {
		move(name, value)
	}
	move("telegram", &c.Telegram.Token)
	return moved, err
}

func (l *LLM) spares() (endpoints []llm.Endpoint) {
	l.EachSpare(func(_ string, endpoint *llm.Endpoint) { endpoints = append(endpoints, *endpoint) })
	return endpoints
}

// releaseKeys forgets the keys of fallbacks and routes that are gone. One whose model was changed keeps its key.
func (f *File) releaseKeys(ctx context.Context, before []llm.Endpoint, now *LLM) (err error) {
	after := now.spares()
	for _, old := range before {
		if slices.ContainsFunc(after, func(e llm.Endpoint) bool { return spareKeyName(e) == spareKeyName(old) }) {
			continue
		}
		onServer := func(e llm.Endpoint) bool { return keyName(e) == keyName(old) }
		heir := slices.IndexFunc(after, func(e llm.Endpoint) bool {
			return onServer(e) && !slices.Contains(before, e) && f.vault.Get(spareKeyName(e)) == ""
		})
		own := f.vault.Get(spareKeyName(old))
		if heir >= 0 {
			err = errors.Join(err, f.vault.Set(ctx, spareKeyName(after[heir]), own))
		}
		err = errors.Join(err, f.vault.Set(ctx, spareKeyName(old), ""))
		if own == f.Key(old) && !onServer(now.Endpoint) && !slices.ContainsFunc(after, onServer) {
			err = errors.Join(err, f.ForgetKey(ctx, old))
		}
	}
	return err
}
