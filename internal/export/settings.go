package export

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"

	"joey/internal/config"
	"joey/internal/llm"
	"joey/internal/store/db"
	"joey/internal/tool"
)

const (
	settingsPart = "settings"
	// modelKey stands for the provider, its address and its model, which mean nothing apart.
	modelKey = "llm"
)

var errHoldsKey = errors.New("it holds a key or a token, which is entered in Settings and never imported")

// harmless reports whether a setting that is unset here can only tighten, or changes no more than words and times.
func harmless(key string, value json.RawMessage) bool {
	switch key {
	case "identity.name", "identity.greeting", "identity.language", "identity.timezone",
		"workspace.blocked_paths", "workspace.blocked_extensions", "budget.ceiling_usd":
		return true
	case "permissions.mode":
		return string(value) == `"chat"` || string(value) == `"approve"`
	}
	return false
}

// keyed has settings under names like identity.timezone.
type keyed map[string]json.RawMessage

func keysOf(settings config.Settings) keyed {
	keys := keyed{}
	if model := settings.LLM.Endpoint; model != (llm.Endpoint{}) {
		keys[modelKey], settings.LLM.Endpoint = tool.JSON(model), llm.Endpoint{}
	}
	var sections map[string]keyed
	_ = json.Unmarshal(tool.JSON(settings), &sections) // Each section is an object.
	for section, fields := range sections {
		for name, value := range fields {
			keys[section+"."+name] = value
		}
	}
	return keys
}

// Patch is the body of a change of settings that sets one key.
func Patch(key string, value json.RawMessage) []byte {
	section, name, nested := strings.Cut(key, ".")
	if nested {
		value = tool.JSON(keyed{name: value})
	}
	return tool.JSON(keyed{section: value})
}

// fill sets those of the keys that settings leaves unset.
func fill(settings *config.Settings, keys keyed) (err error) {
	set := keysOf(*settings)
	for key, value := range keys {
		if set[key] == nil {
			err = errors.Join(err, json.Unmarshal(Patch(key, value), settings))
		}
	}
	return err
}

func heldKeys(ctx context.Context, q *db.Queries) (keyed, error) {
	rows, err := q.ListHeldSettings(ctx)
	keys := keyed{}
	for _, row := range rows {
		keys[row.Key] = []byte(row.Value)
	}
	return keys, err
}

func withHeld(ctx context.Context, q *db.Queries, stated config.Settings) (config.Settings, error) {
	held, err := heldKeys(ctx, q)
	if err == nil {
		err = fill(&stated, held)
	}
	return stated, err
}

// importable returns settings as an import takes them, or says why it does not.
func importable(settings config.Settings) (config.Settings, error) {
	settings, err := settings.Normalised()
	if err == nil && settings.HoldsSecret() {
		err = errHoldsKey
	}
	return settings, err
}

// redactSettings leaves out each key that may still hold a secret, or that cannot be used without one.
func redactSettings(settings config.Settings, redact func(string) string) (kept config.Settings) {
	redactAll(reflect.ValueOf(&settings), redact)
	keys := keysOf(settings)
	maps.DeleteFunc(keys, func(key string, value json.RawMessage) bool {
		var alone config.Settings
		_ = fill(&alone, keyed{key: value}) // It has just been encoded from this type.
		_, err := importable(alone)
		return err != nil
	})
	_ = fill(&kept, keys)
	return kept
}

func (a *arrival) readSettings(in *reader) (err error) {
	if err := in.decode(&a.settings); err != nil {
		return err
	}
	if a.settings, err = importable(a.settings); err != nil {
		return in.flawed(err)
	}
	return nil
}

// sortSettings leaves out the keys that are set or held here already.
func (a *arrival) sortSettings(ctx context.Context) (apply, hold keyed, _ error) {
	stated, err := a.Config.Stated(ctx)
	if err != nil {
		return nil, nil, err
	}
	if stated, err = withHeld(ctx, a.Store.Read, stated); err != nil {
		return nil, nil, err
	}
	apply, hold, here := keyed{}, keyed{}, keysOf(stated)
	for key, value := range keysOf(a.settings) {
		switch {
		case here[key] != nil:
			count(a.report.Skipped, settingsPart, 1)
		case harmless(key, value) && a.options.Outside == "":
			apply[key] = value
		default:
			hold[key] = value
		}
	}
	a.report.Held = append(a.report.Held, slices.Sorted(maps.Keys(hold))...)
	return apply, hold, nil
}

func holdSettings(ctx context.Context, q *db.Queries, hold keyed) error {
	for key, value := range hold {
		if err := q.HoldSetting(ctx, db.HoldSettingParams{Key: key, Value: string(value)}); err != nil {
			return err
		}
	}
	return nil
}

func (a *arrival) applySettings(ctx context.Context, apply keyed) error {
	if count(a.report.Added, settingsPart, int64(len(apply))); len(apply) == 0 || a.trial {
		return nil
	}
	return a.Config.Update(ctx, func(settings *config.Settings) error { return fill(settings, apply) })
}
