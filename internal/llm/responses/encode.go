// Package responses speaks OpenAI's Responses protocol, and has nothing stored there.
package responses

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"

	"joey/internal/llm"
	"joey/internal/llm/chat"
	"joey/internal/llm/wire"
)

// Protocol is Responses.
var Protocol = wire.Protocol{
	Path: "/responses", EmbedPath: chat.Protocol.EmbedPath, Authorise: wire.Bearer,
	Encode: encode, NewDecoder: newDecoder, List: chat.Protocol.List,
}

type object = wire.Object

func encode(r *wire.Request) *wire.Body {
	head := object{"model": r.Target.Model, "stream": true, "store": false}
	if r.System != "" {
		head["instructions"] = r.System
	}
	if !wire.Is(r.Target.Facts.Reasons, false) && r.Try("reasoning.encrypted_content", "include", "encrypted content is not supported") {
		head["include"] = []string{"reasoning.encrypted_content"}
	}
	if r.SessionID != "" && r.Try("prompt_cache_key") {
		// A conversation's ID may be long, or name a person.
		head["prompt_cache_key"] = fmt.Sprintf("%.16x", sha256.Sum256([]byte(r.SessionID)))
	}
	var tools []object
	for _, t := range r.Tools {
		tools = append(tools, object{"type": "function", "name": t.Name, "description": t.Doc, "parameters": t.Schema(), "strict": false})
	}
	if tools != nil {
		head["tools"] = tools
	}
	echo := r.Echoes(true)
	body := r.NewBody(head, wire.History{Name: "input", Variant: strconv.FormatBool(echo), Encode: func(turn wire.Turn) []any { return encodeTurn(turn, echo) }})

	body.Tail = r.Settings()
	if limit := r.Cap(r.OutputCap, body); limit > 0 {
		body.Tail[r.OutputCap] = limit
	}
	if r.NoCalls && tools != nil {
		body.Tail["tool_choice"] = "none"
	}
	reasoning, effort := object{}, r.Effort()
	if effort != "" {
		reasoning["effort"] = effort
	}
	// Only a verified organisation may see summaries.
	if effort != "none" && (effort != "" || wire.Is(r.Target.Facts.Reasons, true)) && r.Try("summary", "summaries") {
		reasoning["summary"] = "auto"
	}
	if len(reasoning) > 0 {
		body.Tail["reasoning"] = reasoning
	}
	return body
}

func encodeTurn(turn wire.Turn, echo bool) []any {
	switch {
	case turn.Role == llm.Tool:
		return []any{object{"type": "function_call_output", "call_id": turn.Answers.ID, "output": turn.Text}}
	case turn.Role == llm.Assistant:
		return encodeBlocks(turn.Blocks(), echo)
	case len(turn.Images) == 0:
		return []any{object{"role": turn.Role, "content": turn.Text}}
	}
	var content []object
	if turn.Text != "" {
		content = append(content, object{"type": "input_text", "text": turn.Text})
	}
	for _, image := range turn.Images {
		content = append(content, object{"type": "input_image", "image_url": wire.DataURL(image), "detail": "auto"})
	}
	return []any{object{"role": turn.Role, "content": content}}
}

// encodeBlocks gives items their IDs only beside their reasoning: the server refuses one without the other.
func encodeBlocks(blocks []wire.Block, echo bool) (items []any) {
	echo = echo && slices.ContainsFunc(blocks, func(b wire.Block) bool { return b.Seal != nil }) &&
		!slices.ContainsFunc(blocks, func(b wire.Block) bool { return b.Seal == nil && b.ID == "" })
	for _, block := range blocks {
		if block.Seal != nil {
			if echo {
				items = append(items, block.Seal)
			}
			continue
		}
		item, named := object{"role": llm.Assistant, "content": block.Text}, echo && block.ID != ""
		if call := block.Call; block.IsCall {
			item = object{"type": "function_call", "call_id": call.ID, "name": call.Name, "arguments": call.Arguments}
		} else if named {
			item["type"], item["status"] = "message", "completed"
			item["content"] = []object{{"type": "output_text", "text": block.Text, "annotations": []any{}}}
		}
		if named {
			item["id"] = block.ID
		}
		if block.Phase != "" {
			item["phase"] = block.Phase
		}
		items = append(items, item)
	}
	return items
}
