package sim

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
)

// Act is something that the phone has done, and that its owner could notice.
// The wake lock, jobs, channels and the removal of a notification show only in the State.
type Act struct {
	Command string `json:"command"`
	// Target is a recipient, a title, a file or what was switched.
	Target string `json:"target"`
	Text   string `json:"text"`
	// Detail is any further setting, such as a SIM's slot.
	Detail string `json:"detail,omitempty"`
}

const actsFile = "acts.jsonl"

// Acts returns what the phone has done, in order.
func (p Phone) Acts() ([]Act, error) {
	lines, err := os.ReadFile(p.path(actsFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var acts []Act
	for line := range bytes.Lines(lines) {
		var act Act
		err = errors.Join(err, json.Unmarshal(line, &act))
		acts = append(acts, act)
	}
	return acts, err
}

func (p Phone) record(acts []Act) error {
	if len(acts) == 0 {
		return nil
	}
	file, err := os.OpenFile(p.path(actsFile), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	for _, act := range acts {
		err = errors.Join(err, json.NewEncoder(file).Encode(act))
	}
	return errors.Join(err, file.Close())
}
