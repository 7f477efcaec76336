package phone_test

import "joey/internal/termux/sim"

func senseRows() []row {
	const lost, empty = "failed no_location: …", "failed capture_empty: …"
	recording := func(s *sim.State) { s.Recording, s.RecordingEnds = "/sdcard/memo.m4a", now.AddDate(100, 0, 0) }
	return []row{
		{
			tool: "location_get", data: `{"latitude":51.476852,"longitude":-0.000499,"accuracy_m":18,"altitude_m":46,"provider":"network","age_seconds":12}`,
			command: "termux-location", setting: allow("Location"),
			kind: endings{sim.APIError: lost, sim.Prose: lost, sim.BadExit: lost, sim.Silent: lost, sim.CutOff: lost, sim.Hang: noAnswer},
		},
		{
			tool: "camera_take_photo", args: with("camera", "front"), data: `{"path":"photos/2027-03-01_09-00-00….jpg","size":3724}`, did: "termux-camera-photo|1",
			command: "termux-camera-photo", kind: actsSilently, except: endings{sim.Silent: empty, sim.Hang: noAnswer}, setting: allow("Camera"),
		},
		{
			tool: "camera_list", command: "termux-camera-info", kind: readsJSON,
			data: `{"items":[{"id":"0","facing":"back","megapixels":12.2},{"id":"1","facing":"front","megapixels":8},{"id":"2","facing":"other","megapixels":0.9}]}`,
		},
		{
			tool: "microphone_record", args: with("seconds", 90), data: `{"path":"recordings/2027-03-01_09-00-00….m4a","outcome":"still recording"}`,
			did: "termux-microphone-record|~/recordings/2027-03-01_09-00-00….m4a|01:30", command: "termux-microphone-record", setting: allow("Microphone"),
			kind: actsInWords, except: endings{sim.CutOff: same},
		},
		{
			tool: "microphone_stop", given: recording, data: `{"outcome":"stopped"}`,
			command: "termux-microphone-record", kind: actsInWords, setting: allow("Microphone"),
		},
		{tool: "sensor_list", data: `{"items":["ICP10101 Pressure Sensor",…"Step Counter",…]}`, command: "termux-sensor", kind: readsJSON},
		{
			tool: "sensor_read", args: with("sensors", []string{"light", "ACCEL"}), command: "termux-sensor", kind: readsJSON,
			data: `{"items":[{"name":"LSM6DSO Accelerometer","values":[0.12,4.786,8.554],"unit":"m/s²"},{"name":"TMD3719 Ambient Light","values":[312.5],"unit":"lx"}]}`,
		},
	}
}

func soundRows() []row {
	all := []row{
		{
			tool: "android_volume", command: "termux-volume", kind: readsJSON,
			data: `{"items":[{"stream":"call","percent":80,"volume":4,"max_volume":5},…{"stream":"music","percent":60,"volume":9,"max_volume":15},…]}`,
		},
		{
			tool: "android_set_volume", args: with("percent", 20), data: `{"stream":"music","percent":20,"volume":3,"max_volume":15}`, did: "termux-volume|music|3",
			command: "termux-volume music", kind: actsSilently, except: endings{sim.Silent: "failed volume_unchanged: …"},
		},
		{tool: "audio_get_info", data: `{"bluetooth_audio":true,"wired_headset":false}`, command: "termux-audio-info", kind: readsJSON},
		{
			tool: "player_control", args: with("action", "play", "path", "a song.mp3"), data: `{"state":"playing","track":"a song.mp3"}`,
			did: "termux-media-player|play|a song.mp3", command: "termux-media-player", kind: actsInWords,
		},
		{tool: "player_control", args: with("action", "info"), data: `{"state":"stopped"}`, command: "termux-media-player", kind: readsJSON},
		{
			tool: "media_get_info", data: `{"items":[{"app":"com.spotify.music","state":"playing","track":"Clair de lune, Piano Classics"}]}`,
			command: "dumpsys", kind: shellReads,
		},
		{
			tool: "tts_speak", args: with("text", "你好", "language", "zh-Hans-cn", "rate", 1.5), data: handed,
			did: "termux-tts-speak|zh-CN|你好|1.50", command: "termux-tts-speak", kind: actsSilently,
		},
		{
			tool: "tts_list_engines", data: `{"items":[{"name":"com.google.android.tts","label":"Speech Services","default":true}]}`,
			command: "termux-tts-engines", kind: readsJSON,
		},
		{
			tool: "speech_listen", data: `{"text":"how is my battery"}`, did: "termux-dialog|Joey is listening||speech",
			command: "termux-dialog", kind: readsJSON, except: endings{sim.Hang: unanswered}, setting: allow("Microphone"),
		},
	}
	for _, key := range []string{"play", "pause", "next", "previous"} {
		all = append(all, row{
			tool: "media_" + key, data: `{"outcome":"pressed the key…"}`, did: "…|com.spotify.music|" + key,
			command: "cmd media_session", kind: shellWrites, except: endings{sim.Silent: same, sim.NoPermission: ""},
		})
	}
	return all
}

func radioRows() []row {
	const paired = `{"items":[{"name":"Headphones"},{"name":"Car stereo"}]}`
	return []row{
		{
			tool: "wifi_get_info", data: `{"connected":true,"name":"Home Wi-Fi","ip":"192.168.1.23","signal_dbm":-52,"speed_mbps":433,"frequency_mhz":5180}`,
			command: "termux-wifi-connectioninfo", kind: readsJSON, except: endings{sim.NoPermission: `{"connected":true,"ip":…}`},
		},
		{
			tool: "wifi_scan", command: "termux-wifi-scaninfo", kind: readsJSON, setting: allow("Location"),
			data: `{"items":[{"name":"Home Wi-Fi","signal_dbm":-52,"frequency_mhz":5180,"security":"wpa2"},` +
				`{"name":"Upstairs","signal_dbm":-69,"frequency_mhz":5500,"security":"wpa3"},{"name":"Corner Cafe","signal_dbm":-78,"frequency_mhz":2412,"security":"open"}]}`,
		},
		{
			tool: "wifi_list_networks", data: `{"items":[{"name":"Home Wi-Fi","security":"wpa2-psk"},{"name":"Library  Guest","security":"open"}]}`,
			older: map[string]string{android9: shellRefused}, command: "cmd wifi", kind: shellReads,
		},
		{tool: "wifi_set_enabled", args: with("on", false), data: handed, did: "termux-wifi-enable|false", command: "termux-wifi-enable", kind: actsSilently},
		{
			tool: "telephony_get_info", command: "termux-telephony-deviceinfo", kind: readsJSON, setting: allow("Phone"),
			data: `{"network_operator_name":"Test Network","network_country_iso":"gb","network_type":"lte","network_roaming":false,` +
				`"data_enabled":"true","data_state":"connected","sim_operator_name":"Test Network","sim_state":"ready","phone_count":2}`,
		},
		{
			tool: "telephony_list_cells", data: `{"items":[{"type":"lte","registered":true,"dbm":-92,"level":3},{"type":"nr","registered":false}]}`,
			command: "termux-telephony-cellinfo", kind: readsJSON, setting: allow("Location"),
		},
		{tool: "bluetooth_get_state", data: `{"on":true}`, command: "settings", kind: shellReads},
		{
			tool: "bluetooth_list_devices", data: `{"items":[{"name":"Headphones","connected":true},{"name":"Car stereo","connected":false}]}`,
			older: map[string]string{android12: paired, android9: paired}, command: "dumpsys", kind: shellReads,
		},
		{tool: "infrared_list_frequencies", data: `{"items":[{"min":30000,"max":60000}]}`, command: "termux-infrared-frequencies", kind: readsJSON},
		{
			tool: "infrared_transmit", args: with("frequency", 38000, "pattern", []int{9000, 4500, 560}), data: handed,
			did: "termux-infrared-transmit|38000|9000,4500,560", command: "termux-infrared-transmit", kind: actsSilently,
		},
	}
}

func screenRows() []row {
	return []row{
		{tool: "torch_set", args: with("on", true), data: handed, did: "termux-torch|true", command: "termux-torch", kind: actsSilently},
		{
			tool: "vibration_start", given: func(s *sim.State) { s.Volumes["ring"] = 0 }, data: handed, did: "termux-vibrate|500",
			command: "termux-vibrate", kind: actsSilently,
		},
		{
			tool: "brightness_set", args: with("percent", 50), data: handed, did: "termux-brightness|128",
			command: "termux-brightness", kind: actsSilently, setting: special("Modify system settings"),
		},
		{tool: "toast_show", args: with("text", "Done"), data: handed, did: "termux-toast||Done", command: "termux-toast", kind: actsSilently},
		{
			tool: "dialog_show", args: with("kind", "radio", "title", "Which?", "options", []string{"Tea", "Coffee"}), data: `{"text":"Tea"}`,
			did: "termux-dialog|Joey: Which?|Tea\nCoffee|radio", command: "termux-dialog", kind: readsJSON, except: endings{sim.Hang: unanswered},
		},
		{
			tool: "wallpaper_set", args: with("path", "a view.jpg", "lock_screen", true), data: `{"outcome":"set"}`,
			did: "termux-wallpaper|~/a view.jpg||lock", command: "termux-wallpaper", kind: actsInWords,
		},
		{
			// The command has no errors of its own to tell from what was copied.
			tool: "clipboard_get", data: `{"text":"Flour, eggs, two lemons"}`, command: "termux-clipboard-get",
			kind: endings{sim.BadExit: refused, sim.Silent: `{"text":"","note":"Either it is empty, or Android withheld it…"}`, sim.Hang: noAnswer},
		},
		{tool: "clipboard_set", args: with("text", "Milk"), data: handed, did: "termux-clipboard-set||Milk", command: "termux-clipboard-set", kind: actsSilently},
		{
			tool: "share_send", args: with("path", "a view.jpg"), data: handed, did: "termux-share|~/a view.jpg||send",
			command: "termux-share", kind: actsSilently,
		},
		{
			tool: "url_open", args: with("url", "example.com/a?b=c&d"), data: opened,
			did: "am|android.intent.action.VIEW|https://example.com/a?b=c&d", command: "am", kind: opens,
		},
	}
}
