package phone

import (
	"cmp"
	"context"
	"net/mail"
	"slices"
	"strings"

	"joey/internal/termux"
	"joey/internal/tool"
)

const privateContacts = "contacts"

func (k kit) contacts() []*tool.Tool {
	return []*tool.Tool{k.listContacts(), k.createContact(), k.updateContact()}
}

type listContactsInput struct {
	Query string `json:"query,omitempty" longest:"200" jsonschema:"part of a name, or a number"`
	Limit int    `json:"limit,omitempty" default:"20" range:"1,5000" jsonschema:"default 20"`
}

func (k kit) listContacts() *tool.Tool {
	return tool.New(tool.Spec[listContactsInput, *list[termux.Contact]]{
		Info: tool.Info{
			Name: "contacts_list", Family: "contacts", Title: "Look up contacts", Risk: tool.Write, Missing: k.needs(termux.ContactList),
			ReadOnly: true, Private: privateContacts,
			Doc: "Find contacts and their numbers. Not needed to text or call one by name.",
		},
		Prepare: func(in *listContactsInput) (tool.Action, error) {
			if in.Query = strings.TrimSpace(in.Query); in.Query == "" {
				return says("Read up to %d of your contacts", in.Limit)
			}
			return says("Look up “%s” in your contacts", short(in.Query))
		},
		Run: func(ctx context.Context, _ tool.Caller, in listContactsInput) (*list[termux.Contact], error) {
			contacts, err := k.Phone.Contacts(ctx)
			if err != nil {
				return nil, err
			}
			return firstOf(matching(contacts, in.Query), in.Limit), nil
		},
	})
}

// matching returns the contacts that fit a name or a number, the best first. All fit an empty query.
func matching(contacts []termux.Contact, query string) []termux.Contact {
	contacts = slices.CompactFunc(contacts, termux.Contact.IsCopyOf) // Android lists them by name.
	if query == "" {
		return contacts
	}
	fit, digits := termux.Fit(query), ""
	if number, err := termux.Number(query); err == nil {
		digits = strings.TrimLeft(number, "+0")
	}
	var ranks [termux.WholeName + 1][]termux.Contact
	for _, contact := range contacts {
		likeness := fit(contact.Name)
		if digits != "" {
			if number, _ := termux.Number(contact.Number); strings.Contains(number, digits) || termux.SameNumber(number, query) {
				likeness = termux.WholeName
			}
		}
		ranks[likeness] = append(ranks[likeness], contact)
	}
	return slices.Concat(ranks[termux.WholeName], ranks[termux.WholeWords], ranks[termux.PartOfWord])
}

// checkDetails cleans a number and an email address in place. Either may be empty.
func checkDetails(number, email *string) (err error) {
	if *number != "" {
		if *number, err = termux.Number(*number); err != nil {
			return err
		}
	}
	if *email != "" {
		address, err := mail.ParseAddress(*email)
		if err != nil {
			return tool.BadArgument("email", "must be one address")
		}
		*email = address.Address
	}
	return nil
}

type createContactInput struct {
	Name   string `json:"name" longest:"200"`
	Number string `json:"number,omitempty" longest:"60"`
	Email  string `json:"email,omitempty" longest:"200"`
}

// orForm is for a tool that opens Android's own form where there is no shell user.
func (k kit) orForm() error {
	if k.Phone.Missing(termux.ActivityManager) == nil {
		return nil
	}
	return k.Phone.NoShell()
}

func (k kit) createContact() *tool.Tool {
	return tool.New(tool.Spec[createContactInput, *outcome]{
		Info: tool.Info{
			// A planted contact would steer every later text to that name.
			Name: "contacts_create", Family: "contacts", Title: "Add a contact", Risk: tool.Write, Missing: k.orForm, Sends: true, Once: true, Notable: true,
			Doc: "Add a contact. On some phones this only opens the form; the result says which.",
		},
		Prepare: func(in *createContactInput) (tool.Action, error) {
			in.Name = strings.TrimSpace(in.Name)
			return tool.Action{Summary: "Add the contact " + short(in.Name)}, checkDetails(&in.Number, &in.Email)
		},
		Run: func(ctx context.Context, _ tool.Caller, in createContactInput) (*outcome, error) {
			saved, err := k.Phone.CreateContact(ctx, termux.Card(in))
			if saved {
				return ended("saved on the phone, in no account", err)
			}
			return ended(formOpened, err)
		},
	})
}

type updateContactInput struct {
	Contact string `json:"contact" longest:"200" jsonschema:"its present name"`
	Name    string `json:"name,omitempty" longest:"200"`
	Number  string `json:"number,omitempty" longest:"60"`
	Email   string `json:"email,omitempty" longest:"200"`

	// copies are the chosen number in each account that has the contact.
	copies []termux.Entry
}

func (k kit) updateContact() *tool.Tool {
	return tool.New(tool.Spec[updateContactInput, *outcome]{
		Info: tool.Info{
			Name: "contacts_update", Family: "contacts", Title: "Change a contact", Risk: tool.Danger, Missing: k.Phone.NoShell, Sends: true, Notable: true,
			Doc: "Replace a contact's name or number, or add an email address.",
		},
		Prepare: func(in *updateContactInput) (tool.Action, error) {
			if in.Name = strings.TrimSpace(in.Name); cmp.Or(in.Name, in.Number, in.Email) == "" {
				return tool.Action{}, tool.BadArgument("name, number or email", "must be given")
			}
			return tool.Action{Summary: "Change the contact " + short(in.Contact)}, checkDetails(&in.Number, &in.Email)
		},
		Resolve: func(ctx context.Context, caller tool.Caller, in *updateContactInput) (tool.Action, error) {
			if err := k.mayRead(ctx, caller, "contacts_list"); err != nil {
				return tool.Action{}, err
			}
			entries, err := k.Phone.Entries(ctx)
			if err != nil {
				return tool.Action{}, err
			}
			contacts := make([]termux.Contact, len(entries))
			for i, entry := range entries {
				contacts[i] = entry.Contact
			}
			chosen, err := k.choose(ctx, caller, in.Contact, contacts)
			if err != nil {
				return tool.Action{}, err
			}
			in.Contact, in.copies = chosen.Name, slices.DeleteFunc(entries, func(entry termux.Entry) bool { return !entry.IsCopyOf(chosen) })
			return tool.Action{
				Summary: "Change the contact " + short(chosen.Name), Notes: []tool.Field{{Name: "present_number", Value: chosen.Number}},
				Identity: string(tool.JSON(in)) + chosen.Number, // A namesake is another call.
			}, nil
		},
		Run: func(ctx context.Context, _ tool.Caller, in updateContactInput) (*outcome, error) {
			var failures []error
			for _, entry := range in.copies {
				if err := k.Phone.UpdateContact(ctx, entry, termux.Card{Name: in.Name, Number: in.Number, Email: in.Email}); err != nil {
					failures = append(failures, err)
				}
			}
			if len(failures) > 0 && len(failures) < len(in.copies) {
				return ended("saved, but another app's copy of the contact stays as it was", nil)
			}
			return ended("saved", cmp.Or(failures...))
		},
	})
}
