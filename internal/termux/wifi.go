package termux

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
)

// Link is the Wi-Fi connection.
type Link struct {
	Connected bool `json:"connected"`
	// Name is empty also where Android hides it, which it does from an app without Location.
	Name      string `json:"name,omitempty"`
	IP        string `json:"ip,omitempty"`
	SignalDBM int    `json:"signal_dbm,omitempty"`
	SpeedMbps int    `json:"speed_mbps,omitempty"`
	MHz       int    `json:"frequency_mhz,omitempty"`
}

// Wifi reads the Wi-Fi connection.
func (p *Phone) Wifi(ctx context.Context) (*Link, error) {
	var raw struct {
		SSID, IP string
		RSSI     int
		State    string `json:"supplicant_state"`
		Speed    int    `json:"link_speed_mbps"`
		MHz      int    `json:"frequency_mhz"`
	}
	switch err := p.read(ctx, &raw, WifiConnectionInfo); {
	case err != nil && strings.Contains(err.Error(), "No current connection"):
		return &Link{}, nil
	case err != nil:
		return nil, err
	case raw.State == "":
		return nil, badAnswer(WifiConnectionInfo, errors.New("no state"))
	case raw.State != "COMPLETED":
		return &Link{}, nil
	case raw.SSID == "<unknown ssid>":
		raw.SSID = ""
	}
	return &Link{Connected: true, Name: raw.SSID, IP: raw.IP, SignalDBM: raw.RSSI, SpeedMbps: raw.Speed, MHz: raw.MHz}, nil
}

// Network is a Wi-Fi network in range, or a saved one.
type Network struct {
	Name      string `json:"name"`
	SignalDBM int    `json:"signal_dbm,omitempty"`
	MHz       int    `json:"frequency_mhz,omitempty"`
	Security  string `json:"security,omitempty"`
}

// Nearby lists the networks of Android's last scan, strongest first, each name once. It starts no scan.
func (p *Phone) Nearby(ctx context.Context) ([]Network, error) {
	type row struct {
		SSID, Capabilities string
		RSSI               int
		MHz                int `json:"frequency_mhz"`
	}
	rows, err := readList[row](ctx, p, WifiScanInfo)
	slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(b.RSSI, a.RSSI) })
	networks, seen := []Network{}, map[string]bool{"": true}
	for _, row := range rows {
		if !seen[row.SSID] {
			networks = append(networks, Network{Name: row.SSID, SignalDBM: row.RSSI, MHz: row.MHz, Security: security(row.Capabilities)})
		}
		seen[row.SSID] = true
	}
	return networks, err
}

func security(capabilities string) string {
	for _, kind := range [][2]string{{"SAE", "wpa3"}, {"WPA2", "wpa2"}, {"RSN", "wpa2"}, {"WPA", "wpa"}, {"WEP", "wep"}, {"[", "open"}} {
		if strings.Contains(capabilities, kind[0]) {
			return kind[1]
		}
	}
	return ""
}

// SetWifi asks Android to switch Wi-Fi on or off. The app discards Android's answer.
func (p *Phone) SetWifi(ctx context.Context, on bool) error {
	return p.act(ctx, WifiEnable, "", strconv.FormatBool(on))
}

// SavedNetworks lists the networks that the phone knows. It needs the shell user, on Android 11 or later.
func (p *Phone) SavedNetworks(ctx context.Context) ([]Network, error) {
	table, err := p.query(ctx, "cmd", "wifi", "list-networks")
	if err != nil {
		return nil, err
	}
	if !strings.HasPrefix(table, "Network Id") && !strings.HasPrefix(table, "No networks") {
		return nil, unreadable("cmd wifi list-networks")
	}
	networks := []Network{}
	// A row is an ID, a name that may have spaces, and a kind of security. One network may have several rows.
	for line := range strings.Lines(table) {
		columns := strings.Fields(line)
		if len(columns) < 3 || strings.Trim(columns[0], "0123456789") != "" {
			continue
		}
		kind := columns[len(columns)-1]
		name := strings.TrimSpace(strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(line), columns[0]), kind))
		if !slices.ContainsFunc(networks, func(n Network) bool { return n.Name == name }) {
			networks = append(networks, Network{Name: name, Security: strings.TrimSuffix(kind, "^")})
		}
	}
	return networks, nil
}
