package config

import (
	"cmp"
	"fmt"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"
	// Android has no zone files where Go looks.
	_ "time/tzdata"
	"unicode"

	"joey/internal/fault"
	"joey/internal/llm"
)

func invalid(key, problem, fix string) error {
	return &fault.Error{Kind: fault.Invalid, Code: "config_value", Message: fmt.Sprintf("A setting cannot be used: %s.", key+" "+problem), Fix: fix}
}

// normalise cleans what people paste, and refuses what cannot be meant.
func (c *Config) normalise() error {
	errs := []error{
		NormaliseEndpoint("llm", &c.LLM.Endpoint),
		within("llm.context_window", c.LLM.ContextWindow, 2048, 100_000_000),
		within("llm.timeout", c.LLM.Timeout, 1, 3600),
		within("agent.max_steps", c.Agent.MaxSteps, 1, 200),
		within("server.approval_timeout", c.Server.ApprovalTimeout, 1, 86400),
		oneOf("permissions.mode", &c.Permissions.Mode, Approve, Auto, Chat),
		oneOf("power.wake_lock", &c.Power.WakeLock, WakeAuto, WakeSaver, WakeAlways),
		normaliseZone(&c.Identity.Timezone),
	}
	errs = append(errs, c.LLM.normalise(), c.Identity.normalise(), c.Workspace.normalise(), c.Python.normalise(), c.Knowledge.normalise())
	if c.Budget.DailyUSD < 0 || c.Budget.CeilingUSD < 0 {
		errs = append(errs, invalid("budget", "is negative", "Give an amount in dollars, or 0 for no limit."))
	}
	for i := range c.Server.Hosts {
		errs = append(errs, normaliseHost(&c.Server.Hosts[i]))
	}
	for i := range c.Network.DNS {
		errs = append(errs, normaliseNameServer(&c.Network.DNS[i]))
	}
	for i := range c.Network.AllowPrivate {
		errs = append(errs, normalisePrivateHost(&c.Network.AllowPrivate[i]))
	}
	c.Telegram.Token = trim(c.Telegram.Token)
	return cmp.Or(errs...)
}

// trim also drops the zero-width characters that come along when text is copied from a page.
func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
}

func within(key string, value, least, most int) error {
	if value != 0 && (value < least || value > most) {
		return invalid(key, fmt.Sprintf("is %d", value), fmt.Sprintf("Give a number from %d to %d.", least, most))
	}
	return nil
}

// NormaliseEndpoint cleans an endpoint in place. Faults call it by the name key.
func NormaliseEndpoint(key string, e *llm.Endpoint) error {
	e.Provider, e.Model = strings.ToLower(trim(e.Provider)), trim(e.Model)
	e.APIKey = trim(strings.TrimPrefix(trim(e.APIKey), "Bearer "))
	e.BaseURL = strings.TrimRight(trim(e.BaseURL), "/")
	for _, operation := range []string{"/chat/completions", "/messages", "/responses", "/api/chat"} {
		e.BaseURL = strings.TrimRight(strings.TrimSuffix(e.BaseURL, operation), "/")
	}
	if e.Provider == "" && e.BaseURL != "" {
		e.Provider = llm.Custom
	}

	_, known := llm.FindProvider(e.Provider)
	address, err := url.Parse(e.BaseURL)
	switch {
	case e.Provider == "" && e.APIKey != "":
		return invalid(key+".api_key", "is set without a provider", "Set "+key+".provider too.")
	case e.Provider != "" && !known:
		var ids []string
		for _, preset := range llm.Providers {
			ids = append(ids, preset.ID)
		}
		return invalid(key+".provider", fmt.Sprintf("is %q", e.Provider), "Use one of: "+strings.Join(ids, ", ")+".")
	case strings.ContainsFunc(e.APIKey, func(r rune) bool { return r < ' ' || r > '~' }):
		return invalid(key+".api_key", "holds a line break or a character that no key has", "Copy the key again.")
	case e.BaseURL == "" && e.Provider != llm.Custom:
		return nil
	case e.BaseURL == "":
		return invalid(key+".base_url", "is missing", "The provider custom needs one, like http://127.0.0.1:8080/v1.")
	case err != nil || address.Hostname() == "" || (address.Scheme != "http" && address.Scheme != "https"):
		return invalid(key+".base_url", "is not a web address", "Write it in full, like http://127.0.0.1:8080/v1.")
	case address.User != nil || strings.ContainsAny(e.BaseURL, "?#"):
		return invalid(key+".base_url", "holds a password, ? or #", "Give the address alone, and put any key in api_key.")
	}
	return nil
}

func oneOf[Word ~string](key string, word *Word, first, second, third Word) error {
	*word = Word(strings.ToLower(trim(string(*word))))
	if !slices.Contains([]Word{"", first, second, third}, *word) {
		return invalid(key, fmt.Sprintf("is %q", *word), fmt.Sprintf("Use %s, %s or %s.", first, second, third))
	}
	return nil
}

func normaliseZone(name *string) error {
	*name = trim(*name)
	if _, err := time.LoadLocation(*name); err != nil {
		return invalid("identity.timezone", fmt.Sprintf("is %q, which is no time zone", *name), "Use a name such as Europe/Berlin.")
	}
	return nil
}

// normaliseHost takes the host name out of whatever form of an address was pasted.
func normaliseHost(host *string) error {
	text := strings.ToLower(trim(*host))
	if _, err := netip.ParseAddr(text); err == nil {
		*host = text // A URL would take the end of a bare IPv6 address for a port.
		return nil
	}
	if !strings.Contains(text, "://") {
		text = "//" + text
	}
	address, err := url.Parse(text)
	if err != nil || address.Hostname() == "" || strings.Contains(text, "*") {
		return invalid("server.hosts", fmt.Sprintf("holds %q", *host), "Give whole host names, such as joey.example.com.")
	}
	*host = address.Hostname()
	return nil
}

func normaliseNameServer(server *string) error {
	*server = trim(*server)
	if address, err := netip.ParseAddr(*server); err == nil {
		*server = netip.AddrPortFrom(address, 53).String()
	}
	if _, err := netip.ParseAddrPort(*server); err != nil {
		return invalid("network.dns", fmt.Sprintf("holds %q", *server), "Give IP addresses, with or without a port.")
	}
	return nil
}
