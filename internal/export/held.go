package export

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"joey/internal/fault"
	"joey/internal/llm"
	"joey/internal/store/db"
	"joey/internal/tool"
)

// conversationModels is the key that the models of single conversations are held under, all together.
// Each waits in its conversation's state as held_model, and the conversation takes no message meanwhile.
const conversationModels = "conversations.models"

// HeldSetting came with an import, and waits for the owner.
type HeldSetting struct {
	Key   string          `json:"key" doc:"As in config.json. llm is the provider with its address and model; conversations.models, the models chosen for single conversations"`
	Value json.RawMessage `json:"value"`
}

// Held lists the settings that wait, but for any that the owner has set since.
func (s *Service) Held(ctx context.Context) ([]HeldSetting, error) {
	stated, err := s.Config.Stated(ctx)
	if err != nil {
		return nil, err
	}
	held, err := heldKeys(ctx, s.Store.Read)
	if err != nil {
		return nil, err
	}
	rows, err := s.Store.Read.ListHeldModels(ctx)
	var models []json.RawMessage
	for _, row := range rows {
		if !slices.ContainsFunc(models, func(model json.RawMessage) bool { return string(model) == row.Model }) {
			models = append(models, []byte(row.Model))
			held[conversationModels] = tool.JSON(models)
		}
	}
	items, set := []HeldSetting{}, keysOf(stated)
	for _, key := range slices.Sorted(maps.Keys(held)) {
		if set[key] == nil {
			items = append(items, HeldSetting{key, held[key]})
		}
	}
	return items, err
}

// Appliers make changes by the owner's usual paths, with all the checks of those.
type Appliers struct {
	Settings func(ctx context.Context, patch []byte) error
	Model    func(ctx context.Context, conversation string, model llm.Endpoint) error
}

// Apply puts a held setting in force.
func (s *Service) Apply(ctx context.Context, key string, by Appliers) error {
	held, err := s.findHeld(ctx, key)
	switch {
	case err != nil:
	case key == conversationModels:
		err = s.applyModels(ctx, by)
	default:
		err = by.Settings(ctx, Patch(key, held.Value))
	}
	if err != nil {
		return err
	}
	return s.drop(ctx, key)
}

func (s *Service) applyModels(ctx context.Context, by Appliers) error {
	rows, err := s.Store.Read.ListHeldModels(ctx)
	for _, row := range rows {
		var model llm.Endpoint
		if err := json.Unmarshal([]byte(row.Model), &model); err != nil {
			return err
		}
		err = errors.Join(err, by.Model(ctx, row.SessionID, model))
	}
	return err
}

// Drop forgets a held setting.
func (s *Service) Drop(ctx context.Context, key string) error {
	if _, err := s.findHeld(ctx, key); err != nil {
		return err
	}
	return s.drop(ctx, key)
}

func (s *Service) drop(ctx context.Context, key string) error {
	return s.Store.Write(ctx, func(ctx context.Context, q *db.Queries) error {
		if key == conversationModels {
			return q.DropHeldModels(ctx)
		}
		return q.DropHeldSetting(ctx, key)
	})
}

func (s *Service) findHeld(ctx context.Context, key string) (HeldSetting, error) {
	items, err := s.Held(ctx)
	if i := slices.IndexFunc(items, func(held HeldSetting) bool { return held.Key == key }); i >= 0 {
		return items[i], err
	} else if err != nil {
		return HeldSetting{}, err
	}
	return HeldSetting{}, &fault.Error{
		Kind:    fault.NotFound,
		Code:    "no_such_held_setting",
		Message: fmt.Sprintf("No imported setting waits under the key %q.", tool.Clip(key, 60)),
		Fix:     "List the held settings again.",
	}
}

// holdModels keeps a file from choosing who is sent a conversation, and the profile with it:
// a conversation keeps its own model only if that is on a server which the settings here use.
func holdModels(ctx context.Context, a *arrival) error {
	settings := a.Config.Get().LLM
	servers := []string{settings.Provider + " " + settings.BaseURL}
	settings.EachSpare(func(_ string, spare *llm.Endpoint) { servers = append(servers, spare.Provider+" "+spare.BaseURL) })
	return a.exec(ctx, `UPDATE staged.conversations SET state = json_remove(json_set(state, '$.held_model', state -> '$.settings.model'), '$.settings.model')
		WHERE state ->> '$.settings.model.provider' || ' ' || coalesce(state ->> '$.settings.model.base_url', '') NOT IN (SELECT value FROM json_each(?))`,
		string(tool.JSON(servers)))
}

func (a *arrival) tallyModels(ctx context.Context) error {
	var some bool
	err := a.db.QueryRowContext(ctx, "SELECT EXISTS (SELECT 1 FROM staged.conversations WHERE state ->> 'held_model' IS NOT NULL)").Scan(&some)
	if some {
		a.report.Held = append(a.report.Held, conversationModels)
	}
	return err
}
