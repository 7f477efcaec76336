package phone

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"joey/internal/termux"
	"joey/internal/tool"
)

func (k kit) texts() []*tool.Tool { return []*tool.Tool{k.listSMS(), k.sendSMS(), k.revealCode()} }

type listSMSInput struct {
	Limit int    `json:"limit,omitempty" default:"10" range:"1,200" jsonschema:"how many, up to 200; default 10"`
	From  string `json:"from,omitempty" longest:"200" jsonschema:"sender's number or name; searches the newest 1000 received"`
}

func (k kit) listSMS() *tool.Tool {
	return tool.New(tool.Spec[listSMSInput, *list[termux.SMS]]{
		Info: tool.Info{
			Name: "sms_list", Family: "sms", Title: "Read text messages", Risk: tool.Write, Missing: k.needs(termux.SMSList),
			ReadOnly: true, Private: "text messages", Outside: "text messages",
			Doc: "List text messages, newest first.",
		},
		Prepare: func(in *listSMSInput) (tool.Action, error) {
			var from string
			if in.From = strings.TrimSpace(in.From); in.From != "" {
				from = " from " + short(in.From)
			}
			if in.Limit == 1 {
				return says("Read your latest text message%s", from)
			}
			return says("Read your latest %d text messages%s", in.Limit, from)
		},
		Run: func(ctx context.Context, _ tool.Caller, in listSMSInput) (*list[termux.SMS], error) {
			messages, err := k.Phone.Messages(ctx, in.Limit, in.From)
			for i, message := range slices.Backward(messages) {
				k.codes.Mask(cmp.Or(message.Name, message.Number), message.Automated(), &messages[i].Text)
			}
			return listed(messages, err)
		},
	})
}

type sendSMSInput struct {
	recipient
	// A long text is sent, and billed, as many.
	Text string `json:"text" longest:"5000"`
	SIM  int    `json:"sim,omitempty" range:"1,2" jsonschema:"1 or 2, only if the owner says which"`
}

func (k kit) sendSMS() *tool.Tool {
	return tool.New(tool.Spec[sendSMSInput, *reached]{
		Info: tool.Info{
			Name: "sms_send", Family: "sms", Title: "Send a text message", Risk: tool.Danger, Missing: k.needs(termux.SMSSend), Notable: true,
			Sends: true, Once: true, Subject: termux.Number, Within: termux.SameNumber,
			Doc: "Send a text message. It cannot be recalled.",
		},
		Prepare: func(in *sendSMSInput) (tool.Action, error) {
			err := in.check()
			return tool.Action{Summary: "Text " + short(in.To)}, err
		},
		Resolve: func(ctx context.Context, caller tool.Caller, in *sendSMSInput) (tool.Action, error) {
			action, err := k.find(ctx, caller, "Text", &in.recipient)
			action.Identity += " " + strings.TrimSpace(in.Text)
			return action, err
		},
		Run: func(ctx context.Context, _ tool.Caller, in sendSMSInput) (*reached, error) {
			words := "handed to Android, which does not report delivery"
			if in.SIM > 0 {
				words += ", and sends nothing if that slot has no SIM"
			}
			return in.reached(words, k.Phone.SendSMS(ctx, in.To, in.Text, in.SIM))
		},
	})
}

type revealInput struct {
	ID string `json:"id" longest:"40" jsonschema:"from [hidden code ID]"`
}

type revealed struct {
	Code string `json:"code"`
}

func (k kit) revealCode() *tool.Tool {
	return tool.New(tool.Spec[revealInput, *revealed]{
		Info: tool.Info{
			Name: "sms_reveal_code", Family: "sms", Title: "Show a one-time code to the model", Risk: tool.Danger, Missing: k.needs(termux.SMSList),
			ReadOnly: true, Private: "one-time codes", Outside: "text messages",
			Doc: "Unmask a one-time code from a text or a notification, only if the owner asks for it.",
		},
		Prepare: func(in *revealInput) (tool.Action, error) {
			code, err := k.codes.Find(in.ID)
			return tool.Action{
				Summary: "Show the model the one-time code from " + short(code.From), AlwaysAsk: true,
				Notes: []tool.Field{{Name: "from", Value: code.From}, {Name: "message", Value: code.Context}},
			}, err
		},
		Run: func(_ context.Context, _ tool.Caller, in revealInput) (*revealed, error) {
			code, err := k.codes.Find(in.ID)
			if err != nil {
				return nil, err
			}
			return &revealed{code.Value}, nil
		},
	})
}
