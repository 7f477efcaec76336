package messages

import (
	"cmp"
	"encoding/json"
	"errors"

	"joey/internal/llm"
	"joey/internal/llm/wire"
	"joey/internal/tool"
)

type event struct {
	Type    string  `json:"type"`
	Index   int     `json:"index"`
	Block   content `json:"content_block"`
	Delta   content `json:"delta"`
	Usage   usage   `json:"usage"`
	Error   any     `json:"error"`
	Message struct {
		Usage usage `json:"usage"`
	} `json:"message"`
	// A reply in one piece has these.
	Content    []content `json:"content"`
	StopReason string    `json:"stop_reason"`
}

// content is a block, or a piece of one.
type content struct {
	Type        string          `json:"type"`
	Text        string          `json:"text"`
	Thinking    string          `json:"thinking"`
	Signature   string          `json:"signature"`
	Data        string          `json:"data"`
	ID          string          `json:"id"`
	Name        string          `json:"name"`
	Input       json.RawMessage `json:"input"`
	PartialJSON string          `json:"partial_json"`
	StopReason  string          `json:"stop_reason"`
}

type usage struct {
	Fresh   int `json:"input_tokens"`
	Cached  int `json:"cache_read_input_tokens"`
	Written int `json:"cache_creation_input_tokens"`
	Output  int `json:"output_tokens"`
}

type openBlock struct {
	content
	thought []byte
	block   *wire.Block
	call    *wire.Call
}

type decoder struct {
	*wire.Reply
	open   map[int]*openBlock
	counts usage
}

var errOutOfOrder = errors.New("the events are out of order")

func newDecoder(_ *wire.Request, reply *wire.Reply) wire.Decoder {
	return (&decoder{Reply: reply, open: map[int]*openBlock{}}).take
}

func (d *decoder) take(data []byte) error {
	var e event
	if err := json.Unmarshal(data, &e); err != nil {
		return err
	}
	if e.Type == "error" || e.Error != nil {
		return wire.ErrReported
	}
	switch open := d.open[e.Index]; e.Type {
	case "message_start":
		d.count(e.Message.Usage)
	case "content_block_start":
		d.open[e.Index] = d.start(e.Block)
	case "content_block_delta":
		if open == nil {
			return errOutOfOrder
		}
		d.extend(open, e.Delta)
	case "content_block_stop":
		if open != nil {
			open.stop()
		}
		delete(d.open, e.Index)
	case "message_delta":
		d.Finish = cmp.Or(e.Delta.StopReason, d.Finish)
		d.count(e.Usage)
	case "message":
		for _, block := range e.Content {
			d.start(block).stop()
		}
		d.count(e.Usage)
		d.Finish, d.Ended = e.StopReason, true
	case "message_stop":
		for _, open := range d.open {
			open.stop()
		}
		d.Ended, d.Closed = true, true
	default:
		// While a model thinks without showing it, pings are all that comes.
		for _, open := range d.open {
			if open.Type == "thinking" {
				return nil
			}
		}
		return wire.ErrKeepAlive
	}
	return nil
}

// count takes running totals, of which each event may give only some.
func (d *decoder) count(more usage) {
	c := &d.counts
	*c = usage{cmp.Or(more.Fresh, c.Fresh), cmp.Or(more.Cached, c.Cached), cmp.Or(more.Written, c.Written), cmp.Or(more.Output, c.Output)}
	d.Usage = llm.Usage{InputTokens: c.Fresh + c.Cached + c.Written, OutputTokens: c.Output, CachedTokens: c.Cached, CacheWriteTokens: c.Written}
}

func (d *decoder) start(first content) *openBlock {
	open := &openBlock{content: first, block: &wire.Block{}}
	open.Signature = ""
	d.Blocks = append(d.Blocks, open.block)
	switch first.Type {
	case "tool_use":
		open.block.IsCall, open.call = true, &wire.Call{ID: first.ID, Name: first.Name}
		d.Calls = append(d.Calls, open.call)
	case "thinking":
		d.NextThought()
	}
	d.extend(open, first)
	return open
}

func (d *decoder) extend(open *openBlock, piece content) {
	d.Think(piece.Thinking)
	d.Say(piece.Text)
	open.block.Length += len(piece.Text)
	open.thought = append(open.thought, piece.Thinking...)
	open.Signature += piece.Signature
	if open.call != nil {
		open.call.Arguments = append(open.call.Arguments, piece.PartialJSON...)
	}
}

func (b *openBlock) stop() {
	switch {
	case b.Type == "thinking" && b.Signature != "":
		b.block.Seal = tool.JSON(object{"type": b.Type, "thinking": string(b.thought), "signature": b.Signature})
	case b.Type == "redacted_thinking":
		b.block.Seal = tool.JSON(object{"type": b.Type, "data": b.Data})
	case b.call != nil && len(b.call.Arguments) == 0:
		b.call.Arguments = b.Input
	}
}
