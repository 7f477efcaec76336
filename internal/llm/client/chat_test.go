package client_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"pgregory.net/rapid"

	"joey/internal/fault/faulttest"
	"joey/internal/llm"
	"joey/internal/proptest"
	"joey/internal/tool"
)

func TestDialects(t *testing.T) {
	for _, row := range []struct{ claim, stream, want string }{
		{"interleaved pieces", calls(`{"index":0,"id":"a","function":{"name":"f","arguments":""}},{"index":1,"id":"b","function":{"name":"g"}}`) +
			calls(`{"index":0,"function":{"arguments":"{\"x\":"}}`) + calls(`{"index":1,"function":{"arguments":"{}"}}`) +
			calls(`{"index":0,"id":null,"function":{"name":null,"arguments":"{}}"}}`) + finish("tool_calls") + done, `a:f{"x":{}} b:g{}`},
		{"whole calls with no index", calls(`{"id":"a","function":{"name":"f","arguments":"{}"}}`) +
			calls(`{"id":"b","function":{"name":"f","arguments":"{}"}}`) + end, "a:f{} b:f{}"},
		{"all at index 0", oneCall + calls(`{"index":0,"id":"b","function":{"name":"g","arguments":"{"}}`) +
			calls(`{"index":0,"function":{"arguments":"}"}}`) + end, "a:f{} b:g{}"},
		{"no ID and no index", calls(`{"function":{"name":"f","arguments":"{}"}},{"function":{"name":"f","arguments":"{}"}}`) + end, ":f{} :f{}"},
		{"no ID, index or arguments", calls(`{"function":{"name":"f","arguments":""}},{"function":{"name":"g","arguments":""}}`) + end, ":f :g"},
		{"one ID for two calls", oneCall + calls(`{"index":1,"id":"a","function":{"name":"g","arguments":"{}"}}`) + end, "a:f{} :g{}"},
		{"a new ID on each piece", calls(`{"index":0,"id":"a","function":{"name":"f","arguments":"{"}}`) +
			calls(`{"index":0,"id":"b","function":{"arguments":"}"}}`) + end, "a:f{}"},
		{"the name on each piece", calls(`{"index":0,"function":{"name":"f","arguments":"{\"x\":"}}`) +
			calls(`{"index":0,"function":{"name":"f","arguments":"{}}"}}`) + end, `:f{"x":{}}`},
		{"a name in pieces", calls(`{"index":0,"id":"a","function":{"name":"sms_"}}`) + calls(`{"index":0,"function":{"name":"list"}}`) + end, "a:sms_list"},
		{"arguments as an object", calls(`{"id":"a","function":{"name":"f","arguments":{"x":1}}}`) + end, `a:f{"x":1}`},
		{"an empty name", calls(`{"id":"a","function":{"name":"","arguments":"{}"}}`) + end, "a:{}"},
		{"no finish reason", oneCall + done, "a:f{}"},
		{"no [DONE]", hi + finish("eos"), "hi"},
		{"no last blank line", hi + "data: [DONE]", "hi"},
		{"cut in the usage", oneCall + finish("stop") + `data: {"usage":{"pro`, "a:f{}"},
		{"comments, BOM and CRLF", strings.ReplaceAll("\ufeff: OPENROUTER PROCESSING\n\n"+hi+": keep-alive\n\n\n"+end, "\n", "\r\n"), "hi"},
		{"nulls", data(`{"error":null,"usage":null,"choices":[{"delta":{"content":null,"tool_calls":null},"finish_reason":null}]}`) + hi + end, "hi"},
		{"a refusal", delta(`"refusal":"No."`) + end, "No."},
		{"reasoning_content", delta(`"reasoning_content":"hm"`) + hi + end, "(hm)hi"},
		{"reasoning", delta(`"reasoning":"hm"`) + hi + end, "(hm)hi"},
		{"both, the same", delta(`"reasoning":"hm","reasoning_content":"hm"`) + hi + end, "(hm)hi"},
		{"typed parts", delta(`"content":[{"type":"thinking","thinking":[{"type":"text","text":"hm"}]},{"type":"text","text":"hi"}]`) + end, "(hm)hi"},
		{"a later tag is text", delta(`"content":"Use <think>x</think>"`) + end, "Use <think>x</think>"},
		{"half a tag is text", delta(`"content":"<thi"`) + end, "<thi"},
	} {
		if message, err := ask(t, serve(t, answers(200, row.stream))); err != nil || gist(message) != row.want {
			t.Errorf("%s: got %q and %v, want %q", row.claim, gist(message), err, row.want)
		}
	}
}

func TestReplyInOnePiece(t *testing.T) {
	body := `{"choices":[{"message":{"content":"hi","tool_calls":[{"id":"a","function":{"name":"f","arguments":"{}"}}]}}]}`
	c := serve(t, answers(200, "\n\n"+body, "Content-Type", "application/json; charset=utf-8"))
	first, err := ask(t, c)
	faulttest.OK(t, err)
	if second, _ := ask(t, c, first); gist(first) != "hi a:f{}" || gist(second) != "hi :f{}" {
		t.Errorf("got %q, then %q, which must not reuse the ID", gist(first), gist(second))
	}
}

func TestUsage(t *testing.T) {
	const counts = `{"prompt_tokens":10,"completion_tokens":5}`
	for claim, chunks := range map[string]string{
		"last, with no choices": data(`{"choices":[],"usage":` + counts + `}`),
		"a running total":       data(`{"usage":{"prompt_tokens":10,"completion_tokens":2}}`) + data(`{"usage":`+counts+`}`) + data(`{"usage":null}`),
		"reasoning left out":    data(`{"usage":{"prompt_tokens":10,"completion_tokens":1,"total_tokens":15}}`),
		"under x_groq":          data(`{"x_groq":{"usage":` + counts + `}}`),
		"in the choice":         data(`{"choices":[{"usage":` + counts + `}]}`),
	} {
		if message, _ := ask(t, serve(t, answers(200, hi+finish("stop")+chunks+done))); message.Usage != (llm.Usage{InputTokens: 10, OutputTokens: 5}) {
			t.Errorf("%s: got %+v", claim, message.Usage)
		}
	}
	if message, _ := ask(t, serve(t, answers(200, hi+end))); !message.Usage.Estimated || message.Usage.InputTokens == 0 || message.Usage.OutputTokens != 1 {
		t.Errorf("with none reported: got %+v", message.Usage)
	}
}

// canned hands the client a body in exactly the reads that it gives, which a socket would not.
type canned struct{ body io.Reader }

func (w canned) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(w.body)}, nil
}

// slice cuts text at places that rapid picks.
func slice[Unit byte | rune](t *rapid.T, text []Unit, most int) (pieces [][]Unit) {
	for len(text) > 0 {
		size := rapid.IntRange(1, min(most, len(text))).Draw(t, "size")
		pieces, text = append(pieces, text[:size]), text[size:]
	}
	return pieces
}

func TestMarkupAndArgumentsInAnyPieces(t *testing.T) {
	c := serve(t, nil)
	proptest.Check(t, func(r *rapid.T) {
		const arguments = `{"text":"{\"é\":{}} 你好","deep":{"a":{}}}`
		var stream string
		for _, piece := range slice(r, []rune("\n<think>1 < 2 </t 想</think>\n\nHé 👍 <b>"), 9) {
			stream += delta(fmt.Sprintf(`"content":%s`, tool.JSON(string(piece))))
		}
		for i, id := range []string{"a", "b"} {
			stream += calls(fmt.Sprintf(`{"index":%d,"id":%q,"function":{"name":"f"}}`, i, id))
			for _, piece := range slice(r, []rune(arguments), 9) {
				stream += calls(fmt.Sprintf(`{"index":%d,"function":{"arguments":%s}}`, i, tool.JSON(string(piece))))
			}
		}
		stream = strings.ReplaceAll(stream+end, "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(r, "newline"))
		var reads []io.Reader
		for _, piece := range slice(r, []byte(stream), 60) {
			reads = append(reads, strings.NewReader(string(piece)))
		}
		c.HTTP.Transport = canned{io.MultiReader(reads...)}
		if message, err := ask(t, c); err != nil || gist(message) != "(1 < 2 </t 想)Hé 👍 <b> a:f"+arguments+" b:f"+arguments {
			r.Fatalf("got %q and %v", gist(message), err)
		}
	})
}

func TestChatStreamWithOneEndingCutAtAnyByte(t *testing.T) {
	c := serve(t, nil)
	for _, whole := range []string{hi + oneCall + finish("tool_calls"), oneCall + done} {
		for cut := range len(strings.TrimSpace(whole)) {
			for _, ending := range []error{io.EOF, io.ErrUnexpectedEOF} {
				c.HTTP.Transport = canned{io.MultiReader(strings.NewReader(whole[:cut]), iotest.ErrReader(ending))}
				_, err := ask(t, c)
				faulttest.Want(t, err, "llm_stream_broken")
			}
		}
	}
}

func TestKeepAlivesAreNotProgress(t *testing.T) {
	c := serve(t, func(w http.ResponseWriter, r *http.Request) {
		for answers(200, oneCall)(w, r); r.Context().Err() == nil; time.Sleep(5 * time.Millisecond) {
			_, _ = io.WriteString(w, ": keep-alive\n\n")
			w.(http.Flusher).Flush()
		}
	})
	c.Timeout = 100 * time.Millisecond
	_, err := ask(t, c)
	faulttest.Want(t, err, "llm_stalled")
}

func TestStopKeepsTheTextSoFar(t *testing.T) {
	c := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		answers(200, oneCall+hi)(w, r)
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	if message, err := c.Stream(ctx, llm.Request{}, func(llm.Delta) { stop() }); gist(message) != "hi" || !errors.Is(err, context.Canceled) {
		t.Errorf("got %q and %v", gist(message), err)
	}
}
