package scripted

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

const introduction = "I'm **Joey**, an agent that lives in your phone and asks before it acts. " +
	"This is mock mode: my words are scripted and the phone is simulated, but the gate, files and shell are real.\n\n" +
	"| Say | To see |\n|---|---|\n" +
	"| Check my battery | A safe tool |\n| Read my texts | A card for private data |\n" +
	"| Text 202-555-0100 I'm on my way | A card for a danger tool |\n| Save a note: buy bread | A file written |\n" +
	"| Text Mum: I'm on my way | A contact found by name |\n| Call the plumber | Two matches, and a question |\n" +
	"| Where am I? | A place |\n| Take a photo | A photo |\n| Read the sensors | Readings |\n| Show my contacts, calls, calendar or notifications | A list |\n" +
	"| Remember that I take my tea black | A memory stored |\n| What do you remember about tea? | A memory found, in any conversation |\n" +
	"| Read missing.txt | A failure |\n| Run uname -a | A shell command |\n| Ask me something | A question |\n" +
	"| Plan my evening | With the switch on Plan, a plan to approve |\n| Give my phone a check-up | A live task list |\n\n" +
	"To use a real model, start me without the flag:\n\n```sh\njoey serve --port 8787\n```"

const introductionChinese = "我是 **Joey**，住在你手机里的智能体，行动之前会先征求你的同意。" +
	"现在是模拟模式：回答来自脚本，手机是模拟的，但审批、文件和命令都是真实的。\n\n" +
	"| 可以说 | 会看到 |\n|---|---|\n" +
	"| 查看电量 | 安全工具 |\n| 查看短信 | 隐私数据的审批 |\n| 给 202-555-0100 发短信：我在路上 | 危险工具的审批 |\n" +
	"| 我在哪里？ | 位置 |\n| 拍张照片 | 照片 |\n| 读取传感器 | 读数 |\n| 查看联系人、通话记录、日程或通知 | 列表 |\n" +
	"| 记住：我喝茶不加糖 | 保存一条记忆 |\n| 关于喝茶，你记得什么？ | 在任何对话中找回记忆 |\n" +
	"| 记下：买面包 | 写入文件 |\n| 读取 missing.txt | 一次失败 |\n| 运行 uname -a | 执行命令 |\n| 问我一个问题 | 提问 |\n" +
	"| 帮我计划今晚 | 切换到“计划”后，一个待批准的计划 |\n| 给手机做个体检 | 实时任务清单 |\n\n" +
	"要使用真实模型，请去掉该参数启动：\n\n```sh\njoey serve --port 8787\n```"

type object = map[string]any

type scene struct {
	expression string
	tool       string
	arguments  func(say language, match []string) object
}

func (s scene) pattern() *regexp.Regexp { return regexp.MustCompile(`(?is)` + s.expression) }

func none(language, []string) object { return object{} }

func first(name string) func(language, []string) object {
	return func(_ language, match []string) object { return object{name: match[1]} }
}

// scenes are tried in order.
var scenes = []scene{
	{`^(?:run\s|运行)\s*(.+)`, "shell_exec", first("command")},
	{`^(?:please\s|请)?(?:remember(?:\sthat\b|:)|记住)[:：,，]?\s*(.+)`, "memory_store", first("text")},
	{`^what do you remember about\s+([^?]+)`, "memory_recall", first("query")},
	{`^关于(.+?)[，,]?你还?记得什么`, "memory_recall", first("query")},
	{
		`(?:text|sms|message|给)\D{0,12}?(\+?\(?\d[\d ()-]{4,}\d)\s*(?:发短信|saying|that)?[:：,]?\s*(.*)`, "sms_send",
		func(say language, match []string) object {
			return object{"to": match[1], "text": cmp.Or(match[2], say.pick("Hello", "你好"))}
		},
	},
	{`^(?:text\s|给)\s*([^:：]+?)\s*(?:发短信)?[:：]\s*(.+)`, "sms_send", func(_ language, match []string) object {
		return object{"to": match[1], "text": match[2]}
	}},
	{`^(?:call\s(?:the\s)?|打电话给)\s*(.+)`, "call_make", first("to")},
	{`(?:note\b|记下)[:：]?\s*(.+)`, "file_write", func(_ language, match []string) object {
		return object{"path": "notes.md", "content": match[1] + "\n"}
	}},
	{`(?:notify me|通知我)[:：]?\s*(.*)`, "notify_send", func(_ language, match []string) object {
		return object{"title": "Joey", "text": match[1]}
	}},
	{`(?:delete|删除)\s*(\S+)`, "file_delete", first("path")},
	{`(?:read|读取)\s*(\S+\.\w+)`, "file_read", first("path")},
	{`battery|电量|电池`, "android_battery", none},
	{`texts|sms|messages|短信`, "sms_list", none},
	{`where am i|在哪`, "location_get", none},
	{`photo|照片`, "camera_take_photo", none},
	{`sensors|传感器`, "sensor_read", func(language, []string) object { return object{"sensors": []string{"light", "accel", "step"}} }},
	{`contacts|联系人`, "contacts_list", none},
	{`calls|通话`, "call_list", none},
	{`calendar|日程`, "calendar_list_events", none},
	{`notifications|通知`, "notify_list", none},
	{`(?:torch|flashlight|手电)\S*\s*(off|关)?`, "torch_set", func(_ language, match []string) object { return object{"on": match[1] == ""} }},
	{`how is my phone|手机状态`, "android_snapshot", none},
	{`files|文件`, "file_list", none},
	{`ask me|问我`, "request_user_input", func(say language, _ []string) object {
		return object{
			"question": say.pick("Which day suits you?", "你哪天方便？"),
			"options":  []string{say.pick("Saturday", "周六"), say.pick("Sunday", "周日")},
		}
	}},
}

// outcome is the part of a result that the script words.
type outcome struct {
	Status, Error string
	Data          struct {
		Percentage               int
		Status, To, Path, Answer string
		Waiting                  bool
		Items                    []any
	}
}

func report(say language, name string, result outcome) string {
	data := result.Data
	switch {
	case result.Status == "denied":
		return say.pick("That was not allowed, so I did not do it.", "该操作未获允许，我没有执行。")
	case result.Status != "ok":
		return say.pick("That did not work. ", "没有成功。") + result.Error
	}
	switch name {
	case "android_battery":
		return say.pick(fmt.Sprintf("Your battery is at **%d%%** and %s.", data.Percentage, strings.ToLower(data.Status)),
			fmt.Sprintf("电量为 **%d%%**。", data.Percentage))
	case "sms_send":
		return fmt.Sprintf(say.pick("I handed your text to Android to send to %s.", "短信已交给 Android 发往 %s。"), data.To)
	case "sms_list":
		return fmt.Sprintf(say.pick("Here are your latest %d messages.", "以上是最近的 %d 条短信。"), len(data.Items))
	case "file_write":
		return fmt.Sprintf(say.pick("Saved to `%s`.", "已保存到 `%s`。"), data.Path)
	case "memory_store":
		if data.Waiting {
			return say.pick("I stored it. It waits for you to accept it, since this conversation has read outside text.",
				"已保存。这个对话读取过外部文本，所以它要等你确认。")
		}
		return say.pick("I will remember that.", "我记住了。")
	case "memory_recall":
		if len(data.Items) == 0 {
			return say.pick("I remember nothing about that.", "我没有相关的记忆。")
		}
		return say.pick("What I remember is on the card above, best match first.", "我记得的内容见上方卡片，最相关的在最前。")
	case "request_user_input":
		return fmt.Sprintf(say.pick("You said: %s", "你的回答是：%s"), data.Answer)
	}
	return say.pick("Done. The result is on the card above.", "已完成，结果见上方卡片。")
}
