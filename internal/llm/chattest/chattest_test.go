package chattest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

// witness keeps the failures that the server reports.
type witness struct {
	testing.TB
	failures string
}

func (w *witness) Errorf(format string, args ...any) { w.failures += fmt.Sprintf(format, args...) }

func TestRefusesWhatRealServersRefuse(t *testing.T) {
	const (
		system = `{"role":"system","content":"s"},`
		user   = `{"role":"user","content":"u"}`
		said   = `,{"role":"assistant","content":"a"},`
		called = `,{"role":"assistant","tool_calls":[{"id":"1","type":"function","function":{"name":"f","arguments":"{}"}}]}`
		result = `,{"role":"tool","tool_call_id":"1","content":"r"}`
	)
	offer := func(name, schema string) string {
		return fmt.Sprintf(`"tools":[{"type":"function","function":{"name":%q,"parameters":%s}}],`, name, schema)
	}
	for claim, row := range map[string]struct{ key, fields, messages, refusal string }{
		"a whole exchange passes":   {Key, offer("f", `{"type":"object"}`), system + user + called + result + said + user, ""},
		"a wrong key":               {"other", "", user, "Incorrect API key"},
		"an unknown field":          {Key, `"top_q":1,`, user, "unknown field"},
		"a dotted tool name":        {Key, offer("a.b", `{"type":"object"}`), user, "portable name"},
		"a schema of no object":     {Key, offer("f", `{"type":"string"}`), user, "describe an object"},
		"an array without items":    {Key, offer("f", `{"type":"object","properties":{"a":{"type":"array"}}}`), user, "one type"},
		"a union":                   {Key, offer("f", `{"type":"object","anyOf":[]}`), user, "anyOf"},
		"an empty list of tools":    {Key, `"tools":[],`, user, "from 1 to"},
		"tool_choice without tools": {Key, `"tool_choice":"none",`, user, "needs tools"},
		"a late system message":     {Key, "", user + said + system + user, `"system" cannot follow`},
		"two user messages":         {Key, "", user + "," + user, `"user" cannot follow "user"`},
		"user straight after tool":  {Key, "", user + called + result + "," + user, `"user" cannot follow "tool"`},
		"a call without its result": {Key, "", user + called + "," + user, "before the results"},
		"two results for one call":  {Key, "", user + called + result + result, "no open call"},
		"an orphan result":          {Key, "", user + said + result[1:], "no open call"},
		"a duplicate ID":            {Key, "", user + called + result + called + result, "duplicate"},
		"unparsable past arguments": {Key, "", user + strings.Replace(called, "{}", "{", 1) + result, "no JSON object"},
		"empty content":             {Key, "", user + `,{"role":"assistant"},` + user, "empty content"},
		"ending on the assistant":   {Key, "", user + said[:len(said)-1], "must end with"},
	} {
		t.Run(claim, func(t *testing.T) {
			body := fmt.Sprintf(`{"model":%q,"stream":true,%s"messages":[%s]}`, Model, row.fields, row.messages)
			request := httptest.NewRequest(http.MethodPost, "/v1/chat/completions", strings.NewReader(body))
			request.Header = http.Header{"Authorization": {"Bearer " + row.key}, "Content-Type": {"application/json"}}
			seen, response := &witness{TB: t}, httptest.NewRecorder()
			newServer(seen, "custom").serve(response, request)
			passes := row.refusal == ""
			if (response.Code == http.StatusOK) != passes || (seen.failures == "") != passes || !strings.Contains(seen.failures, row.refusal) {
				t.Errorf("status %d and failure %q, want the refusal %q", response.Code, seen.failures, row.refusal)
			}
		})
	}
}
