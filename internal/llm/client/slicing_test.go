package client_test

import (
	"bytes"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"

	"joey/internal/fault/faulttest"
	"joey/internal/llm"
	"joey/internal/llm/chattest"
	"joey/internal/llm/client"
	"joey/internal/proptest"
	"joey/internal/tool"
)

type roundTrip func(*http.Request) (*http.Response, error)

func (f roundTrip) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// record returns the bytes of a busy reply, and the message that they make.
func record(t *testing.T, server *chattest.Server, c *client.Client) (string, *llm.Message) {
	var stream []byte
	server.On("go", busy)
	socket := c.HTTP.Transport
	c.NewID = func() string { return "id" }
	c.HTTP.Transport = roundTrip(func(r *http.Request) (*http.Response, error) {
		response, err := socket.RoundTrip(r)
		faulttest.OK(t, err)
		stream, _ = io.ReadAll(response.Body)
		faulttest.OK(t, response.Body.Close())
		return canned{bytes.NewReader(stream)}.RoundTrip(r)
	})
	message, err := ask(t, c, user("go"))
	faulttest.OK(t, err)
	same(t, "the reply", asScripted(message), busy)
	return string(stream), message
}

func TestAnySlicingGivesTheSameReply(t *testing.T) {
	onEachProtocol(t, func(t *testing.T, server *chattest.Server, c *client.Client) {
		stream, want := record(t, server, c)
		proptest.Check(t, func(r *rapid.T) {
			var reads []io.Reader
			lines := strings.ReplaceAll(stream, "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(r, "newline"))
			for _, piece := range slice(r, []byte(lines), 200) {
				reads = append(reads, bytes.NewReader(piece))
			}
			c.HTTP.Transport = canned{io.MultiReader(reads...)}
			if got, err := ask(t, c, user("go")); err != nil || !bytes.Equal(tool.JSON(got), tool.JSON(want)) {
				r.Fatalf("got %s and %v, want %s", tool.JSON(got), err, tool.JSON(want))
			}
		})
	})
}

func TestStreamCutAtAnyByteYieldsNoCall(t *testing.T) {
	onEachProtocol(t, func(t *testing.T, server *chattest.Server, c *client.Client) {
		stream, _ := record(t, server, c)
		// What follows a finish reason in Chat Completions is only the usage.
		if before, _, found := strings.Cut(stream, `"finish_reason"`); found {
			stream = stream[:len(before)+strings.IndexByte(stream[len(before):], '\n')]
		}
		for cut := range len(strings.TrimSpace(stream)) {
			c.HTTP.Transport = canned{io.MultiReader(strings.NewReader(stream[:cut]), iotest.ErrReader([]error{io.EOF, io.ErrUnexpectedEOF}[cut%2]))}
			message, err := send(t, c, llm.Request{})
			if faulttest.Want(t, err, "llm_stream_broken"); !strings.HasPrefix(busy.Text, message.Text) {
				t.Fatalf("cut at %d, the text is %q", cut, message.Text)
			}
		}
	})
}
