package phone

import (
	"context"

	"joey/internal/termux"
	"joey/internal/tool"
)

// Networks and devices are named by whoever owns them, and show where the phone is or has been.
const networkNames = "network names"

type switchInput struct {
	On bool `json:"on"`
}

type bluetoothState struct {
	On bool `json:"on"`
}

type infraredInput struct {
	Frequency int   `json:"frequency" range:"1000,1000000" jsonschema:"Hz, usually 38000"`
	Pattern   []int `json:"pattern" range:"1,2000000" jsonschema:"microseconds on, off, on…"`
}

func (k kit) radios() []*tool.Tool {
	return []*tool.Tool{
		reading(tool.Info{
			Name: "wifi_get_info", Family: "wifi", Title: "Check the Wi-Fi connection", Risk: tool.Write, Missing: k.needs(termux.WifiConnectionInfo),
			Private: networkNames, Outside: networkNames,
			Doc: "The Wi-Fi network in use: name, address, signal and speed.",
		}, k.Phone.Wifi),
		listing(tool.Info{
			Name: "wifi_scan", Family: "wifi", Title: "List Wi-Fi networks in range", Risk: tool.Write, Missing: k.needs(termux.WifiScanInfo),
			Private: networkNames, Outside: networkNames,
			Doc: "Wi-Fi networks in range at Android's last scan.",
		}, k.Phone.Nearby),
		listing(tool.Info{
			Name: "wifi_list_networks", Family: "wifi", Title: "List saved Wi-Fi networks", Risk: tool.Write, Missing: k.Phone.NoShell,
			Private: networkNames, Outside: networkNames,
			Doc: "Saved Wi-Fi networks, without passwords.",
		}, k.Phone.SavedNetworks),
		acting(tool.Info{
			Name: "wifi_set_enabled", Family: "wifi", Title: "Switch Wi-Fi on or off", Risk: tool.Write, Missing: k.needs(termux.WifiEnable),
			Doc: "Switch Wi-Fi on or off. Off may cut you off.",
		}, handedOver+"; android_network shows it after a few seconds", func(in *switchInput) (tool.Action, error) {
			return says("Switch Wi-Fi %s", onOrOff(in.On))
		}, func(ctx context.Context, in switchInput) error { return k.Phone.SetWifi(ctx, in.On) }),

		reading(tool.Info{
			Name: "telephony_get_info", Family: "telephony", Title: "Check the mobile network", Risk: tool.Write, Private: "mobile network",
			Missing: k.needs(termux.TelephonyDeviceInfo),
			Doc:     "Carrier, country, SIM state, network type and roaming.",
		}, k.Phone.Carrier),
		listing(tool.Info{
			Name: "telephony_list_cells", Family: "telephony", Title: "Check the mobile signal", Risk: tool.Safe, Missing: k.needs(termux.TelephonyCellInfo),
			Doc: "Signal strength of the masts in range.",
		}, k.Phone.Cells),

		reading(tool.Info{
			Name: "bluetooth_get_state", Family: "bluetooth", Title: "Check Bluetooth", Risk: tool.Safe, Missing: k.Phone.NoShell,
			Doc: "Whether Bluetooth is on.",
		}, func(ctx context.Context) (*bluetoothState, error) {
			on, err := k.Phone.BluetoothOn(ctx)
			if err != nil {
				return nil, err
			}
			return &bluetoothState{on}, nil
		}),
		listing(tool.Info{
			Name: "bluetooth_list_devices", Family: "bluetooth", Title: "List Bluetooth devices", Risk: tool.Write, Missing: k.Phone.NoShell,
			Private: "Bluetooth devices", Outside: "device names",
			Doc: "Paired Bluetooth devices.",
		}, k.Phone.Accessories),

		listing(tool.Info{
			Name: "infrared_list_frequencies", Family: "infrared", Title: "Check the infrared emitter", Risk: tool.Safe,
			Missing: k.needs(termux.InfraredFrequencies),
			Doc:     "What the infrared emitter can send. Empty if there is none.",
		}, k.Phone.InfraredBands),
		acting(tool.Info{
			Name: "infrared_transmit", Family: "infrared", Title: "Send an infrared signal", Risk: tool.Write, Missing: k.needs(termux.InfraredTransmit),
			Doc: "Send a remote control's signal.",
		}, handedOver, func(in *infraredInput) (tool.Action, error) {
			const mostSpans, longest = 2000, 2_000_000 // Android refuses more than two seconds.
			total := 0
			for _, span := range in.Pattern {
				total += span
			}
			if total == 0 || total > longest || len(in.Pattern) > mostSpans {
				return tool.Action{}, tool.BadArgument("pattern", "must have from 1 to 2000 entries, and last at most two seconds")
			}
			return says("Send an infrared signal")
		}, func(ctx context.Context, in infraredInput) error {
			return k.Phone.Transmit(ctx, in.Frequency, in.Pattern)
		}),
	}
}
