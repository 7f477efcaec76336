package client

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"mime/multipart"
	"path"
	"slices"
	"strings"

	"joey/internal/fault"
	"joey/internal/llm"
	"joey/internal/llm/wire"
)

const (
	// maxBatchBytes keeps a batch under the lowest limit on tokens that a provider has.
	maxBatchBytes = 32 << 10
	maxAudio      = 25 << 20
)

func (c *Client) unsupported(work string) error {
	return &fault.Error{
		Kind: fault.Unsupported, Code: "llm_unsupported",
		Message: fmt.Sprintf("%s does not offer %s.", c.provider().Name, work),
		Fix:     "Pick another provider for that in Settings > Model.",
	}
}

func (c *Client) badVectors() error {
	return &fault.Error{
		Kind: fault.Upstream, Code: "llm_bad_vectors",
		Message: fmt.Sprintf("%s did not answer with one vector of the same size for each text.", c.who()),
		Fix:     "Pick a model that is made for embeddings in Settings > Model.",
	}
}

// Embed returns a vector for each text, in order and all of one size. With an error, the usage is that of the batches before it.
func (c *Client) Embed(ctx context.Context, texts []string) ([][]float32, llm.Usage, error) {
	var usage llm.Usage
	most := c.provider().EmbedBatch
	if most == 0 {
		return nil, usage, c.unsupported("embeddings")
	}
	vectors := make([][]float32, 0, len(texts))
	for len(texts) > 0 {
		var batch []string
		size := 0
		for len(texts) > 0 && len(batch) < most && (size == 0 || size+len(texts[0]) <= maxBatchBytes) {
			// An empty text would fail its whole batch.
			batch, size, texts = append(batch, cmp.Or(texts[0], " ")), size+len(texts[0]), texts[1:]
		}
		more, tokens, err := c.embedBatch(ctx, batch)
		if err != nil {
			return nil, usage, err
		}
		if tokens > 0 {
			usage.InputTokens += tokens
		} else {
			usage.Add(llm.Estimate(size, 0))
		}
		if vectors = append(vectors, more...); len(more[0]) != len(vectors[0]) {
			return nil, usage, c.badVectors()
		}
	}
	return vectors, usage, nil
}

func (c *Client) embedBatch(ctx context.Context, batch []string) (vectors [][]float32, tokens int, err error) {
	type indexed struct {
		Index     int       `json:"index"`
		Embedding []float32 `json:"embedding"`
	}
	var got struct {
		Data  []indexed `json:"data"`
		Usage struct {
			Tokens int `json:"prompt_tokens"`
		} `json:"usage"`
		// Ollama's form.
		Vectors [][]float32 `json:"embeddings"`
		Tokens  int         `json:"prompt_eval_count"`
	}
	if err := c.fetch(ctx)(c.protocol().EmbedPath, wire.Object{"model": c.Target.Model, "input": batch}, &got); err != nil {
		return nil, 0, err
	}
	slices.SortStableFunc(got.Data, func(a, b indexed) int { return cmp.Compare(a.Index, b.Index) })
	for _, item := range got.Data {
		got.Vectors = append(got.Vectors, item.Embedding)
	}
	misfit := func(vector []float32) bool { return len(vector) == 0 || len(vector) != len(got.Vectors[0]) }
	if len(got.Vectors) != len(batch) || slices.ContainsFunc(got.Vectors, misfit) {
		return nil, 0, c.badVectors()
	}
	return got.Vectors, cmp.Or(got.Usage.Tokens, got.Tokens), nil
}

// Transcribe returns the words in a recording. The ending of its name tells the format.
func (c *Client) Transcribe(ctx context.Context, fileName string, audio []byte) (string, error) {
	if !c.provider().Transcribes {
		return "", c.unsupported("speech to text")
	}
	if len(audio) > maxAudio {
		return "", &fault.Error{
			Kind: fault.TooLarge, Code: "llm_audio_too_large",
			Message: "The recording is larger than the 25 MB that providers take.",
			Fix:     "Send a shorter one.",
		}
	}
	// The rest of the name is not the provider's business.
	ending := strings.ToLower(path.Ext(fileName))
	if ending == ".oga" || ending == ".opus" {
		ending = ".ogg"
	}
	// Writing to a buffer cannot fail.
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	_ = form.WriteField("model", c.Target.Model)
	file, _ := form.CreateFormFile("file", "recording"+ending)
	_, _ = file.Write(audio)
	_ = form.Close()

	var got struct{ Text *string }
	if err := c.exchange(ctx, outgoing{path: "/audio/transcriptions", contentType: form.FormDataContentType(), body: body.Bytes()}, &got); err != nil {
		return "", err
	}
	if got.Text == nil {
		return "", c.notAnAPI()
	}
	return strings.TrimSpace(*got.Text), nil
}
