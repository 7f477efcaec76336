package export

import (
	"context"
	"encoding/json"
	"errors"
)

const (
	secretsPart = "secrets"
	// Secrets wait in memory, since the staged database is not encrypted.
	mostSecrets, mostSecretBytes = 10_000, 16 << 10
)

type namedSecret struct {
	Name  word `json:"name"`
	Value word `json:"value"`
}

func (s *Service) eachSecret(put func(any) error) error {
	for _, name := range s.Vault.Names("") {
		if value := s.Vault.Get(name); value != "" {
			if err := put(&namedSecret{word(name), word(value)}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a *arrival) readSecret(in *reader) error {
	if !a.options.Secrets {
		count(a.report.Skipped, secretsPart, 1)
		return in.decode(new(json.RawMessage))
	}
	var secret namedSecret
	if err := in.item(&secret); err != nil {
		return err
	}
	if in.place > mostSecrets || len(secret.Name)+len(secret.Value) > mostSecretBytes {
		return in.flawed(errors.New("there can be 10,000 secrets, of up to 16 KiB each"))
	}
	a.secrets[string(secret.Name)] = string(secret.Value)
	return nil
}

func (a *arrival) addSecrets(ctx context.Context) error {
	for name := range a.secrets {
		if a.Vault.Get(name) == "" {
			count(a.report.Added, secretsPart, 1)
		} else {
			count(a.report.Skipped, secretsPart, 1)
		}
	}
	if a.trial {
		return nil
	}
	return a.Vault.Add(ctx, a.secrets)
}
