// Package netguard is the HTTP client for addresses that a model chooses.
//
// It connects only to the public internet and to the hosts that the owner has listed, and never to
// Joey's own port. The address is judged as it is dialled, so neither a redirect nor a name that
// resolves to something else the second time gets past. It uses no proxy, which would hide that address.
package netguard

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"code.dny.dev/ssrf"

	"joey/internal/fault"
)

const (
	connectTime = 20 * time.Second
	idleTime    = 45 * time.Second
)

// Guard knows the exceptions.
type Guard struct {
	// Listed returns network.allow_private: hosts in lower case, each with or without a port.
	Listed  func() []string
	OwnPort int
}

// Client returns a client with connections of its own. Close the idle ones when the work is done.
func (g Guard) Client() *http.Client {
	return &http.Client{Transport: checked{g, &http.Transport{DialContext: g.dial, TLSHandshakeTimeout: connectTime, IdleConnTimeout: idleTime}}}
}

type checked struct {
	guard Guard
	*http.Transport
}

func (c checked) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := c.guard.CheckScheme(request.URL); err != nil {
		if request.Body != nil {
			_ = request.Body.Close()
		}
		return nil, err
	}
	return c.Transport.RoundTrip(request)
}

// CheckScheme refuses anything but HTTPS, and plain HTTP to a listed host.
func (g Guard) CheckScheme(address *url.URL) error {
	if address.Scheme == "https" || address.Scheme == "http" && g.lists(address.Hostname(), Port(address)) {
		return nil
	}
	return &fault.Error{
		Kind:    fault.Denied,
		Code:    "address_not_https",
		Message: "The address does not use HTTPS, so others could read or change what is sent.",
		Fix:     "Use an https:// address. For a server of their own, the owner can list it in Settings > Workspace (network.allow_private).",
	}
}

// Port is the port that an HTTP or HTTPS address leads to.
func Port(address *url.URL) string {
	switch {
	case address.Port() != "":
		return address.Port()
	case address.Scheme == "http":
		return "80"
	}
	return "443"
}

func (g Guard) dial(ctx context.Context, network, address string) (net.Conn, error) {
	host, _, _ := net.SplitHostPort(address)
	dialer := net.Dialer{Timeout: connectTime, Control: func(_, resolved string, _ syscall.RawConn) error {
		to, err := netip.ParseAddrPort(resolved)
		if err != nil {
			return err
		}
		return g.Check(host, to)
	}}
	return dialer.DialContext(ctx, network, address)
}

// Check says whether a host, which has resolved to an address, may be dialled.
func (g Guard) Check(host string, to netip.AddrPort) error {
	ip, port := to.Addr().Unmap().WithZone(""), strconv.Itoa(int(to.Port()))
	// On a mobile network without IPv4, this is how an IPv4 host is reached.
	if ssrf.IPv6NAT64Prefix.Contains(ip) {
		ip = netip.AddrFrom4([4]byte(ip.AsSlice()[12:]))
	}
	switch {
	// The phone may have a public address too, and Android does not say which.
	case int(to.Port()) == g.OwnPort:
		return &fault.Error{
			Kind:    fault.Denied,
			Code:    "address_own",
			Message: fmt.Sprintf("Port %s is Joey's own, which no tool may connect to.", port),
			Fix:     "Use a server on another port.",
		}
	case ssrf.New().SafeAddr(ip) == nil, g.lists(host, port), g.lists(ip.String(), port):
		return nil
	}
	return &fault.Error{
		Kind:    fault.Denied,
		Code:    "address_private",
		Message: fmt.Sprintf("%s is on this device or a private network.", net.JoinHostPort(ip.String(), port)),
		Fix:     "If it is a server of their own, the owner can list it in Settings > Workspace (network.allow_private).",
	}
}

func (g Guard) lists(host, port string) bool {
	listed, host := g.Listed(), strings.ToLower(host)
	return slices.Contains(listed, host) || slices.Contains(listed, net.JoinHostPort(host, port))
}
