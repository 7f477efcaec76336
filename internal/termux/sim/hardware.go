package sim

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
)

func battery(c *call, _ Intent) reply {
	state := object{"health": "GOOD", "plugged": "UNPLUGGED", "status": "DISCHARGING", "temperature": 29.399999618530273, "current": -214000, "percentage": 76}
	if c.build() >= Build51 {
		maps.Copy(state, object{"present": true, "technology": "Li-ion", "voltage": 3987, "level": 76, "scale": 100})
	}
	if c.build() == Build51 {
		state["temperature"], state["cycle"] = "29,4", nil
	}
	return show(state)
}

func locate(c *call, in Intent) reply {
	provider, age := cmp.Or(in.Extras["provider"], "gps"), int64(35)
	switch request := cmp.Or(in.Extras["request"], "once"); {
	case !slices.Contains([]string{"gps", "network", "passive"}, provider), request != "once" && request != "last":
		return apiError("Unsupported provider or request")
	case request == "last" && c.LastFix < 0:
		return apiError("Failed to get location")
	case request == "last":
		age = c.LastFix.Milliseconds()
	case c.NoFix || provider == "passive":
		return reply{hangs: true}
	}
	accuracy := 4.900000095367432
	if provider != "gps" {
		provider, accuracy = "network", 18.215999603271484
	}
	// The Royal Observatory, Greenwich.
	return show(object{
		"latitude": 51.47685213, "longitude": -0.00049871, "altitude": 46.29998779296875, "accuracy": accuracy,
		"vertical_accuracy": 3.0, "bearing": 0.0, "speed": 0.0, "elapsedMs": age, "provider": provider,
	})
}

// photograph says nothing when it fails, and leaves the empty file that the script has made.
func photograph(c *call, in Intent) reply {
	camera := cmp.Or(in.Extras["camera"], "0")
	if in.Extras["file"] == "" {
		return say("ERROR: File path not passed")
	}
	picture, _ := answers.ReadFile("answers/photo.jpg")
	if (camera == "0" || camera == "1") && !c.Background && os.WriteFile(in.Extras["file"], picture, 0o600) == nil {
		c.did(camera, "", "")
	}
	return reply{}
}

func sensorValues() map[string][]float64 {
	return map[string][]float64{
		"LSM6DSO Accelerometer":              {0.11964113265275955, 4.785645484924316, 8.554341316223145},
		"LSM6DSO Accelerometer-Uncalibrated": {0.12, 4.79, 8.55, 0, 0, 0},
		"LSM6DSO Gyroscope":                  {0.0012217304902151227, -0.002443460980430245, 0},
		"MMC56X3X Magnetometer":              {12.399999618530273, -21.5, -38.20000076293945},
		"TMD3719 Ambient Light":              {312.5},
		"TMD3719 Proximity (wake-up)":        {5},
		"ICP10101 Pressure Sensor":           {1013.2000122070312},
		"Step Counter":                       {6482},
		// It reports only an event, so a reader gets nothing.
		"Significant Motion": nil,
	}
}

func sensors(c *call, in Intent) reply {
	values := sensorValues()
	names := slices.Sorted(maps.Keys(values))
	switch in.Action {
	case "list":
		return show(object{"sensors": names})
	case "cleanup":
		c.SensorsBusy = false
		return say("Sensor cleanup successful!")
	}
	// Each word picks the shortest name that has it.
	slices.SortStableFunc(names, func(a, b string) int { return len(a) - len(b) })
	readout, found := object{}, false
	for word := range strings.SplitSeq(strings.ToUpper(in.Extras["sensors"]), ",") {
		i := slices.IndexFunc(names, func(name string) bool { return strings.Contains(strings.ToUpper(name), word) })
		if found = found || i >= 0; i >= 0 && values[names[i]] != nil {
			readout[names[i]] = object{"values": values[names[i]]}
		}
	}
	if !found {
		return say("No valid sensors were registered!")
	} else if c.SensorsBusy {
		return reply{hangs: true}
	}
	const firstValueMS = 300
	limit := in.number("limit", 0)
	r := reply{hangs: limit == 0}
	c.SensorsBusy = r.hangs || c.fault == Hang
	for i := range min(cmp.Or(limit, 1), 1000) {
		if (i+1)*in.number("delay", 1000) < firstValueMS {
			r.stdout += "{}\n"
		} else {
			r.stdout += show(readout).stdout
		}
	}
	return r
}

func torch(c *call, in Intent) reply {
	c.did(strconv.FormatBool(in.yes("enabled")), "", "")
	return reply{}
}

func vibrate(c *call, in Intent) reply {
	if in.yes("force") || c.Volumes["ring"] > 0 {
		c.did(strconv.Itoa(in.number("duration_ms", 1000)), "", "")
	}
	return reply{}
}

func brightness(c *call, in Intent) reply {
	if in.yes("auto") {
		c.did("auto", "", "")
	} else {
		c.did(strconv.Itoa(min(in.number("brightness", 0), 255)), "", "")
	}
	return reply{}
}

func infraredBands(c *call, _ Intent) reply {
	if !c.Infrared {
		return show([]object{})
	}
	return show([]object{{"min": 30000, "max": 60000}})
}

func transmit(c *call, in Intent) reply {
	if !c.Infrared {
		return apiError("No infrared emitter available")
	}
	c.did(in.Extras["frequency"], in.Extras["pattern"], "")
	return say("")
}

func wifiLink(c *call, _ Intent) reply {
	link := object{
		"bssid": "00:00:5e:00:53:01", "frequency_mhz": 5180, "ip": "192.168.1.23", "link_speed_mbps": 433, "mac_address": "02:00:00:00:00:00",
		"network_id": 0, "rssi": -52, "ssid": "Home Wi-Fi", "ssid_hidden": false, "supplicant_state": "COMPLETED",
	}
	if c.WifiOff || c.lacks("ACCESS_FINE_LOCATION") {
		maps.Copy(link, object{"bssid": "02:00:00:00:00:00", "network_id": -1, "ssid": "<unknown ssid>"})
	}
	if c.WifiOff {
		maps.Copy(link, object{"bssid": nil, "frequency_mhz": -1, "ip": "0.0.0.0", "link_speed_mbps": -1, "rssi": -127, "supplicant_state": "UNINITIALIZED"})
	}
	return show(link)
}

func switchWifi(c *call, in Intent) reply {
	c.WifiOff = !in.yes("enabled")
	c.did(in.Extras["enabled"], "", "")
	return reply{}
}
