package embedding_test

import (
	"strings"
	"testing"
	"time"

	"joey/internal/config"
	"joey/internal/embedding"
	"joey/internal/fault/faulttest"
	"joey/internal/llm"
	"joey/internal/llm/catalog"
	"joey/internal/llm/chattest"
	"joey/internal/llm/router"
	"joey/internal/secret"
	"joey/internal/usage"
)

func TestEachProtocolIsBilledRecordedAndKeptUnderTheCeiling(t *testing.T) {
	for _, provider := range []string{"custom", "openai", "ollama"} {
		t.Run(provider, func(t *testing.T) {
			t.Parallel()
			r, server := newRig(t, shape{}), chattest.StartAs(t, provider)
			ctx, dir, redactor := t.Context(), t.TempDir(), &secret.Redactor{}
			vault, err := secret.Open(ctx, dir, r.store, redactor)
			faulttest.OK(t, err)
			file, err := config.Open(ctx, dir, vault)
			faulttest.OK(t, err)
			models := router.New(router.Options{Config: file, Redactor: redactor, Catalog: catalog.New(dir), Ledger: usage.NewMeter(r.store, time.Now)})
			defer models.Close()
			r.start(models)
			fillUnder := func(ceiling float64, ended func(embedding.EmbeddingStatus) bool) {
				faulttest.OK(t, file.Update(ctx, func(s *config.Settings) error {
					s.LLM.Routes = map[llm.Route]llm.Endpoint{llm.Embedding: server.Endpoint()}
					s.LLM.Models = map[string]config.Model{server.Endpoint().Origin(): {Facts: llm.Facts{Price: &llm.Price{Input: 1000}}}}
					s.Budget.CeilingUSD = ceiling
					return nil
				}))
				r.Wake()
				deadline := time.Now().Add(30 * time.Second)
				for status, _ := r.Status(ctx); !ended(status) && time.Now().Before(deadline); status, _ = r.Status(ctx) {
					time.Sleep(time.Millisecond)
				}
			}
			server.Limit(300)
			r.add(append(numbered(70, 5), strings.Repeat("long ", 2000))...)

			// The landmarks fit, at a thousandth of a dollar a token, and the first batch does not.
			fillUnder(0.5, func(status embedding.EmbeddingStatus) bool { return status.Error != "" })
			r.wantStatus(0, 71, "ceiling")
			r.wantRows("disclosures", 0)

			fillUnder(100, func(status embedding.EmbeddingStatus) bool { return status.Done == 71 })
			r.wantStatus(71, 71, "")
			r.wantRows("disclosures WHERE session_id = '' AND kind = 'memories' AND provider LIKE '127.0.0.1:%'", 1)
			r.wantRows("spending WHERE session_id = '' AND nano_usd >= 71e6", 1)
			if len(server.TurnedAway()) == 0 {
				t.Error("the long text was not refused")
			}

			found, err := r.Nearest(ctx, "chat", strings.Repeat("l", 900), 1)
			if err != nil || len(found) != 1 || found[0].ID != 71 {
				t.Errorf("found %v (%v)", found, err)
			}
			r.wantRows("spending WHERE session_id = 'chat' AND nano_usd = 1e6", 1)
		})
	}
}
