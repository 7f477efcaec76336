package responses

import (
	"cmp"
	"encoding/json"
	"strings"

	"joey/internal/llm"
	"joey/internal/llm/wire"
	"joey/internal/tool"
)

type event struct {
	Type     string    `json:"type"`
	Index    int       `json:"output_index"`
	Delta    any       `json:"delta"`
	Item     item      `json:"item"`
	Response *response `json:"response"`
	// A reply in one piece is a response by itself.
	response
}

type response struct {
	Status     string `json:"status"`
	Error      any    `json:"error"`
	Output     []item `json:"output"`
	Incomplete struct {
		Reason string `json:"reason"`
	} `json:"incomplete_details"`
	Usage struct {
		Input   int               `json:"input_tokens"`
		Output  int               `json:"output_tokens"`
		Details wire.InputDetails `json:"input_tokens_details"`
	} `json:"usage"`
}

type item struct {
	Type      string         `json:"type"`
	ID        string         `json:"id"`
	Status    string         `json:"status"`
	Phase     string         `json:"phase"`
	CallID    string         `json:"call_id"`
	Name      string         `json:"name"`
	Arguments wire.Arguments `json:"arguments"`
	Encrypted string         `json:"encrypted_content"`
	Summary   []part         `json:"summary"`
	Content   []part         `json:"content"`
}

type part struct {
	Type    string `json:"type"`
	Text    string `json:"text"`
	Refusal string `json:"refusal,omitempty"`
}

// openItem is what has come of one item of the output.
type openItem struct {
	block         *wire.Block
	call          *wire.Call
	thought, done bool
}

type decoder struct {
	*wire.Reply
	items     map[int]*openItem
	reasoning bool
}

func newDecoder(_ *wire.Request, reply *wire.Reply) wire.Decoder {
	return (&decoder{Reply: reply, items: map[int]*openItem{}}).take
}

func (d *decoder) take(data []byte) error {
	var e event
	if err := json.Unmarshal(data, &e); err != nil {
		return err
	}
	if e.Type == "error" || e.Error != nil {
		return wire.ErrReported
	}
	delta, _ := e.Delta.(string)
	switch kind := strings.TrimPrefix(e.Type, "response."); kind {
	case "output_item.added":
		d.reasoning = e.Item.Type == "reasoning"
		d.describe(d.item(e.Index), e.Item)
	case "output_item.done":
		d.reasoning = false
		d.finish(d.item(e.Index), e.Item)
	case "output_text.delta", "refusal.delta":
		d.item(e.Index).block.Length += len(delta)
		d.Say(delta)
	case "reasoning_summary_part.added":
		d.NextThought()
	case "reasoning_summary_text.delta", "reasoning_text.delta":
		d.item(e.Index).thought = true
		d.Think(delta)
	case "function_call_arguments.delta":
		if call := d.item(e.Index).call; call != nil {
			call.Arguments = append(call.Arguments, delta...)
		}
	case "completed", "incomplete", "failed", "":
		if whole := cmp.Or(e.Response, &e.response); kind != "" || whole.Status != "" {
			return d.end(whole, cmp.Or(whole.Status, kind))
		}
	case "keepalive", "ping", "in_progress", "queued":
		// While a model thinks without showing it, these are all that comes.
		if !d.reasoning {
			return wire.ErrKeepAlive
		}
	}
	return nil
}

func (d *decoder) item(index int) *openItem {
	if d.items[index] == nil {
		d.items[index] = &openItem{block: &wire.Block{}}
		d.Blocks = append(d.Blocks, d.items[index].block)
	}
	return d.items[index]
}

func (d *decoder) describe(open *openItem, known item) {
	open.block.ID, open.block.Phase = known.ID, known.Phase
	if known.Type != "function_call" {
		return
	}
	if open.call == nil {
		open.block.IsCall, open.call = true, &wire.Call{}
		d.Calls = append(d.Calls, open.call)
	}
	open.call.ID, open.call.Name = known.CallID, known.Name
	if known.Arguments != "" {
		open.call.Arguments = []byte(known.Arguments)
	}
}

// finish takes an item's final form, and shows what of it never came in pieces.
func (d *decoder) finish(open *openItem, whole item) {
	d.describe(open, whole)
	open.done = whole.Status != "incomplete"
	if whole.Type == "message" && open.block.Length == 0 {
		for _, piece := range whole.Content {
			open.block.Length += len(piece.Text + piece.Refusal)
			d.Say(piece.Text + piece.Refusal)
		}
	}
	if !open.thought {
		for _, piece := range whole.Summary {
			open.thought = true
			d.NextThought()
			d.Think(piece.Text)
		}
	}
	if whole.Encrypted != "" {
		open.block.Seal = tool.JSON(object{
			"type": whole.Type, "id": whole.ID, "summary": append([]part{}, whole.Summary...), "encrypted_content": whole.Encrypted,
		})
	}
}

func (d *decoder) end(whole *response, status string) error {
	counts := whole.Usage
	d.Usage = llm.Usage{InputTokens: counts.Input, OutputTokens: counts.Output, CachedTokens: counts.Details.Cached, CacheWriteTokens: counts.Details.Written}
	if status != "completed" && status != "incomplete" {
		return wire.ErrReported
	}
	if len(d.items) == 0 {
		for i, output := range whole.Output {
			d.finish(d.item(i), output)
		}
	}
	d.Ended, d.Closed, d.Finish = true, true, status
	for _, open := range d.items {
		if open.call != nil && !open.done {
			d.Finish = "incomplete"
		}
	}
	if whole.Incomplete.Reason == "content_filter" {
		d.Finish = whole.Incomplete.Reason
	}
	return nil
}
