// Package export writes all that Joey keeps as one JSON document, and merges such a document in.
//
// Both take the same memory whatever the document's size. An import only adds. It writes nothing
// until the whole document has passed, and what could run or permit arrives switched off.
package export

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"reflect"
	"sync"
	"time"

	"joey/internal/config"
	"joey/internal/secret"
	"joey/internal/skill"
	"joey/internal/store"
	"joey/internal/store/db"
	"joey/internal/tool"
)

// Every later release must read each version up to this one.
const (
	formatName    = "joey-export"
	formatVersion = 1
)

// Options say what a document has besides the usual.
type Options struct {
	// Secrets adds the vault's secrets, in the clear. Without it they are neither written nor read.
	Secrets bool
	// Outside, if set, has an import mark all that it brings as this kind of outside text, hold every setting and skip projects.
	Outside string
}

// Service exports and imports one data folder.
type Service struct {
	Store  *store.Store
	Config *config.File
	Vault  *secret.Vault
	Skills *skill.Library
	Redact func(string) string
	// Scratch is a folder of the service's own, which it makes and removes.
	Scratch string
	// Now is in the owner's zone.
	Now func() time.Time
	// Tidy does what is overdue, such as the turn of the day, which would else happen only once an export had been imported.
	Tidy func(context.Context)
	// Imported is called after an import has been committed.
	Imported func(context.Context)

	importing sync.Mutex
}

// Write streams the document. After an error, what it wrote is not valid JSON.
func (s *Service) Write(ctx context.Context, w io.Writer, options Options) error {
	s.Tidy(ctx)
	stated, err := s.Config.Stated(ctx)
	if err != nil {
		return err
	}
	snapshot, err := s.Store.Snapshot(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = snapshot.Close() }()
	settings, err := withHeld(ctx, db.New(snapshot), stated)
	if err != nil {
		return err
	}

	out := &writer{Writer: bufio.NewWriterSize(w, 64<<10), redact: s.Redact}
	_, _ = fmt.Fprintf(out, "{\"format\":%q,\"version\":%d,\n%q:%s", formatName, formatVersion, settingsPart, tool.JSON(redactSettings(settings, s.Redact)))
	for _, p := range parts() {
		if err := out.list(ctx, p.name, func(put func(any) error) error { return p.each(ctx, snapshot, put) }); err != nil {
			return snapshot.Explain(err)
		}
	}
	if err := out.list(ctx, skillsPart, func(put func(any) error) error { return s.eachSkill(ctx, put) }); err != nil {
		return err
	}
	if options.Secrets {
		if err := out.list(ctx, secretsPart, s.eachSecret); err != nil {
			return err
		}
	}
	_, _ = out.WriteString("}\n")
	return out.Flush()
}

// writer puts each item on a line of its own. Once a write has failed, so does every later one.
type writer struct {
	*bufio.Writer
	redact func(string) string
}

// list is given pointers to items, and redacts the items themselves.
func (w *writer) list(ctx context.Context, name string, each func(put func(item any) error) error) error {
	_, _ = fmt.Fprintf(w, ",\n%q:[", name)
	separator := "\n"
	err := each(func(item any) error {
		_, _ = w.WriteString(separator)
		separator = ",\n"
		redactAll(reflect.ValueOf(item), w.redact)
		if _, err := w.Write(tool.JSON(item)); err != nil {
			return err
		}
		return ctx.Err()
	})
	_ = w.WriteByte(']')
	return err
}
