package router_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"joey/internal/config"
	"joey/internal/fault/faulttest"
	"joey/internal/llm"
	"joey/internal/llm/catalog"
	"joey/internal/llm/router"
	"joey/internal/secret"
	"joey/internal/store/storetest"
	"joey/internal/usage"
)

// mirror is a server whose model says what key it was sent, and whose list of models refuses that key aloud.
func mirror(t *testing.T) llm.Endpoint {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/models" {
			http.Error(w, r.Header.Get("Authorization"), http.StatusUnauthorized)
			return
		}
		_, _ = fmt.Fprintf(w, "data: {\"choices\":[{\"delta\":{\"content\":\"<%s>\"}}]}\n\ndata: [DONE]\n\n", r.Header.Get("Authorization"))
	}))
	t.Cleanup(server.Close)
	return llm.Endpoint{BaseURL: server.URL, Model: "m"}
}

func TestRouterFollowsTheSettingsAndKeepsKeysToTheirServers(t *testing.T) {
	ctx, dir, redactor := t.Context(), t.TempDir(), &secret.Redactor{}
	database := storetest.Open(t, dir)
	vault, err := secret.Open(ctx, dir, database, redactor)
	faulttest.OK(t, err)
	file, err := config.Open(ctx, dir, vault)
	faulttest.OK(t, err)
	models := router.New(router.Options{Config: file, Redactor: redactor, Catalog: catalog.New(dir), Ledger: usage.NewMeter(database, time.Now)})
	defer models.Close()
	use := func(endpoint llm.Endpoint) (string, error) {
		faulttest.OK(t, file.Update(ctx, func(s *config.Settings) error { s.LLM.Endpoint = endpoint; return nil }))
		message, err := models.Stream(ctx, llm.Request{}, func(llm.Delta) {})
		return message.Text, err
	}
	keyed := func(endpoint llm.Endpoint, key string) llm.Endpoint { endpoint.APIKey = key; return endpoint }
	first, second := mirror(t), mirror(t)

	_, err = use(llm.Endpoint{})
	faulttest.Want(t, err, "llm_not_set")
	_, err = use(llm.Endpoint{BaseURL: first.BaseURL})
	faulttest.Want(t, err, "llm_not_set")

	for i, row := range []struct {
		endpoint llm.Endpoint
		want     string
	}{{keyed(first, "first-key"), "<Bearer first-key>"}, {second, "<>"}, {first, "<Bearer first-key>"}} {
		if got, err := use(row.endpoint); got != row.want {
			t.Errorf("change %d: the server saw %q (%v), want %q", i, got, err, row.want)
		}
	}
	if message, err := models.Test(ctx, keyed(second, secret.Mask("first-key")), llm.Route(""), nil); message.Text != "<>" {
		t.Errorf("a mask gave another server %q (%v)", message.Text, err)
	}
	_, err = models.Models(ctx, keyed(second, " never-saved-key\n"))
	faulttest.Want(t, err, "llm_key", "(Bearer [secret hidden by Joey])")
}
