package config

import (
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
)

// HostAndPort takes "host" or "host:port" out of whatever form of an address was pasted.
func HostAndPort(typed string) (host string, ok bool) {
	text := strings.ToLower(trim(typed))
	if ip, err := netip.ParseAddr(text); err == nil {
		return ip.String(), true
	}
	if _, err := netip.ParsePrefix(text); err == nil {
		return "", false // A URL would take a range for its first address.
	}
	if !strings.Contains(text, "://") {
		text = "//" + text
	}
	address, err := url.Parse(text)
	if err != nil || address.Hostname() == "" || strings.ContainsAny(address.Host, "*,") {
		return "", false
	}
	if address.Port() == "" {
		return address.Hostname(), true
	}
	port, err := strconv.ParseUint(address.Port(), 10, 16)
	return net.JoinHostPort(address.Hostname(), strconv.FormatUint(port, 10)), err == nil && port > 0
}

func normalisePrivateHost(entry *string) error {
	host, ok := HostAndPort(*entry)
	if !ok {
		return invalid("network.allow_private", fmt.Sprintf("holds %q", *entry), "Give one host in each entry, such as nas.local or 192.168.1.9:3000.")
	}
	*entry = host
	return nil
}
