package android

import (
	"bufio"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"joey/internal/fault/faulttest"
)

// respond answers a query for one A record with 192.0.2.last.
func respond(query []byte, last byte) []byte {
	const header, typeAndClass = 12, 4
	answer := slices.Clone(query[:header+slices.Index(query[header:], 0)+1+typeAndClass])
	copy(answer[2:], []byte{0x81, 0x80, 0, 1, 0, 1, 0, 0, 0, 0})
	return append(answer, 0xc0, header, 0, 1, 0, 1, 0, 0, 0, 60, 0, 4, 192, 0, 2, last)
}

func accept(t *testing.T, listener net.Listener, serve func(net.Conn)) {
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			serve(conn)
			_ = conn.Close()
		}
	}()
}

// systemResolver plays Android's resolver on a socket of the test's own.
func systemResolver(t *testing.T, path string, reply func(query []byte) []byte) {
	listener, err := net.Listen("unix", path)
	faulttest.OK(t, err)
	accept(t, listener, func(conn net.Conn) {
		command, _ := bufio.NewReader(conn).ReadString(0)
		query, err := base64.StdEncoding.DecodeString(strings.TrimSuffix(strings.TrimPrefix(command, "resnsend 0 0 "), "\x00"))
		if err != nil || !strings.HasPrefix(command, "resnsend 0 0 ") {
			t.Errorf("bad command %q", command)
			return
		}
		_, _ = conn.Write(reply(query))
	})
}

// nameServer answers 192.0.2.2 by UDP, or says that the answer is too long and gives 192.0.2.3 by TCP.
func nameServer(t *testing.T, truncates bool) string {
	tcp, err := net.Listen("tcp", "127.0.0.1:0")
	faulttest.OK(t, err)
	accept(t, tcp, func(conn net.Conn) {
		if query, err := readFrame(conn); err == nil {
			_ = writeFrame(conn, respond(query, 3))
		}
	})
	udp, err := net.ListenPacket("udp", tcp.Addr().String())
	if err != nil {
		return nameServer(t, truncates) // That port is free for TCP only.
	}
	t.Cleanup(func() { _ = udp.Close() })
	go func() {
		query := make([]byte, 512)
		for size, from, err := udp.ReadFrom(query); err == nil; size, from, err = udp.ReadFrom(query) {
			answer := respond(query[:size], 2)
			if truncates {
				answer[2] |= 0x02
			}
			_, _ = udp.WriteTo(answer, from)
		}
	}()
	return tcp.Addr().String()
}

func TestLookup(t *testing.T) {
	framed := func(status int32, answer []byte) []byte {
		head, _ := binary.Append(nil, binary.BigEndian, []int32{status, int32(len(answer))})
		return append(head, answer...)
	}
	for claim, row := range map[string]struct {
		system    func(query []byte) []byte
		truncates bool
		want      string
	}{
		"Android's resolver comes first": {func(query []byte) []byte { return framed(0, respond(query, 1)) }, false, "[192.0.2.1]"},
		"its failure stands":             {func([]byte) []byte { return framed(-1, nil) }, false, "[]"},
		"Android 9 does not know how":    {func([]byte) []byte { return []byte("500 Command not recognized\x00") }, false, "[192.0.2.2]"},
		"it hangs up":                    {func([]byte) []byte { return nil }, false, "[192.0.2.2]"},
		"there is none":                  {nil, false, "[192.0.2.2]"},
		"a long answer comes by TCP":     {nil, true, "[192.0.2.3]"},
	} {
		dns := &DNS{Socket: filepath.Join(t.TempDir(), "dns"), Servers: []string{nameServer(t, row.truncates)}}
		if row.system != nil {
			systemResolver(t, dns.Socket, row.system)
		}
		if got, err := dns.Resolver().LookupNetIP(t.Context(), "ip4", "joey.test."); fmt.Sprint(got) != row.want {
			t.Errorf("%s: got %v and %v, want %s", claim, got, err, row.want)
		}
	}
}

func TestTermuxServers(t *testing.T) {
	dns := &DNS{ResolvConf: filepath.Join(t.TempDir(), "resolv.conf")}
	faulttest.OK(t, os.WriteFile(dns.ResolvConf, []byte("# nameserver 192.0.2.9\nnameserver 192.0.2.1\r\nnameserver\t2001:db8::1"), 0o600))
	if got := dns.termuxServers(); !slices.Equal(got, []string{"192.0.2.1:53", "[2001:db8::1]:53"}) {
		t.Errorf("got %q", got)
	}
}
