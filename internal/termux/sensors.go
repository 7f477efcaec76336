package termux

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"joey/internal/fault"
	"joey/internal/tool"
)

// Sensors lists the sensors' names, which differ from maker to maker.
func (p *Phone) Sensors(ctx context.Context) ([]string, error) {
	var raw struct{ Sensors []string }
	err := p.read(ctx, &raw, Sensor, "-l")
	if err == nil && raw.Sensors == nil {
		err = badAnswer(Sensor, errors.New("no list"))
	}
	return raw.Sensors, err
}

// Reading is one sensor's values.
type Reading struct {
	Name   string    `json:"name"`
	Values []float64 `json:"values"`
	Unit   string    `json:"unit,omitempty"`
}

// units are Android's, by a word that makers put in the names. The first that fits counts.
var units = [][2]string{
	{"accel", "m/s²"},
	{"gravity", "m/s²"},
	{"gyro", "rad/s"},
	{"rotation", ""},
	{"magnet", "µT"},
	{"light", "lx"},
	{"pressure", "hPa"},
	{"barometer", "hPa"},
	{"proximity", "cm"},
	{"temperature", "°C"},
	{"humidity", "%"},
	{"orientation", "°"},
	{"step counter", "steps since the phone started"},
	{"step_counter", "steps since the phone started"},
}

// ReadSensors reads, for each of these parts of a name, the sensor that has it.
func (p *Phone) ReadSensors(ctx context.Context, names []string) ([]Reading, error) {
	// A sensor's first value can take a moment, and until then the app prints {}.
	c := call{command: Sensor, args: []string{"-s", optionValue(strings.Join(names, ",")), "-d", "250", "-n", "3"}}
	text, err := p.ask(ctx, c)
	if fault.Is(err, codeNoAnswer) || errors.Is(err, tool.ErrStopped) {
		// The app would go on reading, which drains the battery and hangs the next call.
		_, _ = p.run(context.WithoutCancel(ctx), call{command: Sensor, args: []string{"-c"}})
	}
	if err != nil {
		return nil, err
	}
	if strings.HasPrefix(text, "No valid sensors") {
		return nil, &fault.Error{
			Kind:    fault.NotFound,
			Code:    "no_such_sensor",
			Message: fmt.Sprintf("No sensor has %q in its name.", tool.Clip(strings.Join(names, ", "), 100)),
			Fix:     "Take a name from sensor_list.",
		}
	}
	latest := map[string]struct{ Values []float64 }{}
	for samples := json.NewDecoder(strings.NewReader(text)); err == nil; {
		err = samples.Decode(&latest)
	}
	if !errors.Is(err, io.EOF) || len(latest) == 0 {
		return nil, badAnswer(Sensor, err)
	}
	var readings []Reading
	for _, name := range slices.Sorted(maps.Keys(latest)) {
		reading := Reading{Name: name}
		for _, value := range latest[name].Values {
			reading.Values = append(reading.Values, round(value, 3))
		}
		if i := slices.IndexFunc(units, func(unit [2]string) bool { return strings.Contains(tool.Fold(name), unit[0]) }); i >= 0 {
			reading.Unit = units[i][1]
		}
		readings = append(readings, reading)
	}
	return readings, nil
}
