package tool

import (
	"context"
	"encoding/json"
	"errors"
	"io"
)

// Sourced is an output that holds outside text only sometimes, as a file does.
type Sourced interface{ OutsideText() string }

// Personal is an output that holds private data only sometimes.
type Personal interface{ PrivateData() string }

// keep runs a call so that it can be undone, if it changes files.
func (s step) keep(ctx context.Context, call *Call) (result *Result) {
	if s.Keeper == nil || len(call.Action.Touches) == 0 && !call.Action.RunsCode {
		return s.invoke(ctx, call)
	}
	changed, err := s.Keeper.Keep(ctx, s.caller, call, func() { result = s.invoke(ctx, call) })
	switch {
	case result == nil && ctx.Err() != nil:
		return Failure(ErrNotRun)
	case result == nil:
		return Failure(err)
	}
	result.Changed = changed
	return result
}

func (s step) invoke(ctx context.Context, call *Call) *Result {
	caller := s.caller
	if caller.Live = io.Discard; caller.Show != nil {
		output := &live{redact: s.redact, show: func(text string) { caller.Show(call.ID, text) }}
		caller.Live = output
		defer output.end()
	}
	var output any
	var data json.RawMessage
	err := func() (err error) {
		defer contain(&err)
		output, err = call.run(ctx, caller)
		data = JSON(output)
		return err
	}()
	result := &Result{Status: OK}
	if err != nil && ctx.Err() != nil && (errors.Is(err, ctx.Err()) || errors.Is(err, context.Cause(ctx))) {
		err = ErrStopped
	}
	if err != nil {
		result = Failure(err)
	}
	// A handler returns a nil pointer to have no data, and may have data beside an error.
	if data == nil || string(data) == "null" {
		return result
	}
	call.Output, result.Data, result.Outside = output, RedactJSON(data, s.redact), call.Tool.Outside
	if sourced, ok := output.(Sourced); ok {
		result.Outside = sourced.OutsideText()
	}
	result.Private = call.Tool.Private
	if personal, ok := output.(Personal); ok {
		result.Private = personal.PrivateData()
	}
	return result
}
