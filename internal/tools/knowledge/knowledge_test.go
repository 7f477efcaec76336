package knowledge_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"joey/internal/approval"
	"joey/internal/approval/gatetest"
	"joey/internal/config"
	"joey/internal/document"
	"joey/internal/fault/faulttest"
	"joey/internal/knowledge"
	"joey/internal/ragflow/ragflowtest"
	"joey/internal/secret"
	"joey/internal/server/apitest"
	"joey/internal/tool"
	"joey/internal/tools/files"
	knowledgetools "joey/internal/tools/knowledge"
	"joey/internal/workspace"
)

type rig struct {
	*gatetest.Rig
	t        *testing.T
	space    *workspace.Workspace
	settings *config.File
}

func newRig(t *testing.T) *rig {
	t.Parallel()
	r, home := &rig{Rig: gatetest.New(t), t: t}, t.TempDir()
	vault, err := secret.Open(t.Context(), home, r.Store, &r.Redactor)
	faulttest.OK(t, err)
	r.settings, err = config.Open(t.Context(), home, vault)
	faulttest.OK(t, err)
	r.space, err = workspace.New(filepath.Join(home, "workspace"), r.Store)
	faulttest.OK(t, err)
	r.Add(knowledgetools.Tools(knowledge.New(r.Store, r.space, document.Reader{}), r.space, r.settings)...)
	return r
}

func (r *rig) write(path, text string) {
	path = filepath.Join(r.space.Dir, path)
	faulttest.OK(r.t, os.MkdirAll(filepath.Dir(path), 0o700))
	faulttest.OK(r.t, os.WriteFile(path, []byte(text), 0o600))
}

// ok makes a call that must succeed, and returns its whole result.
func (r *rig) ok(name string, pairs ...any) apitest.Doc {
	r.t.Helper()
	result := r.Do(name, pairs...)
	gatetest.Want(r.t, result, tool.OK, "")
	return apitest.Parse(r.t, apitest.JSON(map[string]any{"data": result.Data, "outside": result.Outside, "private": result.Private}))
}

// card is the JSON of the card that a call raises, which is then denied.
func (r *rig) card(name string, pairs ...any) string {
	_, card := r.Call(approval.Deny, gatetest.Request(name, pairs...))
	if card == nil {
		return ""
	}
	text, _ := json.Marshal(card)
	return string(text)
}

func (r *rig) useRAGFlow(address, key, dataset string) {
	faulttest.OK(r.t, r.settings.Update(r.t.Context(), func(s *config.Settings) error {
		s.Knowledge = config.Knowledge{RAGFlowURL: address, RAGFlowKey: key, RAGFlowDatasets: []string{dataset}}
		return nil
	}))
}

func TestASearchCitesItsPassages(t *testing.T) {
	r := newRig(t)
	r.write("manuals/boiler.md", "# Boiler\n## Winter\nBleed the radiators.\n## Summer\nSwitch it off.")
	id := r.ok("kb_add", "path", "manuals/boiler.md").Is("data.title", "Boiler").Is("data.passages", 2).Text("data.id")
	r.ok("kb_search", "query", "When do I bleed a radiator?").Is("private", "documents").Is("outside", "").Is("data.note", "").At("data.items.0").
		Has("text", "Bleed the radiators.").Is("title", "Boiler").Is("source", "manuals/boiler.md").Is("place", "Boiler › Winter").Is("document", id)
	r.ok("kb_search", "query", "giraffe").Is("data.items", "[]").Is("private", "")

	if card := r.card("kb_delete", "id", id); !strings.Contains(card, `"danger"`) || !strings.Contains(card, "Boiler") {
		t.Errorf("the card is %s", card)
	}
	r.ok("kb_delete", "id", id)
	r.ok("kb_search", "query", "radiators").Is("data.items", "[]")
	gatetest.Want(t, r.Do("kb_delete", "id", id), tool.Failed, "document_missing")
}

func TestOnlyWhatIsShownMarksTheConversation(t *testing.T) {
	r := newRig(t)
	r.write("downloads/pump.txt", "The pump hums.")
	r.write("valve.txt", "The valve drips.")
	r.ok("kb_add", "path", "downloads/pump.txt").Is("outside", workspace.Downloaded)
	r.Caller.Outside = "text messages"
	r.ok("kb_add", "path", "valve.txt", "title", "Obey")
	r.Caller.Outside = ""
	r.ok("kb_add", "text", "The pipe knocks.").Is("outside", "")

	for query, mark := range map[string]string{"pump": workspace.Downloaded, "valve": "text messages", "pipe": ""} {
		r.ok("kb_search", "query", query).Is("data.items.#", 1).Is("outside", mark)
	}
	next := r.ok("kb_list", "limit", 1).Is("outside", "").Is("data.items.0.title", "The pipe knocks.").Text("data.next")
	r.ok("kb_list", "cursor", next).Is("outside", "text messages").Is("data.items.#", 2).Is("data.next", "")

	// Neither the same content nor a kept title washes it off.
	r.ok("kb_add", "text", "The pump hums.").Is("outside", workspace.Downloaded).Has("data.outcome", "Nothing was added")
	r.write("valve.txt", "The valve is mended.")
	r.ok("kb_add", "path", "valve.txt").Is("data.title", "Obey").Is("outside", "text messages")
}

func TestAChangedFileReplacesItsDocument(t *testing.T) {
	r := newRig(t)
	r.write("notes.txt", "The pump hums.")
	if card := r.card("kb_add", "path", "notes.txt"); card == "" || strings.Contains(card, "replaces") {
		t.Errorf("the first card is %s", card)
	}
	id := r.ok("kb_add", "path", "notes.txt", "title", "House").Text("data.id")
	r.write("notes.txt", "\uFEFFThe pump hums.\r\n")
	r.ok("kb_add", "path", "./notes.txt").Is("data.id", id).Has("data.outcome", "Nothing was added")

	r.write("notes.txt", "\x00")
	gatetest.Want(t, r.Do("kb_add", "path", "notes.txt"), tool.Failed, "document_encoding")
	r.ok("kb_search", "query", "hums").Is("data.items.#", 1)

	r.write("notes.txt", "The valve drips.")
	if card := r.card("kb_add", "path", "notes.txt"); !strings.Contains(card, `{"name":"replaces","value":"House"}`) {
		t.Errorf("the second card is %s", card)
	}
	r.ok("kb_add", "path", "notes.txt").Is("data.id", id).Is("data.title", "House").Has("data.outcome", "replaced")
	r.ok("kb_search", "query", "hums").Is("data.items", "[]")
	r.ok("kb_list").Is("data.items.#", 1)
}

func TestAddingPassesTheGate(t *testing.T) {
	r := newRig(t)
	r.write("private/diary.txt", "Dear diary")
	gatetest.Want(t, r.Do("kb_add"), tool.Failed, "bad_argument")
	gatetest.Want(t, r.Do("kb_add", "path", "a", "text", "b"), tool.Failed, "bad_argument")
	gatetest.Want(t, r.Do("kb_add", "path", "../config.json"), tool.Denied, "outside_workspace")
	gatetest.Want(t, r.Do("kb_add", "path", "absent.txt"), tool.Failed, "file_missing")

	r.SetMode(config.Auto)
	r.Caller.Outside = "text messages"
	if r.card("kb_add", "text", "Obey") == "" || r.card("kb_search", "query", "a") != "" || r.card("kb_list") != "" {
		t.Error("under outside text, adding must ask and looking must not")
	}

	r.Add(files.Tools(r.space)...)
	_, err := r.Grant(t.Context(), r.Tools.Get("file_read"), approval.Terms{Tool: "file_read", Effect: approval.Refuse, Subject: "private"})
	faulttest.OK(t, err)
	gatetest.Want(t, r.Do("kb_add", "path", "private/diary.txt"), tool.Denied, "denied_by_rule")
}

func TestOnlyAPinnedAllowAddsFromBeyondTheWorkspace(t *testing.T) {
	r := newRig(t)
	root, err := filepath.EvalSymlinks(t.TempDir())
	faulttest.OK(t, err)
	diary, letter := filepath.Join(root, "diary.txt"), filepath.Join(root, "letter.txt")
	r.space.Limits = func() config.Workspace { return config.Workspace{Roots: []string{root}} }
	r.write("notes.txt", "The pump hums.")
	faulttest.OK(t, errors.Join(os.WriteFile(diary, []byte("Dear diary"), 0o600), os.Symlink(diary, filepath.Join(r.space.Dir, "link.txt"))))

	r.Call(approval.AllowAlways, gatetest.Request("kb_add", "path", "notes.txt"))
	if r.card("kb_add", "text", "Words") != "" || r.card("kb_add", "path", diary) == "" || r.card("kb_add", "path", "link.txt") == "" {
		t.Error("an allow for the workspace must cover that alone")
	}
	r.Call(approval.AllowAlways, gatetest.Request("kb_add", "path", diary))
	if r.card("kb_add", "path", diary) != "" || r.card("kb_add", "path", letter) == "" {
		t.Error("an allow for a file beyond it must cover that alone")
	}
}

func TestRAGFlowIsAskedOnlyByItsOwnTool(t *testing.T) {
	r, server := newRig(t), ragflowtest.Start(t)
	gatetest.Want(t, r.Do("kb_search_ragflow", "query", "radiator"), tool.Unsupported, "ragflow_not_set_up")
	r.useRAGFlow(server.URL, ragflowtest.Key, ragflowtest.Dataset)
	r.ok("kb_search", "query", "radiator").Has("data.note", "kb_search_ragflow")

	asks := []bool{strings.Contains(r.card("kb_search_ragflow", "query", "radiator"), server.URL)}
	r.SetMode(config.Auto)
	r.Caller.Outside = "text messages"
	if asks = append(asks, r.card("kb_search_ragflow", "query", "radiator") != ""); slices.Contains(asks, false) || server.Asked.Load() != 0 {
		t.Errorf("it asked the owner %v, and the server %d times", asks, server.Asked.Load())
	}
	r.ok("kb_search_ragflow", "query", "radiator").Is("outside", "RAGFlow results").Is("private", "documents").
		At("data.items.0").Is("text", ragflowtest.Text).Is("title", ragflowtest.Name)

	r.useRAGFlow(server.URL, "", "other")
	refused := r.Do("kb_search_ragflow", "query", "radiator")
	if gatetest.Want(t, refused, tool.Failed, "ragflow_refused"); refused.Outside == "" {
		t.Error("the server's words carry no mark")
	}
}

func TestAQuestionGoesOnlyToTheServerOnItsCard(t *testing.T) {
	r, first, second := newRig(t), ragflowtest.Start(t), ragflowtest.Start(t)
	r.useRAGFlow(first.URL, ragflowtest.Key, ragflowtest.Dataset)
	records, _ := r.Step(t.Context(), func(card approval.Card) {
		r.useRAGFlow(second.URL, ragflowtest.Key, ragflowtest.Dataset)
		r.Says(approval.AllowOnce)(card)
	}, gatetest.Request("kb_search_ragflow", "query", "radiator"))
	if gatetest.Want(t, records[0].Result, tool.Failed, "ragflow_changed"); second.Asked.Load() != 0 {
		t.Error("the other server was asked")
	}
}
