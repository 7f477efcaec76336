package access_test

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/text/width"

	"joey/internal/access"
	"joey/internal/fault/faulttest"
	"joey/internal/secret"
	"joey/internal/store/storetest"
)

func mint(t *testing.T, tokens *access.Tokens, alone bool) access.Issued {
	issued, err := tokens.Mint(t.Context(), "script", access.Metrics, alone)
	faulttest.OK(t, err)
	return issued
}

func TestOnlyTheTokenAdmitsAndOnlyItsHashIsKept(t *testing.T) {
	dir := t.TempDir()
	issued := mint(t, access.NewTokens(storetest.Open(t, dir)), false)
	storetest.WantAbsent(t, dir, strings.TrimPrefix(issued.Token, secret.TokenPrefix))
	if got := new(secret.Redactor).Redact(issued.Token); got != "[secret hidden by Joey]" {
		t.Errorf("a log would show %s", got)
	}

	restarted := access.NewTokens(storetest.Open(t, dir))
	var admitted []access.Device
	serve := func(_ context.Context, device access.Device) { admitted = append(admitted, device) }
	for _, wrong := range []string{"", issued.ID, issued.Token + "A", strings.ToLower(issued.Token)} {
		faulttest.Want(t, restarted.Admit(t.Context(), wrong, serve), "token_required")
	}
	if err := restarted.Admit(t.Context(), issued.Token, serve); len(admitted) != 1 || admitted[0] != issued.Device {
		t.Errorf("admitted %+v (%v)", admitted, err)
	}
}

func TestRevokingEndsOpenRequests(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tokens := access.NewTokens(storetest.New(t))
		pairing := access.NewPairing(tokens)
		page, err := pairing.Redeem(t.Context(), pairing.Offer().Secret, "page")
		faulttest.OK(t, err)
		holders := []access.Issued{mint(t, tokens, false), page, mint(t, tokens, false)}
		ended := make(chan string, len(holders))
		for _, holder := range holders {
			go func() {
				_ = tokens.Admit(t.Context(), holder.Token, func(ctx context.Context, device access.Device) { <-ctx.Done(); ended <- device.ID })
			}()
		}
		for i, revoke := range []func(){
			func() { faulttest.OK(t, tokens.Revoke(t.Context(), holders[0].ID)) },
			func() { _, _ = tokens.RevokePaired(t.Context()) },
			func() { mint(t, tokens, true) },
		} {
			synctest.Wait()
			revoke()
			if synctest.Wait(); len(ended) != 1 || <-ended != holders[i].ID {
				t.Fatalf("revocation %d ended the wrong requests", i)
			}
			faulttest.Want(t, tokens.Admit(t.Context(), holders[i].Token, nil), "token_required")
		}
		faulttest.Want(t, tokens.Revoke(t.Context(), page.ID), "no_such_device")
		if left, err := tokens.Devices(t.Context()); len(left) != 1 {
			t.Errorf("left %+v (%v)", left, err)
		}
	})
}

func TestPairing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		pairing := access.NewPairing(access.NewTokens(storetest.New(t)))
		want := func(claim, proof string, pairs bool) {
			t.Helper()
			issued, err := pairing.Redeem(t.Context(), proof, "page")
			if (err == nil) != pairs || (issued.Scope == access.Owner) != pairs {
				t.Errorf("%s: got %+v and %v", claim, issued, err)
			}
		}
		miss := func(times int) {
			for range times {
				want("a wrong proof", "", false)
			}
		}
		offer := pairing.Offer()
		miss(4)
		want("a code as people type it, on the fifth try", " "+width.Widen.String(strings.Replace(offer.Code, "-", " ", 1))+"\n", true)
		want("a code twice", offer.Code, false)
		want("the link of a used code", offer.Secret, false)

		offer = pairing.Offer()
		miss(5)
		want("a code after five misses", offer.Code, false)
		want("a link after five misses", offer.Secret, true)

		offer, other := pairing.Offer(), pairing.Offer()
		time.Sleep(10*time.Minute - time.Second)
		want("in time", offer.Secret, true)
		time.Sleep(2 * time.Second)
		want("too late", other.Secret, false)

		offer = pairing.Offer()
		pairing.Withdraw()
		want("withdrawn", offer.Secret, false)

		offer = pairing.Offer()
		var pages sync.WaitGroup
		var paired atomic.Int32
		for range 4 {
			pages.Go(func() {
				if _, err := pairing.Redeem(t.Context(), offer.Secret, "page"); err == nil {
					paired.Add(1)
				}
			})
		}
		if pages.Wait(); paired.Load() != 1 {
			t.Errorf("one link paired %d pages", paired.Load())
		}
	})
}
