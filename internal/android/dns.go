package android

import (
	"context"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// hopTimeout leaves a second server part of the five seconds that Go gives a query.
const hopTimeout = 3 * time.Second

// DNS resolves names without /etc/resolv.conf. It asks Android's own resolver, which follows
// the network and Private DNS, then the configured servers, then those of Termux's resolv.conf.
type DNS struct {
	Socket     string
	Servers    []string
	ResolvConf string

	warnOnce sync.Once
}

// UseDNS makes every lookup of this process go through a DNS with Android's paths.
func UseDNS(servers []string) {
	if Native {
		dns := &DNS{Socket: "/dev/socket/dnsproxyd", Servers: servers, ResolvConf: filepath.Join(Prefix(), "etc/resolv.conf")}
		net.DefaultResolver = dns.Resolver()
	}
}

// Resolver returns a resolver that sends its queries through d.
func (d *DNS) Resolver() *net.Resolver {
	return &net.Resolver{PreferGo: true, Dial: func(ctx context.Context, _, _ string) (net.Conn, error) {
		// Go frames messages as for TCP on any connection that is not a PacketConn.
		ours, theirs := net.Pipe()
		go func() {
			defer func() { _ = ours.Close() }()
			if query, err := readFrame(ours); err == nil {
				if answer, err := d.exchange(ctx, query); err == nil {
					_ = writeFrame(ours, answer)
				}
			}
		}()
		return theirs, nil
	}}
}

func (d *DNS) exchange(ctx context.Context, query []byte) ([]byte, error) {
	answer, err := d.askSystem(ctx, query)
	// An answer of "no" stands: asking elsewhere would go around Private DNS or a VPN.
	if !errors.Is(err, errNoSystemResolver) {
		return answer, err
	}
	servers := d.Servers
	if len(servers) == 0 {
		servers = d.termuxServers()
	}
	for _, server := range servers {
		if answer, err = askServer(ctx, server, query); err == nil {
			break
		}
	}
	return answer, err
}

var errNoSystemResolver = errors.New("the system resolver cannot be used")

func (d *DNS) askSystem(ctx context.Context, query []byte) ([]byte, error) {
	conn, err := dial(ctx, "unix", d.Socket)
	if err != nil {
		return nil, errNoSystemResolver
	}
	defer func() { _ = conn.Close() }()
	var status, size int32
	if _, err := io.WriteString(conn, "resnsend 0 0 "+base64.StdEncoding.EncodeToString(query)+"\x00"); err != nil {
		return nil, errNoSystemResolver
	}
	if err := binary.Read(conn, binary.BigEndian, &status); errors.Is(err, os.ErrDeadlineExceeded) {
		return nil, err
	} else if err != nil { // It hung up on a command that it does not take.
		return nil, errNoSystemResolver
	}
	const highestRcode = 4095
	switch {
	case status < 0:
		return nil, fmt.Errorf("the system resolver failed with errno %d", -status)
	case status > highestRcode: // Android 9 and older answer in text.
		return nil, errNoSystemResolver
	}
	if err := binary.Read(conn, binary.BigEndian, &size); err != nil || size < 0 || size > math.MaxUint16 {
		return nil, errNoSystemResolver
	}
	answer := make([]byte, size)
	_, err = io.ReadFull(conn, answer)
	return answer, err
}

func (d *DNS) termuxServers() []string {
	text, _ := os.ReadFile(d.ResolvConf)
	var servers []string
	for line := range strings.Lines(string(text)) {
		if words := strings.Fields(line); len(words) >= 2 && words[0] == "nameserver" {
			servers = append(servers, net.JoinHostPort(words[1], "53"))
		}
	}
	d.warnOnce.Do(func() {
		slog.Warn("Android's resolver cannot be reached, so names go to the servers in Termux's resolv.conf. Set network.dns to choose others.",
			"servers", servers)
	})
	return servers
}

// askServer uses UDP, and TCP for an answer that did not fit.
func askServer(ctx context.Context, server string, query []byte) ([]byte, error) {
	udp, err := dial(ctx, "udp", server)
	if err != nil {
		return nil, err
	}
	defer func() { _ = udp.Close() }()
	if _, err := udp.Write(query); err != nil {
		return nil, err
	}
	answer := make([]byte, 4096)
	size, err := udp.Read(answer)
	const truncatedBit = 0x02
	if err != nil || answer[2]&truncatedBit == 0 {
		return answer[:size], err
	}
	tcp, err := dial(ctx, "tcp", server)
	if err != nil {
		return nil, err
	}
	defer func() { _ = tcp.Close() }()
	if err := writeFrame(tcp, query); err != nil {
		return nil, err
	}
	return readFrame(tcp)
}

func dial(ctx context.Context, network, address string) (net.Conn, error) {
	conn, err := new(net.Dialer).DialContext(ctx, network, address)
	if err != nil {
		return nil, err
	}
	return conn, conn.SetDeadline(time.Now().Add(hopTimeout))
}

func readFrame(r io.Reader) ([]byte, error) {
	var size uint16
	if err := binary.Read(r, binary.BigEndian, &size); err != nil {
		return nil, err
	}
	message := make([]byte, size)
	_, err := io.ReadFull(r, message)
	return message, err
}

func writeFrame(w io.Writer, message []byte) error {
	_, err := w.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(message))), message...))
	return err
}
