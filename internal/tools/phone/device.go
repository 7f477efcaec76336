package phone

import (
	"cmp"
	"context"
	"sync"

	"joey/internal/fault"
	"joey/internal/termux"
	"joey/internal/tool"
)

func (k kit) device() []*tool.Tool {
	return []*tool.Tool{
		reading(tool.Info{
			Name: "android_battery", Family: "android", Title: "Check the battery", Risk: tool.Safe, Missing: k.needs(termux.BatteryStatus),
			Doc: "Battery level, charging state, health and temperature in °C.",
		}, k.Phone.Battery),
		reading(tool.Info{
			Name: "android_device_info", Family: "android", Title: "Check what phone this is", Risk: tool.Safe, Missing: k.needs(termux.GetProp),
			Doc: "The phone's maker, model, Android version, processor, memory and uptime.",
		}, k.Phone.Device),
		reading(tool.Info{
			Name: "android_storage", Family: "android", Title: "Check free space", Risk: tool.Safe,
			Doc: "Total and free storage.",
		}, k.storage),
		reading(tool.Info{
			Name: "android_network", Family: "android", Title: "Check the connection", Risk: tool.Safe, Missing: k.needs(termux.WifiConnectionInfo),
			Doc: "Whether the phone is on Wi-Fi, on mobile data or on neither. It does not test the internet.",
		}, k.network),
		reading(tool.Info{
			Name: "android_screen", Family: "android", Title: "Check the screen", Risk: tool.Safe, Missing: k.Phone.NoShell,
			Doc: "Whether the screen is on and locked, and its size.",
		}, k.Phone.Screen),
		reading(tool.Info{
			Name: "android_snapshot", Family: "android", Title: "Check the phone's state", Risk: tool.Safe, Missing: k.needs(termux.BatteryStatus),
			Doc: "Battery, storage, Wi-Fi, volumes and screen in one call.",
		}, k.snapshot),
	}
}

func (k kit) storage(context.Context) (*termux.Storage, error) {
	return termux.StorageAt(k.Workspace.Dir)
}

// wifiState leaves out the network's name and address, which tell where the phone is.
type wifiState struct {
	Connected bool `json:"connected"`
	SignalDBM int  `json:"signal_dbm,omitempty"`
}

func (k kit) wifiState(ctx context.Context) (*wifiState, error) {
	link, err := k.Phone.Wifi(ctx)
	if err != nil {
		return nil, err
	}
	return &wifiState{link.Connected, link.SignalDBM}, nil
}

type connection struct {
	// Via is wifi, mobile or none.
	Via        string     `json:"via"`
	Wifi       *wifiState `json:"wifi,omitempty"`
	MobileType string     `json:"mobile_type,omitempty"`
	Roaming    bool       `json:"roaming,omitempty"`
}

// network asks about mobile data, which takes a permission, only off Wi-Fi.
func (k kit) network(ctx context.Context) (*connection, error) {
	wifi, err := k.wifiState(ctx)
	if err != nil {
		return nil, err
	} else if wifi.Connected {
		return &connection{Via: "wifi", Wifi: wifi}, nil
	}
	carrier, err := k.Phone.Carrier(ctx)
	if err != nil {
		return nil, err
	} else if carrier.DataState != "connected" {
		return &connection{Via: "none"}, nil
	}
	return &connection{Via: "mobile", MobileType: carrier.NetworkType, Roaming: carrier.Roaming}, nil
}

type snapshot struct {
	Battery *termux.Battery `json:"battery,omitempty"`
	Storage *termux.Storage `json:"storage,omitempty"`
	Wifi    *wifiState      `json:"wifi,omitempty"`
	// Volumes are percentages, by stream.
	Volumes map[string]int `json:"volumes,omitempty"`
	Screen  *termux.Screen `json:"screen,omitempty"`
	// Unread says why each missing part is missing.
	Unread map[string]string `json:"unread,omitempty"`
}

// snapshot fails only if Termux:API gives none of its parts.
func (k kit) snapshot(ctx context.Context) (*snapshot, error) {
	s := &snapshot{Volumes: map[string]int{}, Unread: map[string]string{}}
	var levels []termux.Level
	var battery, storage, wifi, volumes, screen error
	var reads sync.WaitGroup
	reads.Go(func() { s.Battery, battery = k.Phone.Battery(ctx) })
	reads.Go(func() { s.Wifi, wifi = k.wifiState(ctx) })
	reads.Go(func() { levels, volumes = k.Phone.Volumes(ctx) })
	reads.Go(func() { s.Screen, screen = k.Phone.Screen(ctx) })
	s.Storage, storage = k.storage(ctx)
	reads.Wait()
	if ctx.Err() != nil || battery != nil && wifi != nil && volumes != nil {
		return nil, cmp.Or(context.Cause(ctx), battery)
	}
	for _, level := range levels {
		s.Volumes[level.Stream] = level.Percent
	}
	for part, err := range map[string]error{"battery": battery, "storage": storage, "wifi": wifi, "volumes": volumes, "screen": screen} {
		if err != nil {
			s.Unread[part] = fault.From(err).Message
		}
	}
	return s, nil
}
