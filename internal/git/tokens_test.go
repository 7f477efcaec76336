package git

import (
	"net/url"
	"testing"
)

func TestATokenForHTTPSIsNotChosenForPlainHTTP(t *testing.T) {
	for address, wanted := range map[string]string{
		"https://git.example": "git.example", "https://git.example:443": "git.example", "http://git.example:3000": "git.example:3000",
		"http://git.example": "git.example:80", "http://git.example:443": "git.example:443",
	} {
		if parsed, _ := url.Parse(address); hostOf(parsed) != wanted {
			t.Errorf("%s takes the token of %s", address, hostOf(parsed))
		}
	}
}
