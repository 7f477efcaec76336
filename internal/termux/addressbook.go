package termux

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
)

const (
	contactsURI = "content://com.android.contacts/"
	nameKind    = "vnd.android.cursor.item/name"
	phoneKind   = "vnd.android.cursor.item/phone_v2"
	emailKind   = "vnd.android.cursor.item/email_v2"
)

// Card is what can be written about a contact. An empty field is left alone.
type Card struct{ Name, Number, Email string }

// CreateContact saves a contact on the phone itself, in no account. Without the shell user it opens
// the contacts app's own form instead, for the owner to save, and returns false.
func (p *Phone) CreateContact(ctx context.Context, card Card) (saved bool, err error) {
	// An insert prints no ID, so the new row is found by a mark in a column that is free outside an account.
	mark := "joey-" + rand.Text()
	err = ErrNoShell
	if p.HasShell(ctx) {
		err = p.write(ctx, "insert", contactsURI+"raw_contacts", values{{"sync4", mark}})
	}
	if errors.Is(err, ErrNoShell) && p.Missing(ActivityManager) == nil {
		intent := []string{"-a", "android.intent.action.INSERT", "-t", "vnd.android.cursor.dir/contact"}
		return false, p.open(ctx, append(intent, texts("name", card.Name, "phone", card.Number, "email", card.Email)...)...)
	} else if err != nil {
		return false, err
	}
	marked, err := p.rows(ctx, contactsURI+"raw_contacts", "sync4='"+mark+"'", "_id")
	if err != nil || len(marked) != 1 {
		return false, unconfirmed("content")
	}
	id := number(marked[0][0])
	for _, detail := range [][2]string{{nameKind, card.Name}, {phoneKind, card.Number}, {emailKind, card.Email}} {
		if err := p.addDetail(ctx, id, detail[0], detail[1]); err != nil {
			// Half a contact is worse than none.
			_, _ = content(context.WithoutCancel(ctx), p.change, "delete", "--uri", fmt.Sprintf("%sraw_contacts/%d", contactsURI, id))
			return false, err
		}
	}
	return true, nil
}

func (p *Phone) addDetail(ctx context.Context, rawContact int64, kind, value string) error {
	if value == "" {
		return nil
	}
	row := values{{"raw_contact_id", rawContact}, {"mimetype", kind}, {"data1", value}}
	if kind == phoneKind {
		const mobile = 2
		row = append(row, values{{"data2", mobile}}...)
	}
	return p.write(ctx, "insert", contactsURI+"data", row)
}

// Entry is one number of one contact, as the shell user sees it.
type Entry struct {
	Contact
	row, rawContact int64
}

// Entries lists every number of every contact.
func (p *Phone) Entries(ctx context.Context) ([]Entry, error) {
	rows, err := p.rows(ctx, contactsURI+"data/phones", "", "_id", "raw_contact_id", "data1", "display_name")
	entries := make([]Entry, len(rows))
	for i, row := range rows {
		entries[i] = Entry{Contact{Name: row[3], Number: row[2]}, number(row[0]), number(row[1])}
	}
	return entries, err
}

// UpdateContact replaces an entry's number and its contact's name, and adds an email address to those that it has.
func (p *Phone) UpdateContact(ctx context.Context, entry Entry, card Card) error {
	read := func() ([][]string, error) {
		return p.rows(ctx, contactsURI+"data", fmt.Sprintf("raw_contact_id=%d", entry.rawContact), "_id", "mimetype", "data1")
	}
	details, err := read()
	if err != nil {
		return err
	}
	nameRow := slices.IndexFunc(details, func(row []string) bool { return row[1] == nameKind })
	lacks := func(kind, value string) bool {
		return value != "" && !slices.ContainsFunc(details, func(row []string) bool { return row[1] == kind && row[2] == value })
	}
	var changes []func() error
	update := func(id int64, value string) {
		changes = append(changes, func() error {
			return p.write(ctx, "update", fmt.Sprintf("%sdata/%d", contactsURI, id), values{{"data1", value}})
		})
	}
	add := func(kind, value string) {
		changes = append(changes, func() error { return p.addDetail(ctx, entry.rawContact, kind, value) })
	}
	if card.Number != "" {
		update(entry.row, card.Number)
	}
	if card.Name != "" && nameRow >= 0 {
		update(number(details[nameRow][0]), card.Name)
	} else if card.Name != "" {
		add(nameKind, card.Name)
	}
	if lacks(emailKind, card.Email) {
		add(emailKind, card.Email)
	}
	for i, change := range changes {
		if err := change(); err != nil && i > 0 {
			return unconfirmed("content") // Part of it has been changed.
		} else if err != nil {
			return err
		}
	}
	// An update that changes no row, as of a read-only one, prints nothing either.
	if details, err = read(); err != nil || lacks(nameKind, card.Name) || lacks(phoneKind, card.Number) || lacks(emailKind, card.Email) {
		return unconfirmed("content")
	}
	return nil
}
