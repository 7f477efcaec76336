package access

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"golang.org/x/text/width"

	"joey/internal/fault"
)

const (
	offerLifetime = 10 * time.Minute
	// codeTries wrong guesses void every code. Links are too long to guess, and stay valid,
	// so another app cannot keep the owner from pairing.
	codeTries = 5
	maxOffers = 8
)

// Offer lets one page pair, by the secret in a link or by a short code.
type Offer struct {
	Secret    string    `json:"-"`
	Code      string    `json:"code"`
	ExpiresAt time.Time `json:"expires_at"`

	misses int
}

// Pairing trades offers for tokens.
type Pairing struct {
	tokens *Tokens

	mu     sync.Mutex
	offers []*Offer
}

// NewPairing returns a pairing with no offers.
func NewPairing(tokens *Tokens) *Pairing { return &Pairing{tokens: tokens} }

// Offer makes a one-time offer.
func (p *Pairing) Offer() Offer {
	number, _ := rand.Int(rand.Reader, big.NewInt(1e8))
	digits := fmt.Sprintf("%08d", number)
	offer := &Offer{Secret: rand.Text(), Code: digits[:4] + "-" + digits[4:], ExpiresAt: time.Now().Add(offerLifetime).Round(0)}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.offers = append(p.offers[max(len(p.offers)-maxOffers+1, 0):], offer)
	return *offer
}

// Withdraw voids every offer.
func (p *Pairing) Withdraw() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.offers = nil
}

// Redeem uses up the offer that proof belongs to, and issues an owner token for a page.
func (p *Pairing) Redeem(ctx context.Context, proof, name string) (Issued, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.offers = slices.DeleteFunc(p.offers, func(offer *Offer) bool { return time.Now().After(offer.ExpiresAt) })
	for i, offer := range p.offers {
		if same(proof, offer.Secret) || offer.misses < codeTries && same(proof, offer.Code) {
			issued, err := p.tokens.issue(ctx, Device{Name: name, Scope: Owner, Paired: true})
			if err == nil {
				p.offers = slices.Delete(p.offers, i, i+1)
			}
			return issued, err
		}
	}
	for _, offer := range p.offers {
		offer.misses++
	}
	return Issued{}, &fault.Error{
		Kind:    fault.Unauthorized,
		Code:    "pairing_failed",
		Message: "That link or code is wrong, used, over ten minutes old, or was voided by five wrong tries.",
		Fix:     "Run `joey open` for a new one.",
	}
}

// same ignores the spaces and dashes that people type, and takes constant time.
func same(typed, expected string) bool {
	plain := func(text string) []byte {
		return []byte(strings.Map(func(r rune) rune {
			if unicode.IsSpace(r) || unicode.Is(unicode.Pd, r) {
				return -1
			}
			return r
		}, width.Narrow.String(text)))
	}
	return subtle.ConstantTimeCompare(plain(typed), plain(expected)) == 1
}
