package termux

import (
	"context"
	"errors"
	"math"
	"time"

	"joey/internal/fault"
)

// freshFix is the age up to which the last fix still says where the phone is.
const freshFix = 2 * time.Minute

// Place is a position.
type Place struct {
	Latitude   float64 `json:"latitude"`
	Longitude  float64 `json:"longitude"`
	Accuracy   float64 `json:"accuracy_m"`
	Altitude   float64 `json:"altitude_m,omitempty"`
	Speed      float64 `json:"speed_m_s,omitempty"`
	Provider   string  `json:"provider"`
	AgeSeconds int64   `json:"age_seconds"`
	// Stale means that no new fix came, so this is where the phone last was.
	Stale bool `json:"stale,omitempty"`
}

// Locate finds the phone: by a recent fix, else by the network, else by satellite, else by an old fix.
// With precise, only satellites count.
func (p *Phone) Locate(ctx context.Context, precise bool) (*Place, error) {
	tries := [][2]string{{"passive", "last"}, {"network", "once"}, {"gps", "once"}}
	if precise {
		tries = [][2]string{{"gps", "last"}, {"gps", "once"}}
	}
	var old *Place
	for _, try := range tries {
		place, err := p.fix(ctx, try[0], try[1])
		switch {
		case err == nil && (try[1] == "once" || place.AgeSeconds <= int64(freshFix.Seconds())):
			return place, nil
		case err == nil:
			old, place.Stale = place, true
		case fault.Is(err, codeRefusal), fault.Is(err, "termux_bad_answer"):
		case fault.Is(err, codeNoAnswer) && try[1] == "once":
			// A request waits for ever without a fix. The last fix never waits, so silence there is the app's.
		default:
			return nil, err
		}
	}
	if old != nil {
		return old, nil
	}
	return nil, &fault.Error{
		Code:    "no_location",
		Message: "The phone could not find where it is.",
		Fix:     "Switch on Settings > Location, and set Termux:API's Location permission to Allow all the time. Satellites need open sky.",
	}
}

func (p *Phone) fix(ctx context.Context, provider, request string) (*Place, error) {
	var raw struct {
		Latitude, Longitude       *float64
		Accuracy, Altitude, Speed float64
		ElapsedMS                 int64
		Provider                  string
	}
	c := call{command: Location, args: []string{"-p", provider, "-r", request}}
	if provider == "gps" && request == "once" {
		c.patience = 2
	}
	if err := p.decode(ctx, &raw, c); err != nil {
		return nil, err
	}
	if raw.Latitude == nil || raw.Longitude == nil {
		return nil, badAnswer(Location, errors.New("no position"))
	}
	return &Place{
		Latitude: round(*raw.Latitude, 6), Longitude: round(*raw.Longitude, 6), Accuracy: round(raw.Accuracy, 0),
		Altitude: round(raw.Altitude, 0), Speed: round(raw.Speed, 1), Provider: raw.Provider, AgeSeconds: raw.ElapsedMS / 1000,
	}, nil
}

// round drops digits that mean nothing and cost tokens.
func round(value float64, decimals int) float64 {
	scale := math.Pow10(decimals)
	return math.Round(value*scale) / scale
}
