package client_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"joey/internal/fault/faulttest"
	"joey/internal/llm"
	"joey/internal/llm/chattest"
	"joey/internal/llm/client"
	"joey/internal/proptest"
	"joey/internal/tool"
)

func TestConversationHandedFromEachProviderToEachOther(t *testing.T) {
	for _, from := range llm.Providers {
		for _, to := range llm.Providers {
			t.Run(from.ID+" to "+to.ID, func(t *testing.T) {
				firstServer, first := strict(t, from.ID)
				secondServer, second := strict(t, to.ID)
				theirs := busy
				theirs.Reasoning = "another's"
				firstServer.On("go", busy, busy, busy, chattest.Say("done"))
				secondServer.On("go", theirs)
				request := about(user("go"))
				request.Messages[0].Images = []llm.Image{{MediaType: "image/png", Data: []byte("png")}}
				request.Sampling.PreserveThinking = new(true)
				for _, c := range []*client.Client{first, first, second, first} {
					step(t, c, &request)
				}

				var roles, thoughts string
				for _, m := range firstServer.Latest().Messages {
					roles, thoughts = roles+m.Role[:1], thoughts+m.Reasoning
				}
				same(t, "roles", roles, "suattattatt")
				same(t, "the last result", firstServer.Latest().Last(), "result of g")
				echoes := among("openai anthropic openrouter deepseek cerebras ollama custom", from.ID)
				same(t, "the reasoning that came back", thoughts, map[bool]string{true: busy.Reasoning + busy.Reasoning}[echoes])
				same(t, "reasoning went to another", bytes.Contains(secondServer.Latest().Body, []byte("想")), false)
				same(t, "a call handed over", secondServer.Latest().Messages[2].ToolCalls[1].Function, busy.Calls[1])
				same(t, "refusals", len(firstServer.TurnedAway())+len(secondServer.TurnedAway()), 0)
			})
		}
	}
}

func TestAnyHistoryOfTheDaemonsIsAccepted(t *testing.T) {
	onEachProtocol(t, func(t *testing.T, server *chattest.Server, c *client.Client) {
		proptest.Check(t, func(r *rapid.T) {
			var history []*llm.Message
			for i, kind := range rapid.SliceOfN(rapid.IntRange(0, 3), 1, 8).Draw(r, "kinds") {
				m := &llm.Message{Role: llm.Assistant, Text: rapid.SampledFrom([]string{"", " \n", "words"}).Draw(r, "text")}
				switch history = append(history, m); kind {
				case 0:
					m.Role = llm.User
				case 1:
					m.Notice = &llm.Notice{Message: "Stopped."}
				case 2:
					m.Calls = []llm.Call{{ID: fmt.Sprint(i, ":a"), Name: "no such!", Arguments: `{"a":`}, {ID: fmt.Sprint(i, ":b"), Name: "f"}}
					history = append(history, m.Calls[0].Answer("", ""), m.Calls[1].Answer("", "ok"))
				}
			}
			request := about(history...)
			request.System = rapid.SampledFrom([]string{"", "s"}).Draw(r, "system")
			if _, err := send(t, c, request); err != nil {
				r.Fatal(err)
			}
			arrived := strings.Count(string(server.Latest().Body), "words")
			if sent := len(slices.DeleteFunc(history, func(m *llm.Message) bool { return m.Text != "words" })); arrived != sent {
				r.Fatalf("%d texts of %d arrived", arrived, sent)
			}
		})
	})
}

func TestReplyThatTheDaemonAddedToIsAccepted(t *testing.T) {
	onEachProtocol(t, func(t *testing.T, server *chattest.Server, c *client.Client) {
		server.Otherwise(busy)
		request := about(user("go"))
		reply := step(t, c, &request)
		reply.Text, reply.Notice = "Before. "+reply.Text, &llm.Notice{Message: "Stopped."}
		step(t, c, &request)
		same(t, "the text", server.Latest().Messages[2].Content, reply.Content())
	})
}

func TestEachRequestBeginsWithTheLast(t *testing.T) {
	for _, provider := range llm.Providers {
		server, c := strict(t, provider.ID)
		server.Otherwise(busy, chattest.Reply{Reasoning: "so", Text: "Done."})
		request, previous := about(), []byte("{")
		for i := range 6 {
			if i%2 == 0 {
				request.Messages = append(request.Messages, &llm.Message{Role: llm.User, Text: "a <b> \"c\"", Context: "noon"})
			}
			request.Sampling.Temperature, request.MaxOutput = new(float64(i)/10), 100*i
			request.NoCalls = i == 5 && provider.ID != "ollama"
			step(t, c, &request)
			if !bytes.HasPrefix(server.Latest().Body, previous) || len(server.Latest().Prefix) <= len(previous) {
				t.Fatalf("%s: %s\ncame after\n%s", provider.ID, server.Latest().Body, previous)
			}
			previous = server.Latest().Prefix
			// A restart loads the history from its stored form.
			if stored := tool.JSON(request.Messages); i == 2 {
				request.Messages = nil
				faulttest.OK(t, json.Unmarshal(stored, &request.Messages))
			}
		}
	}
}
