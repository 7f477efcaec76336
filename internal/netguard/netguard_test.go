package netguard_test

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"

	"joey/internal/fault/faulttest"
	"joey/internal/netguard"
)

func listing(hosts ...string) netguard.Guard {
	return netguard.Guard{Listed: func() []string { return hosts }, OwnPort: 8787}
}

// Nothing here is dialled: the table is put to the check alone.
func TestOnlyPublicAndListedAddressesPass(t *testing.T) {
	guard := listing("nas.example", "pi.example:3000", "192.168.1.9", "127.0.0.1:9001", "fd00::9", "[fd00::7]:3000", "127.0.0.1:8787")
	const private, own = "address_private", "address_own"
	for _, row := range []struct{ host, to, code string }{
		{"a.example", "93.184.215.14:443", ""},
		{"a.example", "93.184.215.14:3000", ""},
		{"a.example", "[2606:2800:21f::1]:443", ""},
		{"a.example", "[64:ff9b::5db8:d70e]:443", ""},
		{"a.example", "127.0.0.1:443", private},
		{"a.example", "127.8.8.8:9001", private},
		{"a.example", "0.0.0.0:443", private},
		{"a.example", "10.1.2.3:443", private},
		{"a.example", "172.31.0.1:443", private},
		{"a.example", "192.168.1.1:443", private},
		{"a.example", "100.100.100.200:443", private},
		{"a.example", "169.254.169.254:80", private},
		{"a.example", "224.0.0.1:443", private},
		{"a.example", "[::1]:443", private},
		{"a.example", "[::]:443", private},
		{"a.example", "[::ffff:10.0.0.1]:443", private},
		{"a.example", "[64:ff9b::a9fe:a9fe]:443", private},
		{"a.example", "[2002:a00:1::]:443", private},
		{"a.example", "[fe80::1%wlan0]:443", private},
		{"a.example", "[fd00:ec2::254]:443", private},
		{"NAS.example", "10.0.0.2:22", ""},
		{"sub.nas.example", "10.0.0.2:443", private},
		{"pi.example", "10.0.0.3:3000", ""},
		{"pi.example", "10.0.0.3:3001", private},
		{"a.example", "192.168.1.9:443", ""},
		{"localhost", "127.0.0.1:9001", ""},
		{"fd00::9", "[fd00::9]:443", ""},
		{"fd00::7", "[fd00::7]:3000", ""},
		{"127.0.0.1", "127.0.0.1:8787", own},
		{"nas.example", "10.0.0.2:8787", own},
		{"a.example", "[2606:2800:21f::1]:8787", own},
	} {
		t.Run(row.host+" "+row.to, func(t *testing.T) {
			if err := guard.Check(row.host, netip.MustParseAddrPort(row.to)); row.code == "" {
				faulttest.OK(t, err)
			} else {
				faulttest.Want(t, err, row.code)
			}
		})
	}
}

func TestEveryHopIsChecked(t *testing.T) {
	var reached atomic.Int32
	hidden := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Add(1) }))
	defer hidden.Close()
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.URL.Query().Get("to"), http.StatusFound)
	}))
	defer front.Close()
	get := func(guard netguard.Guard, address string) error {
		client := guard.Client()
		defer client.CloseIdleConnections()
		response, err := client.Get(address)
		if err == nil {
			err = response.Body.Close()
		}
		return err
	}
	overTLS := strings.Replace(hidden.URL, "http:", "https:", 1)
	guard, all := listing(front.Listener.Addr().String()), listing("127.0.0.1")
	own := netguard.Guard{Listed: all.Listed, OwnPort: int(netip.MustParseAddrPort(hidden.Listener.Addr().String()).Port())}
	for _, by := range []string{"", front.URL + "?to="} {
		faulttest.Want(t, get(guard, by+hidden.URL), "address_not_https")
		faulttest.Want(t, get(guard, by+overTLS), "address_private", "network.allow_private")
		faulttest.Want(t, get(own, by+hidden.URL), "address_own")
	}
	faulttest.OK(t, get(all, front.URL+"?to="+hidden.URL))
	if reached.Load() != 1 {
		t.Errorf("the server was reached %d times, want only the once that it was listed", reached.Load())
	}
}
