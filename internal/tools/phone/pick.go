package phone

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"joey/internal/fault"
	"joey/internal/termux"
	"joey/internal/tool"
)

// mostOptions is as many as the owner can take in at a glance.
const mostOptions = 12

// pick asks the owner which of the options was meant, and returns its index. The model sees none of them.
func (k kit) pick(ctx context.Context, caller tool.Caller, asked string, options []string) (int, error) {
	if len(options) > mostOptions {
		return 0, &fault.Error{
			Kind:    fault.Invalid,
			Code:    "too_many_matches",
			Message: fmt.Sprintf("Too many things fit %q to pick from.", short(asked)),
			Fix:     "Give more of the name.",
		}
	}
	shown := make([]string, len(options))
	for i, option := range options {
		shown[i] = tool.Visible(option)
	}
	answer, err := k.Gate.Inquire(ctx, caller.SessionID, fmt.Sprintf("Which “%s” do you mean?", tool.Visible(short(asked))), shown)
	if err != nil {
		return 0, err
	}
	if i := slices.Index(shown, answer); i >= 0 {
		return i, nil
	}
	// An answer that was typed counts if it points to one option alone.
	fit, fitting := termux.Fit(answer), []int{}
	for i, option := range options {
		if fit(option) >= termux.WholeWords {
			fitting = append(fitting, i)
		}
	}
	if len(fitting) != 1 {
		return 0, &fault.Error{
			Kind:    fault.Denied,
			Code:    "nothing_picked",
			Message: fmt.Sprintf("The owner picked none of the matches, and answered %q.", tool.Clip(answer, 300)),
			Fix:     "Go by that answer.",
		}
	}
	return fitting[0], nil
}

// mayRead keeps a look-up from doing what the owner has denied the tool that lists the same things.
func (k kit) mayRead(ctx context.Context, caller tool.Caller, lister string) error {
	return k.Gate.Forbids(ctx, caller, &tool.Call{Record: tool.Record{Name: lister}, Tool: &tool.Tool{}}).Err
}

// isName tells a contact's name from a number that is merely mistyped.
func isName(typed string) bool {
	_, err := termux.Number(typed)
	return err != nil && strings.ContainsFunc(typed, func(r rune) bool { return unicode.IsLetter(r) || unicode.Is(unicode.So, r) })
}

// choose returns the contact that a name means. Anything but one match by whole words is put to the owner:
// under a lasting grant, no card would show them a wrong guess.
func (k kit) choose(ctx context.Context, caller tool.Caller, name string, contacts []termux.Contact) (termux.Contact, error) {
	best, likeness := termux.Best(contacts, name)
	if len(best) == 0 {
		return termux.Contact{}, &fault.Error{
			Kind:    fault.NotFound,
			Code:    "no_such_contact",
			Message: fmt.Sprintf("%q is neither one phone number nor the name of a contact that has one.", short(name)),
			Fix:     "Ask the owner for the number, or for the name as it is saved.",
		}
	}
	if len(best) == 1 && likeness >= termux.WholeWords {
		return best[0], nil
	}
	var options []string
	for _, contact := range best {
		options = append(options, contact.Name+" · "+contact.Number)
	}
	i, err := k.pick(ctx, caller, name, options)
	return best[i], err
}

// recipient is who a text or a call goes to.
type recipient struct {
	To string `json:"to" longest:"200" jsonschema:"phone number or contact's name"`

	// name is the contact's, if it was found by name.
	name string
}

// check leaves a name for find, and cleans a number.
func (r *recipient) check() (err error) {
	if r.To = strings.TrimSpace(r.To); !isName(r.To) {
		r.To, err = termux.Number(r.To)
	}
	return err
}

// find turns a name into its number, and returns the action of reaching it.
func (k kit) find(ctx context.Context, caller tool.Caller, verb string, r *recipient) (tool.Action, error) {
	var name string
	if !isName(r.To) {
		name = k.Phone.NameOf(r.To)
	} else {
		if err := k.mayRead(ctx, caller, "contacts_list"); err != nil {
			return tool.Action{}, err
		}
		contacts, err := k.Phone.Contacts(ctx)
		if err != nil {
			return tool.Action{}, err
		}
		contact, err := k.choose(ctx, caller, r.To, contacts)
		if err != nil {
			return tool.Action{}, err
		}
		number, err := termux.Number(contact.Number)
		if err != nil {
			return tool.Action{}, tool.BadArgument("to", "names a contact whose number has a code, a pause or an extension in it, so give the number itself")
		}
		r.To, r.name, name = number, contact.Name, contact.Name
	}
	action := tool.Action{Summary: verb + " " + r.To, Subject: r.To, Identity: r.To, Private: r.name != ""}
	if action.Private {
		action.Reveals = privateContacts
	}
	if name != "" {
		action.Summary, action.Notes = fmt.Sprintf("%s %s (%s)", verb, short(name), r.To), []tool.Field{{Name: "contact", Value: name}}
	}
	return action, nil
}

// reached is the result of a text or a call.
type reached struct {
	To      string `json:"to"`
	Name    string `json:"name,omitempty"`
	Outcome string `json:"outcome"`
}

// PrivateData implements tool.Personal.
func (r *reached) PrivateData() string {
	if r.Name == "" {
		return ""
	}
	return privateContacts
}

func (r recipient) reached(words string, err error) (*reached, error) {
	if err != nil {
		return nil, err
	}
	return &reached{To: r.To, Name: r.name, Outcome: words}, nil
}
