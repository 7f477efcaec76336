package phone

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"joey/internal/termux"
	"joey/internal/tool"
)

type listInput struct {
	Limit int    `json:"limit,omitempty" jsonschema:"how many, up to 200; default 10"`
	From  string `json:"from,omitempty" jsonschema:"sender's number or name; searches the newest 1000 received"`
}

type messages struct {
	Items []termux.SMS `json:"items"`
}

func listSMS(phone *termux.Phone) *tool.Tool {
	const usual, most = 10, 200
	return tool.New(tool.Spec[listInput, *messages]{
		Info: tool.Info{
			Name: "sms_list", Family: "sms", Title: "Read text messages", Risk: tool.Write,
			ReadOnly: true, Private: true, Outside: "text messages",
			Doc:      "List text messages, newest first.",
			Keywords: []string{"read_sms", "text", "message", "inbox", "unread", "短信", "消息", "信息", "验证码"},
			Missing:  needs(phone, termux.SMSList),
		},
		Prepare: func(in *listInput) (tool.Action, error) {
			in.Limit, in.From = cmp.Or(in.Limit, usual), strings.TrimSpace(in.From)
			if in.Limit < 1 || in.Limit > most {
				return tool.Action{}, tool.BadArgument("limit", fmt.Sprintf("must be from 1 to %d", most))
			}
			summary := fmt.Sprintf("Read your latest %d text messages", in.Limit)
			if in.Limit == 1 {
				summary = "Read your latest text message"
			}
			if in.From != "" {
				summary += " from " + tool.Clip(in.From, 80)
			}
			return tool.Action{Summary: summary}, nil
		},
		Run: func(ctx context.Context, _ tool.Caller, in listInput) (*messages, error) {
			items, err := phone.Messages(ctx, in.Limit, in.From)
			if err != nil {
				return nil, err
			}
			return &messages{Items: items}, nil
		},
	})
}

type sendInput struct {
	To   string `json:"to" jsonschema:"recipient's phone number"`
	Text string `json:"text"`
}

func sendSMS(phone *termux.Phone) *tool.Tool {
	// A long text is sent, and billed, as many.
	const mostCharacters = 5000
	return tool.New(tool.Spec[sendInput, *handedOver]{
		Info: tool.Info{
			Name: "sms_send", Family: "sms", Title: "Send a text message", Risk: tool.Danger, Sends: true, Once: true,
			Doc:      "Send a text message. It cannot be recalled.",
			Keywords: []string{"text", "message", "reply", "短信", "消息", "信息", "回复", "发送"},
			Subject:  termux.Number,
			Missing:  needs(phone, termux.SMSSend),
		},
		Prepare: func(in *sendInput) (action tool.Action, err error) {
			if in.To, err = termux.Number(in.To); err != nil {
				return action, err
			}
			if strings.TrimSpace(in.Text) == "" || utf8.RuneCountInString(in.Text) > mostCharacters {
				return action, tool.BadArgument("text", fmt.Sprintf("must have from 1 to %d characters", mostCharacters))
			}
			return tool.Action{Summary: "Text " + in.To, Subject: in.To, Identity: in.To + " " + strings.TrimSpace(in.Text)}, nil
		},
		Run: func(ctx context.Context, _ tool.Caller, in sendInput) (*handedOver, error) {
			if err := phone.SendSMS(ctx, in.To, in.Text); err != nil {
				return nil, err
			}
			return &handedOver{To: in.To, Outcome: "handed to Android, which does not report delivery"}, nil
		},
	})
}
