package scripted

import (
	"encoding/json"
	"regexp"
	"slices"

	"joey/internal/llm"
	"joey/internal/tool"
)

var (
	evening = regexp.MustCompile(`(?i)plan my evening|计划今晚`)
	checkUp = regexp.MustCompile(`(?i)check-?up|体检`)
)

func (m Model) call(name string, arguments object) llm.Call {
	return llm.Call{ID: m.NewID(), Name: name, Arguments: string(tool.JSON(arguments))}
}

// errand plays the scenes that take several calls. After a call that did not succeed, it leaves the word to report.
func (m Model) errand(say language, prompt string, request llm.Request) (_ llm.Message, ok bool) {
	replies := 0
	for _, message := range slices.Backward(request.Messages) {
		if message.Role == llm.User {
			break
		}
		var result outcome
		if message.Role == llm.Assistant {
			replies++
		} else if json.Unmarshal([]byte(message.Text), &result) != nil || result.Status != "ok" {
			return llm.Message{}, false
		}
	}
	switch {
	case len(request.Tools) == 0:
		return llm.Message{}, false
	case evening.MatchString(prompt) && replies == 0:
		return llm.Message{
			Text: say.pick("1. Note what to buy for dinner.\n2. Tell Mum when you will be home.", "1. 记下晚饭要买的东西。\n2. 告诉房东你几点到家。"),
			Calls: []llm.Call{
				m.call("file_write", object{"path": "shopping.md", "content": say.pick("bread, tomatoes, basil", "面包、番茄、罗勒")}),
				m.call("sms_send", object{"to": say.pick("Mum", "房东"), "text": say.pick("Home by seven", "七点前到家")}),
			},
		}, true
	case checkUp.MatchString(prompt):
		return m.checkUp(say, replies), true
	}
	return llm.Message{}, false
}

// checkUp updates the task list, and does the task that comes after those that are done.
func (m Model) checkUp(say language, done int) llm.Message {
	tasks := []struct{ text, tool string }{
		{say.pick("Check the battery", "检查电量"), "android_battery"},
		{say.pick("Check the storage", "检查存储空间"), "android_storage"},
		{say.pick("Check the volumes", "检查音量"), "android_volume"},
	}
	if done > len(tasks) {
		return llm.Message{Text: say.pick("All three are checked. The results are on the cards above.", "三项都已检查，结果见上方卡片。")}
	}
	items := make([]object, len(tasks))
	for i, task := range tasks {
		items[i] = object{"text": task.text, "status": "pending"}
		if i < done {
			items[i]["status"] = "done"
		}
	}
	if done == len(tasks) {
		return llm.Message{Calls: []llm.Call{m.call("todo_write", object{"items": items})}}
	}
	items[done]["status"] = "doing"
	return llm.Message{
		Text:  tasks[done].text + say.pick(" next.", "。"),
		Calls: []llm.Call{m.call("todo_write", object{"items": items}), m.call(tasks[done].tool, object{})},
	}
}
