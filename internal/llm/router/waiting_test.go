package router

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"joey/internal/config"
	"joey/internal/fault/faulttest"
	"joey/internal/llm"
	"joey/internal/llm/catalog"
	"joey/internal/secret"
	"joey/internal/store/storetest"
	"joey/internal/usage"
)

// world answers in place of the network, so that time can be the bubble's. It notes each request as "host@seconds".
type world struct {
	*Router
	began  time.Time
	asked  []string
	answer func(host string) (status int, retryAfter string)
}

const noNetwork = -1

func (w *world) RoundTrip(request *http.Request) (*http.Response, error) {
	w.asked = append(w.asked, fmt.Sprintf("%s@%g", request.Host, time.Since(w.began).Seconds()))
	status, retryAfter := w.answer(request.Host)
	if status == noNetwork {
		return nil, &net.OpError{Op: "dial", Err: &net.DNSError{Name: request.Host, IsTemporary: true}}
	}
	response := httptest.NewRecorder()
	response.Header().Set("Content-Type", "application/json")
	response.Header().Set("Retry-After", retryAfter)
	response.WriteHeader(cmp.Or(status, http.StatusOK))
	_, _ = response.WriteString(`{"choices":[{"message":{"content":"hi"},"finish_reason":"stop"}]}`)
	return response.Result(), nil
}

func inWorld(t *testing.T, hosts string, test func(*testing.T, *world)) {
	synctest.Test(t, func(t *testing.T) {
		dir, redactor := t.TempDir(), &secret.Redactor{}
		database := storetest.Open(t, dir)
		vault, err := secret.Open(t.Context(), dir, database, redactor)
		faulttest.OK(t, err)
		file, err := config.Open(t.Context(), dir, vault)
		faulttest.OK(t, err)
		faulttest.OK(t, file.Update(t.Context(), func(s *config.Settings) error {
			for host := range strings.FieldsSeq(hosts) {
				s.LLM.Fallback = append(s.LLM.Fallback, llm.Endpoint{BaseURL: "http://" + host, Model: host})
			}
			return nil
		}))
		w := &world{began: time.Now(), Router: New(Options{Config: file, Redactor: redactor, Catalog: catalog.New(dir), Ledger: usage.NewMeter(database, time.Now)})}
		w.http = &http.Client{Transport: w}
		test(t, w)
	})
}

func (w *world) ask(ctx context.Context) (statuses []string, err error) {
	_, err = w.Stream(ctx, llm.Request{}, func(delta llm.Delta) {
		if delta.Status != nil {
			statuses = append(statuses, delta.Status.Code)
		}
	})
	return statuses, err
}

func (w *world) wantAsked(t *testing.T, want string) {
	t.Helper()
	if got := strings.Join(w.asked, " "); got != want {
		t.Errorf("it asked %s, want %s", got, want)
	}
	w.asked = nil
}

func TestAHintIsWaitedOutUnlessItIsLong(t *testing.T) {
	inWorld(t, "a", func(t *testing.T, w *world) {
		w.answer = func(string) (int, string) { return map[int]int{1: http.StatusTooManyRequests}[len(w.asked)], "20" }
		_, err := w.ask(t.Context())
		faulttest.OK(t, err)
		w.wantAsked(t, "a@0 a@20")

		w.answer = func(string) (int, string) { return http.StatusTooManyRequests, "3600" }
		for range 2 {
			_, err = w.ask(t.Context())
			faulttest.Want(t, err, "llm_rate_limit")
		}
		w.wantAsked(t, "a@20")
	})
}

func TestOnlyPassingFailuresAreTriedAgain(t *testing.T) {
	inWorld(t, "a b", func(t *testing.T, w *world) {
		w.answer = func(host string) (int, string) {
			return map[string]int{"a": http.StatusUnauthorized, "b": http.StatusBadGateway}[host], ""
		}
		_, err := w.ask(t.Context())
		faulttest.Want(t, err, "llm_key", "custom/b failed too")
		w.wantAsked(t, "a@0 b@0 b@0.5 b@2.5")
	})
}

func TestAFailingProviderCoolsDownAndIsTriedAgain(t *testing.T) {
	inWorld(t, "a b", func(t *testing.T, w *world) {
		w.answer = func(host string) (int, string) { return map[string]int{"a": http.StatusServiceUnavailable}[host], "" }
		for range 5 {
			statuses, err := w.ask(t.Context())
			if err != nil || !slices.Equal(statuses, []string{"fallback"}) {
				t.Errorf("got %v, %v", statuses, err)
			}
			time.Sleep(25 * time.Second)
		}
		w.wantAsked(t, "a@0 b@0 b@25 a@50 b@50 b@75 b@100")
	})
}

func TestOfflineAMessageWaitsAndSaysSo(t *testing.T) {
	inWorld(t, "a b", func(t *testing.T, w *world) {
		w.answer = func(string) (int, string) {
			if time.Since(w.began) < time.Hour {
				return noNetwork, ""
			}
			return 0, ""
		}
		stopped, stop := context.WithTimeout(t.Context(), time.Minute)
		defer stop()
		if _, err := w.ask(stopped); err == nil || time.Since(w.began) != time.Minute {
			t.Errorf("a stopped wait gave %v after %v", err, time.Since(w.began))
		}
		statuses, err := w.ask(t.Context())
		if last := w.asked[len(w.asked)-1]; err != nil || !slices.Equal(statuses, []string{"offline"}) || last != "a@3601" {
			t.Errorf("got %v and %v, from %s", statuses, err, last)
		}
	})
}

func TestASecondAttemptRepeatsNothingThatWasShown(t *testing.T) {
	const shown = "The capital of Peru is"
	for second, want := range map[string]string{
		" Lima.":                       shown + " Lima.",
		"The capital of Peru is Lima.": shown + " Lima.",
		"of Peru is Lima.":             shown + " Lima.",
		"The capital":                  shown,
		"s":                            shown + "s",
	} {
		var seen strings.Builder
		out := &splice{onDelta: func(delta llm.Delta) { seen.WriteString(delta.Text) }}
		for _, attempt := range []string{shown, second} {
			out.resume(llm.Request{})
			for _, letter := range attempt {
				out.take(llm.Delta{Text: string(letter)})
			}
			out.end(&llm.Message{Text: attempt})
		}
		if seen.String() != want || out.message().Text != want {
			t.Errorf("%q gave %q", second, seen.String())
		}
	}
}
