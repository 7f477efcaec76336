// Package scripted is the stand-in model of mock mode. It matches a few requests to real
// tool calls, and words its answers from their real results.
package scripted

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"
	"unicode"

	"joey/internal/llm"
	"joey/internal/tool"
)

// Model implements llm.Model.
type Model struct {
	// Pace is the wait between words, so that streaming can be seen.
	Pace  time.Duration
	NewID func() string
}

// Stream implements llm.Model.
func (m Model) Stream(ctx context.Context, request llm.Request, onDelta func(llm.Delta)) (*llm.Message, error) {
	planned := m.plan(request)
	reply := &llm.Message{Role: llm.Assistant, Origin: "mock/scripted"}
	for _, part := range []struct {
		text string
		into *string
	}{{planned.Reasoning, &reply.Reasoning}, {planned.Text, &reply.Text}} {
		for piece := range slices.Chunk([]rune(part.text), 6) {
			select {
			case <-time.After(m.Pace):
			case <-ctx.Done():
				return reply, context.Cause(ctx)
			}
			*part.into += string(piece)
			onDelta(llm.Delta{Text: string(piece), Reasoning: part.into == &reply.Reasoning})
		}
	}

	sent := len(request.System)
	for _, offered := range request.Tools {
		sent += len(offered.Doc) + len(offered.Schema())
	}
	for _, message := range request.Messages {
		sent += len(message.Content())
	}
	reply.Calls, reply.Usage = planned.Calls, llm.Estimate(sent, len(tool.JSON(planned)))
	return reply, nil
}

func (m Model) plan(request llm.Request) llm.Message {
	var prompt string
	for _, message := range slices.Backward(request.Messages) {
		if message.Role == llm.User {
			prompt = strings.TrimSpace(message.Text)
			break
		}
	}
	say := language(strings.ContainsFunc(prompt, func(r rune) bool { return unicode.Is(unicode.Han, r) }))

	if reply, ok := m.errand(say, prompt, request); ok {
		return reply
	}
	if last := request.Messages[len(request.Messages)-1]; last.Answers != nil {
		var result outcome
		if json.Unmarshal([]byte(last.Text), &result) != nil {
			return llm.Message{Text: say.pick("The result is long; it is on the card above.", "结果较长，请查看上方卡片。")}
		}
		return llm.Message{Text: report(say, last.Answers.Name, result)}
	}
	for _, scene := range scenes {
		match := scene.pattern().FindStringSubmatch(prompt)
		if match == nil {
			continue
		}
		if len(request.Tools) == 0 {
			return llm.Message{Text: say.pick("Tools are switched off in chat mode, so I cannot do that.", "聊天模式下工具已关闭，我无法执行。")}
		}
		return llm.Message{Calls: []llm.Call{m.call(scene.tool, scene.arguments(say, match))}}
	}
	return llm.Message{
		Reasoning: say.pick("No scripted action matches this, so I will say what I can do.", "没有匹配的脚本动作，我来介绍一下能做什么。"),
		Text:      say.pick(introduction, introductionChinese),
	}
}

// language is true for Chinese.
type language bool

func (chinese language) pick(english, inChinese string) string {
	if chinese {
		return inChinese
	}
	return english
}
