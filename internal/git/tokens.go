package git

import (
	"context"
	"fmt"
	"net"
	"net/url"
	"strings"
	"unicode"

	"joey/internal/config"
	"joey/internal/fault"
	"joey/internal/netguard"
	"joey/internal/secret"
)

// tokenPrefix is followed by host/user in a secret's name. A user is kept there since a secret is hidden wherever it occurs.
const tokenPrefix = "git/"

// tokenHost has a port unless that is 443, so that a token for HTTPS never goes to the same name in the clear.
func tokenHost(typed string) (string, error) {
	if unescaped, err := url.PathUnescape(typed); err == nil {
		typed = unescaped
	}
	host, ok := config.HostAndPort(typed)
	if !ok {
		return "", badToken("the host must be a name such as github.com")
	}
	if name, port, _ := net.SplitHostPort(host); port == "443" {
		return name, nil
	}
	return host, nil
}

// hostOf is what an address's token is stored under. For plain HTTP to port 443, that is a name which no token has.
func hostOf(address *url.URL) string {
	host := net.JoinHostPort(address.Hostname(), netguard.Port(address))
	if address.Scheme == "https" || address.Port() != "443" {
		host, _ = tokenHost(host)
	}
	return host
}

func badToken(why string) error {
	return &fault.Error{Kind: fault.Invalid, Code: "git_token_unfit", Message: fmt.Sprintf("The token was not stored: %s.", why), Fix: "Mend that, and save it again."}
}

// token is empty for a host that has none.
func (s *Service) token(host string) (user, token string) {
	prefix := tokenPrefix + host + "/"
	for _, name := range s.Vault.Names(prefix) {
		user, token = strings.TrimPrefix(name, prefix), s.Vault.Get(name)
	}
	return user, token
}

// Tokens lists the hosts that have one.
func (s *Service) Tokens() []HostToken {
	tokens := []HostToken{}
	for _, name := range s.Vault.Names(tokenPrefix) {
		host, user, _ := strings.Cut(strings.TrimPrefix(name, tokenPrefix), "/")
		tokens = append(tokens, HostToken{Host: host, User: user, Token: secret.Mask(s.Vault.Get(name))})
	}
	return tokens
}

// SetToken stores a host's one token. A masked token stands for the one that is there.
func (s *Service) SetToken(ctx context.Context, host, user, token string) error {
	host, err := tokenHost(host)
	if err != nil {
		return err
	}
	unseen := func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsPrint(r) }
	if user, token = strings.TrimFunc(user, unseen), strings.TrimFunc(token, unseen); secret.IsMask(token) {
		_, token = s.token(host)
	}
	switch {
	case token == "" || strings.ContainsFunc(token, unicode.IsControl):
		return badToken("it is empty, or has more than one line")
	case strings.Contains(user, ":") || strings.ContainsFunc(user, unicode.IsControl):
		return badToken("the user name has a colon or more than one line")
	}
	name := tokenPrefix + host + "/" + user
	if err := s.Vault.Set(ctx, name, token); err != nil {
		return err
	}
	return s.forget(ctx, host, name)
}

// DeleteToken forgets a host's token, if it has one.
func (s *Service) DeleteToken(ctx context.Context, host string) error {
	host, err := tokenHost(host)
	if err != nil {
		return err
	}
	return s.forget(ctx, host, "")
}

func (s *Service) forget(ctx context.Context, host, except string) error {
	for _, name := range s.Vault.Names(tokenPrefix + host + "/") {
		if name != except {
			if err := s.Vault.Set(ctx, name, ""); err != nil {
				return err
			}
		}
	}
	return nil
}
