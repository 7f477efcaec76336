package client_test

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"joey/internal/fault"
	"joey/internal/fault/faulttest"
	"joey/internal/llm"
	"joey/internal/tool"
)

func saying(status int, words string, headers ...string) http.HandlerFunc {
	return answers(status, fmt.Sprintf(`{"error":{"message":%s}}`, tool.JSON(words)), headers...)
}

func TestClassesOfRefusal(t *testing.T) {
	for _, row := range []struct {
		status      int
		words, code string
		window      int
	}{
		{400, "prompt is too long: 210000 tokens > 200000 maximum", "llm_overflow", 200_000},
		{400, "input length and `max_tokens` exceed context limit: 188240 + 21333 > 200000, decrease input length", "llm_overflow", 200_000},
		{400, "The input token count (1196265) exceeds the maximum number of tokens allowed (1048575)", "llm_overflow", 1_048_575},
		{400, "This model's maximum prompt length is 131,072 but the request contains 537812 tokens.", "llm_overflow", 131_072},
		{400, "Prompt contains 40000 tokens, too large for model with 32768 maximum context length", "llm_overflow", 32768},
		{400, "Please reduce the length of the messages. Current length is 9000 while limit is 8192", "llm_overflow", 8192},
		{400, "The input (9000 tokens) is longer than the model's context length (4096 tokens).", "llm_overflow", 4096},
		{422, "`inputs` tokens + `max_new_tokens` must be <= 4097. Given: 5000 `inputs` tokens", "llm_overflow", 4097},
		{413, "Request too large for model on tokens per minute (TPM): Limit 8000, Requested 9500", "llm_overflow", 8000},
		{429, "Request too large for model on tokens per min (TPM): Limit 30000, Requested 40000.", "llm_overflow", 30000},
		{413, "The body is over the limit of 1048576 bytes", "llm_overflow", 0},
		{400, `{"error":{"message":"request (2622 tokens) exceeds the available context size (512 tokens)"}}`, "llm_overflow", 512},
		{429, "Rate limit reached on tokens per minute (TPM): Limit 8000, Used 7000. Upgrade at settings/billing", "llm_rate_limit", 0},
		{429, "This request would exceed the token limit of your plan for one minute", "llm_rate_limit", 0},
		{400, "Your credit balance is too low to access the API.", "llm_quota", 0},
		{400, "You have reached your specified API usage limits.", "llm_quota", 0},
		{400, "API key expired. Please renew the API key.", "llm_key", 0},
		{400, "The model `old` has been decommissioned and is no longer supported.", "llm_not_found", 0},
		{400, "Invalid prompt: your prompt was flagged as potentially violating our usage policy.", "llm_filtered", 0},
		{404, "No endpoints found that support image input", "llm_no_vision", 0},
		{400, "messages[1].content must be a string", "llm_no_vision", 0},
		{400, "Failed to deserialize: messages[1]: unknown variant `image_url`, expected `text`", "llm_no_vision", 0},
		{400, "Image input is not enabled for this model", "llm_no_vision", 0},
		{400, "small-1 is not a multimodal model", "llm_no_vision", 0},
		{400, "You uploaded an unsupported image. Please make sure it has one of the following formats: png", "llm_refused", 0},
		{400, "image exceeds the maximum size of 5 MB", "llm_refused", 0},
		{408, "Request timeout", "llm_server", 0},
		{529, "Overloaded", "llm_server", 0},
	} {
		_, err := ask(t, serve(t, saying(row.status, row.words)), &llm.Message{Role: llm.User, Images: []llm.Image{{Data: []byte("x")}}})
		same(t, row.words, fmt.Sprint(fault.From(err).Code, " ", llm.AdviceIn(err).Window), fmt.Sprint(row.code, " ", row.window))
	}

	_, err := ask(t, serve(t, saying(400, "messages[1].content must be a string")), user("no picture"))
	faulttest.Want(t, err, "llm_refused")
	_, err = ask(t, serveAs(t, "cerebras", answers(400, "")))
	faulttest.Want(t, err, "llm_overflow", "could not shorten")
	_, err = ask(t, serve(t, answers(500, `{"error":{"message":"No room","type":"exceed_context_size_error","n_prompt_tokens":9000,"n_ctx":4096}}`)))
	same(t, "llama-server's window", llm.AdviceIn(err).Window, 4096)
}

func TestNoCauseRepeatsTheKey(t *testing.T) {
	_, err := ask(t, serve(t, saying(401, "Bad key "+key)))
	for ; err != nil; err = errors.Unwrap(err) {
		same(t, err.Error(), strings.Contains(err.Error(), key), false)
	}
}

func TestEveryKindOfRetryHint(t *testing.T) {
	inAnHour := time.Now().Add(time.Hour)
	groq := func(requestsLeft string) http.HandlerFunc {
		return saying(429, "Slow", "X-Ratelimit-Remaining-Requests", requestsLeft, "X-Ratelimit-Reset-Requests", "2m59.56s",
			"X-Ratelimit-Remaining-Tokens", "500", "X-Ratelimit-Reset-Tokens", "7.66s")
	}
	for _, row := range []struct {
		server http.HandlerFunc
		want   time.Duration
	}{
		{saying(429, "Please try again in 2.5s. Need more?"), 2500 * time.Millisecond},
		{saying(429, "Please try again in 1m7.2s."), 67200 * time.Millisecond},
		{saying(429, "Try again in 250ms"), 250 * time.Millisecond},
		{saying(429, "Please retry after 20 seconds or upgrade"), 20 * time.Second},
		{saying(503, "Try again in 2 minutes"), 2 * time.Minute},
		{saying(503, "Busy", "Retry-After", "3"), 3 * time.Second},
		{saying(429, "Slow", "Retry-After", "-3"), 0},
		{saying(429, "Slow", "Retry-After", "1e300"), 0},
		{saying(500, "Oops", "X-Ratelimit-Reset-Tokens", "7s"), 0},
		{groq("12"), 7660 * time.Millisecond},
		{groq("0"), 179560 * time.Millisecond},
		{saying(429, "Slow", "X-RateLimit-Reset", fmt.Sprint(inAnHour.UnixMilli())), time.Hour},
		{saying(429, "Slow", "Anthropic-Ratelimit-Tokens-Reset", inAnHour.Format(time.RFC3339), "Anthropic-Ratelimit-Tokens-Remaining", "0"), time.Hour},
	} {
		_, err := ask(t, serve(t, row.server))
		wait := llm.AdviceIn(err).Wait
		if row.want == time.Hour {
			wait = wait.Round(time.Hour)
		}
		same(t, err.Error(), wait, row.want)
	}
}

func TestOfflineIsToldFromAServerThatIsDown(t *testing.T) {
	for cause, offline := range map[error]bool{
		&net.DNSError{Name: "model.test", IsNotFound: true}:  false,
		&net.DNSError{Name: "model.test", IsTemporary: true}: true,
		os.NewSyscallError("connect", syscall.ENETUNREACH):   true,
		os.NewSyscallError("connect", syscall.EHOSTUNREACH):  true,
		os.ErrDeadlineExceeded:                               true,
		os.NewSyscallError("connect", syscall.ECONNREFUSED):  false,
	} {
		c := serve(t, nil)
		c.HTTP.Transport.(*http.Transport).DialContext = func(context.Context, string, string) (net.Conn, error) {
			return nil, &net.OpError{Op: "dial", Err: cause}
		}
		_, err := ask(t, c)
		faulttest.Want(t, err, "llm_unreachable")
		same(t, cause.Error(), llm.AdviceIn(err).Offline, offline)
	}
}
