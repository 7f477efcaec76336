package project

import (
	"net"
	"net/http"
	"net/http/httptest"
	"testing"
)

// The daemon's tests can come only from loopback, so these requests are handed to the door with no network.
func TestAPassWorksOnlyWhereItWasGiven(t *testing.T) {
	d := &door{ownHost: "own.localhost", port: 4000, lan: true, inside: http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})}
	d.setKey("the-key")
	conn, _ := net.Pipe()
	ask := func(address, from, cookie string) *httptest.ResponseRecorder {
		request, reply := httptest.NewRequestWithContext(withConn(t.Context(), conn), http.MethodGet, address, nil), httptest.NewRecorder()
		request.RemoteAddr, request.Header = from, http.Header{"Accept": {"text/html"}, "Cookie": {cookie}}
		d.ServeHTTP(reply, request)
		return reply
	}
	const phone, laptop = "http://192.0.2.1:4000/", "192.0.2.2:5000"
	cookie, err := http.ParseSetCookie(ask(phone+"?joey_key=the-key", laptop, "").Header().Get("Set-Cookie"))
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range []struct {
		claim, address, from string
		status               int
	}{
		{"the laptop gets in", phone, "192.0.2.2:5001", http.StatusOK},
		{"another device does not", phone, "192.0.2.3:5000", http.StatusUnauthorized},
		{"nor does an app on the phone that was sent the cookie", phone, "192.0.2.1:5000", http.StatusUnauthorized},
		{"nor that app through loopback", phone, "127.0.0.1:5000", http.StatusUnauthorized},
		{"nor with the pass as a key", phone + "?joey_key=" + cookie.Value, "127.0.0.1:5000", http.StatusUnauthorized},
		{"it is for one host", "http://own.localhost:4000/", laptop, http.StatusUnauthorized},
	} {
		if got := ask(row.address, row.from, cookie.Name+"="+cookie.Value).Code; got != row.status {
			t.Errorf("%s: status %d, want %d", row.claim, got, row.status)
		}
	}
}
