package export

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"

	"joey/internal/fault"
	"joey/internal/tool"
)

// reader walks a document an item at a time.
type reader struct {
	*json.Decoder
	source *source
	// part is the key whose value is being read, and place the number of the item in it, from 1.
	part  string
	place int64
	// flaw is the first thing wrong. It waits for the format and the version, which may come last, and say more.
	flaw    error
	format  any
	version any
}

// read takes the parts in whatever order they come.
func (a *arrival) read(ctx context.Context, r io.Reader) error {
	in, err := newReader(r)
	if err != nil {
		return err
	}
	lists := map[string]func(*reader) error{
		skillsPart:  func(in *reader) error { return a.readSkill(ctx, in) },
		secretsPart: a.readSecret,
	}
	for _, p := range parts() {
		lists[p.name] = a.stager(ctx, p)
	}
	seen := map[string]bool{}
	return in.object(func() error {
		if seen[in.part] {
			_ = in.flawed(errors.New("this part is there twice"))
		} else if in.flaw == nil {
			seen[in.part] = true
		}
		switch next := lists[in.part]; {
		case in.part == "format":
			return in.decode(&in.format)
		case in.part == "version":
			return in.decode(&in.version)
		case in.part == settingsPart && in.flaw == nil:
			return a.readSettings(in)
		case next == nil:
			_ = in.flawed(errors.New("an export has no such part"))
			fallthrough
		default:
			return in.list(ctx, next)
		}
	})
}

// object calls value for each key of the document, and then judges the whole.
func (in *reader) object(value func() error) error {
	if opening, err := in.Token(); err != nil && in.source.failure != nil {
		return in.broken(err)
	} else if opening != json.Delim('{') {
		return errForeign
	}
	for in.More() {
		key, err := in.Token()
		if err != nil {
			return in.broken(err)
		}
		in.part, _ = key.(string)
		if err := value(); err != nil && !errors.Is(err, in.flaw) {
			return err
		}
		if in.format != nil && in.version != nil {
			if err := in.verdict(); err != nil {
				return err
			}
		}
	}
	if _, err := in.Token(); err != nil {
		return in.broken(err)
	}
	if err := in.verdict(); err != nil {
		return err
	}
	if _, err := in.Token(); in.source.failure != nil {
		return in.broken(err)
	} else if !errors.Is(err, io.EOF) {
		return damaged("after its end", "more follows the closing brace")
	}
	return nil
}

func (in *reader) verdict() error {
	switch version, _ := in.version.(float64); {
	case in.format != formatName:
		return errForeign
	case version > formatVersion:
		return &fault.Error{
			Kind:    fault.Invalid,
			Code:    "import_newer",
			Message: fmt.Sprintf("A newer Joey wrote this file (version %v; this one reads up to %d). Nothing was imported.", version, formatVersion),
			Fix:     "Update Joey, and import it again.",
		}
	case version < 1 || version != float64(int(version)):
		return damaged("version", "it is missing, or not a whole number")
	}
	return in.flaw
}

// list calls next for each item. Past a flaw it only looks for the list's end, or gives up if that can tell no more.
func (in *reader) list(ctx context.Context, next func(*reader) error) error {
	defer func() { in.place = 0 }()
	opening, err := in.Token()
	if err != nil {
		return in.broken(err)
	}
	if opening != json.Delim('[') {
		_ = in.flawed(errors.New("it must be a list in [ ]"))
		if opening != json.Delim('{') {
			return nil
		}
	}
	for in.More() {
		if in.place++; in.flaw == nil {
			err = next(in)
		} else if in.format != nil && in.version != nil {
			return nil
		} else if err = in.skipKey(opening); err == nil {
			err = in.decode(new(json.RawMessage))
		}
		if err != nil && !errors.Is(err, in.flaw) || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), err)
		}
	}
	if _, err := in.Token(); err != nil {
		return in.broken(err)
	}
	return nil
}

func (in *reader) skipKey(opening json.Token) error {
	if opening == json.Delim('{') {
		if _, err := in.Token(); err != nil {
			return in.broken(err)
		}
	}
	return nil
}

// decode reads the next value. One that is sound JSON but does not fit the target is a flaw.
func (in *reader) decode(target any) error {
	before := in.InputOffset()
	err := in.Decode(target)
	in.source.itemStart = in.InputOffset()
	switch _, syntax := errors.AsType[*json.SyntaxError](err); {
	case err == nil:
		return nil
	case syntax || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, in.source.failure) || in.InputOffset() == before:
		return in.broken(err)
	}
	return in.flawed(unfit(err))
}

// item decodes and checks the next item of a list.
func (in *reader) item(target any) error {
	if err := in.decode(target); err != nil {
		return err
	}
	err := checkFields(reflect.ValueOf(target).Elem())
	if tidy, ok := target.(arriver); ok && err == nil {
		err = tidy.arrive()
	}
	if err != nil {
		return in.flawed(err)
	}
	return nil
}

func (in *reader) flawed(problem error) error {
	if in.flaw == nil {
		in.flaw = itemError(tool.Clip(in.part, 60), in.place, problem)
	}
	return in.flaw
}
