package client_test

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"joey/internal/fault/faulttest"
	"joey/internal/llm"
	"joey/internal/llm/chattest"
	"joey/internal/llm/client"
)

var (
	picture = llm.Image{MediaType: "image/jpeg", Data: bytes.Repeat([]byte{0xff, 0xd8, 0}, 100_000)}
	// busy has all that a reply can have.
	busy = chattest.Reply{
		Reasoning: "1 < 2 想", Text: "Hé 👍 <b>\n\"so\"",
		Calls: []chattest.Call{{Name: "f", Arguments: `{}`}, {Name: "g", Arguments: `{"X":"{\"é\":{}} 你好"}`}},
	}
	counted = llm.Usage{InputTokens: chattest.InputTokens, OutputTokens: chattest.OutputTokens}
)

// asScripted is a message in the terms of the script that made it.
func asScripted(m *llm.Message) chattest.Reply {
	reply := chattest.Reply{Reasoning: m.Reasoning, Text: m.Text}
	for _, call := range m.Calls {
		reply.Calls = append(reply.Calls, chattest.Call{Name: call.Name, Arguments: call.Arguments})
	}
	return reply
}

func onEachProtocol(t *testing.T, test func(t *testing.T, server *chattest.Server, c *client.Client)) {
	for _, provider := range chattest.EachProtocol {
		t.Run(provider, func(t *testing.T) {
			server, c := strict(t, provider)
			test(t, server, c)
		})
	}
}

func TestScenarios(t *testing.T) {
	type scenario struct {
		script chattest.Reply
		setUp  func(*chattest.Server, *llm.Request)
		want   chattest.Reply
		code   string
		check  func(*testing.T, *chattest.Server, *llm.Message, error)
	}
	withPicture := func(_ *chattest.Server, r *llm.Request) { r.Messages[0].Images = []llm.Image{picture} }
	failing := func(change func(*chattest.Reply)) chattest.Reply { reply := busy; change(&reply); return reply }
	partial, hello := chattest.Reply{Reasoning: busy.Reasoning, Text: busy.Text}, chattest.Say("Hello there.")
	for name, row := range map[string]scenario{
		"text": {script: hello, want: hello, check: func(t *testing.T, _ *chattest.Server, m *llm.Message, _ error) {
			same(t, "usage", m.Usage, counted)
		}},
		"parallel calls": {script: chattest.Reply{Calls: busy.Calls}, want: chattest.Reply{Calls: busy.Calls}},
		"reasoning":      {script: busy, want: busy},
		"cached tokens": {script: chattest.Reply{Text: hello.Text, Cached: 60}, want: hello, check: func(t *testing.T, _ *chattest.Server, m *llm.Message, _ error) {
			same(t, "usage", m.Usage, llm.Usage{InputTokens: 100, OutputTokens: 7, CachedTokens: 60})
		}},
		"an image": {script: chattest.Reply{Text: hello.Text, NoUsage: true}, setUp: withPicture, want: hello, check: func(t *testing.T, s *chattest.Server, m *llm.Message, _ error) {
			same(t, "the picture arrived", slices.EqualFunc(s.Latest().Messages[1].Images, [][]byte{picture.Data}, bytes.Equal), true)
			if tokens := m.Usage.InputTokens; !m.Usage.Estimated || tokens < llm.ImageTokens || tokens > llm.ImageTokens+300 {
				t.Errorf("the picture's bytes were taken for text: %+v", m.Usage)
			}
		}},
		"an image left out": {script: hello, want: hello, setUp: func(s *chattest.Server, r *llm.Request) { withPicture(s, r); s.Blind(); r.NoImages = true }},
		"an image refused":  {code: "llm_no_vision", setUp: func(s *chattest.Server, r *llm.Request) { withPicture(s, r); s.Blind() }},
		"words only": {
			script: hello, want: hello, setUp: func(_ *chattest.Server, r *llm.Request) { r.NoCalls, r.MaxOutput = true, 512 },
			check: func(t *testing.T, s *chattest.Server, _ *llm.Message, _ error) {
				same(t, "calls are ruled out", s.Latest().ToolChoice == "none" || s.Latest().Tools == nil, true)
				same(t, "the cap", s.Latest().MaxOutput, 512)
			},
		},
		"an error mid-stream": {
			script: failing(func(r *chattest.Reply) { r.Error = "Overloaded" }), want: partial, code: "llm_server",
			check: func(t *testing.T, _ *chattest.Server, m *llm.Message, err error) {
				faulttest.Want(t, err, "llm_server", "Overloaded")
				same(t, "what arrived is counted", m.Usage.InputTokens > 0 && m.Usage.OutputTokens > 5 && m.Usage.Estimated, true)
			},
		},
		"a dropped connection": {script: failing(func(r *chattest.Reply) { r.Broken = true }), want: partial, code: "llm_stream_broken"},
		"the output limit": {
			script: failing(func(r *chattest.Reply) { r.Finish = "length" }), want: partial, code: "llm_cut_off",
			check: func(t *testing.T, _ *chattest.Server, m *llm.Message, _ error) { same(t, "usage", m.Usage, counted) },
		},
		"a filter":     {script: failing(func(r *chattest.Reply) { r.Finish = "content_filter" }), want: partial, code: "llm_filtered"},
		"only thought": {script: chattest.Reply{Reasoning: "hm"}, want: chattest.Reply{Reasoning: "hm"}, code: "llm_empty"},
		"an overflow": {
			setUp: func(s *chattest.Server, _ *llm.Request) { s.Limit(20) }, code: "llm_overflow",
			check: func(t *testing.T, s *chattest.Server, _ *llm.Message, err error) {
				same(t, "the window", llm.AdviceIn(err).Window, map[bool]int{true: 20}[s.Endpoint().Provider != "openai"])
				same(t, "attempts", len(s.TurnedAway()), 1)
			},
		},
		"a rate limit": {
			script: chattest.Reply{Status: 429, RetryAfter: 2500 * time.Millisecond}, code: "llm_rate_limit",
			check: func(t *testing.T, s *chattest.Server, _ *llm.Message, err error) {
				same(t, "the wait", llm.AdviceIn(err).Wait, 2500*time.Millisecond)
				same(t, "attempts", len(s.Requests()), 1)
			},
		},
	} {
		t.Run(name, func(t *testing.T) {
			onEachProtocol(t, func(t *testing.T, server *chattest.Server, c *client.Client) {
				request := about(user("go"))
				if server.On("go", row.script); row.setUp != nil {
					row.setUp(server, &request)
				}
				message, err := send(t, c, request)
				if row.code == "" {
					faulttest.OK(t, err)
				} else {
					faulttest.Want(t, err, row.code)
				}
				if same(t, "the reply", asScripted(message), row.want); row.check != nil {
					row.check(t, server, message, err)
				}
			})
		})
	}
}
