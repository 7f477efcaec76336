package termux

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
)

// Call is an entry of the call log.
type Call struct {
	// Type is incoming, outgoing, missed, rejected, blocked or voicemail.
	Type   string `json:"type"`
	Number string `json:"number"`
	Name   string `json:"name,omitempty"`
	// Time is in the phone's zone.
	Time     string `json:"time"`
	Duration string `json:"duration"`
}

// Calls returns the newest calls first. A non-empty kind keeps those of that type.
func (p *Phone) Calls(ctx context.Context, limit int, kind string) ([]Call, error) {
	depth := limit
	if kind != "" {
		depth = SearchDepth
	}
	rows, err := readList[struct {
		Name, Type, Date, Duration string
		Number                     string `json:"phone_number"`
	}](ctx, p, CallLog, "-l", strconv.Itoa(depth))
	calls := []Call{}
	for _, row := range slices.Backward(rows) {
		entry := Call{Type: strings.ToLower(row.Type), Number: row.Number, Time: row.Date, Duration: row.Duration}
		if row.Name != "UNKNOWN_CALLER" {
			entry.Name = row.Name
		}
		if len(calls) < limit && (kind == "" || entry.Type == kind) {
			calls = append(calls, entry)
		}
	}
	return calls, err
}

// Dial has Android call a number at once. It reports no outcome, and there is no way to hang up.
func (p *Phone) Dial(ctx context.Context, to string) error {
	number, err := Number(to)
	if err != nil {
		return err
	}
	return p.onScreen(ctx, TelephonyCall, "", number)
}

// Carrier is the state of the mobile network. It leaves out the IMEI and the SIM's serial numbers.
type Carrier struct {
	Operator    string `json:"network_operator_name,omitempty"`
	Country     string `json:"network_country_iso,omitempty"`
	NetworkType string `json:"network_type,omitempty"`
	Roaming     bool   `json:"network_roaming"`
	DataEnabled string `json:"data_enabled,omitempty"`
	DataState   string `json:"data_state,omitempty"`
	SIMOperator string `json:"sim_operator_name,omitempty"`
	SIMState    string `json:"sim_state"`
	SIMSlots    int    `json:"phone_count,omitempty"`
}

// Carrier reads the state of the mobile network.
func (p *Phone) Carrier(ctx context.Context) (*Carrier, error) {
	var carrier Carrier
	if err := p.read(ctx, &carrier, TelephonyDeviceInfo); err != nil {
		return nil, err
	}
	if carrier.SIMState == "" {
		return nil, badAnswer(TelephonyDeviceInfo, errors.New("no SIM state"))
	}
	return &carrier, nil
}

// Cell is a mast in range. Its ID is left out, since that would tell where the phone is.
type Cell struct {
	Type       string `json:"type"`
	Registered bool   `json:"registered"`
	DBM        *int   `json:"dbm,omitempty"`
	// Level is the signal in bars, from 0 to 4.
	Level *int `json:"level,omitempty"`
}

// Cells lists the masts in range.
func (p *Phone) Cells(ctx context.Context) ([]Cell, error) {
	return readList[Cell](ctx, p, TelephonyCellInfo)
}
