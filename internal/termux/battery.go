package termux

import (
	"context"
	"errors"
	"math"
	"strconv"
	"strings"
)

// Battery is the state of the battery.
type Battery struct {
	Percentage  int      `json:"percentage"`
	Status      string   `json:"status"`
	Plugged     string   `json:"plugged,omitempty"`
	Health      string   `json:"health,omitempty"`
	Temperature *float64 `json:"temperature,omitempty"`
}

// Battery reads the battery.
func (p *Phone) Battery(ctx context.Context) (*Battery, error) {
	var raw struct {
		Percentage, Temperature looseNumber
		Status, Plugged, Health string
	}
	if err := p.read(ctx, &raw, BatteryStatus); err != nil {
		return nil, err
	}
	if raw.Percentage.value == nil {
		return nil, badAnswer(BatteryStatus, errors.New("no percentage"))
	}
	return &Battery{
		Percentage: int(*raw.Percentage.value), Temperature: raw.Temperature.value,
		Status: raw.Status, Plugged: raw.Plugged, Health: raw.Health,
	}, nil
}

// looseNumber is a number that some app versions print as null, or as a string in the phone's locale.
type looseNumber struct{ value *float64 }

func (n *looseNumber) UnmarshalJSON(data []byte) error {
	text := strings.ReplaceAll(strings.Trim(string(data), `"`), ",", ".")
	if value, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(value) && !math.IsInf(value, 0) {
		n.value = new(round(value, 1))
	}
	return nil
}
