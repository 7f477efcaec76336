package sim

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

const musicApp = "com.spotify.music"

func launchers() []string {
	return []string{
		"com.android.chrome/com.google.android.apps.chrome.Main",
		"com.android.settings/.Settings",
		"com.google.android.GoogleCamera/com.android.camera.CameraLauncher",
		"com.google.android.apps.maps/com.google.android.maps.MapsActivity",
		"com.google.android.apps.messaging/.ui.ConversationListActivity",
		"com.google.android.calendar/com.android.calendar.AllInOneActivity",
		"com.google.android.deskclock/com.android.deskclock.DeskClock",
		"com.google.android.youtube/.app.honeycomb.Shell$HomeActivity",
		musicApp + "/.MainActivity",
		"com.tencent.mm/.ui.LauncherUI",
		"com.termux/.app.TermuxActivity",
		"com.whatsapp/.Main",
	}
}

func getprop(c *call) reply {
	release := map[int]string{28: "9", 29: "10", 30: "11", 31: "12", 32: "12"}
	all := map[string]string{
		"ro.product.manufacturer": "Joey", "ro.product.model": "Simulated phone", "ro.soc.model": "SIM8", "ro.serialno": "SIM0000001",
		"ro.build.version.sdk": strconv.Itoa(c.SDK), "ro.build.version.release": cmp.Or(release[c.SDK], strconv.Itoa(c.SDK-20)),
		"ro.build.version.security_patch": "2025-06-05",
	}
	maps.Copy(all, c.Properties)
	if len(c.args) > 0 {
		return say("%s", all[c.args[0]])
	}
	var r reply
	for _, name := range slices.Sorted(maps.Keys(all)) {
		r.stdout += fmt.Sprintf("[%s]: [%s]\n", name, all[name])
	}
	return r
}

func cmdAsApp(c *call) reply {
	switch {
	case len(c.args) == 0 || c.args[0] != "package" || !slices.Contains(c.args, "--user"):
		return complain(255, "java.lang.SecurityException: Permission Denial")
	case c.PackagesRefused:
		return complain(2, "cmd: Failure calling service package: Failed transaction (2147483646)")
	}
	return cmdAsShell(c)
}

func cmdAsShell(c *call) reply {
	line := strings.Replace(strings.Join(c.args, " "), " --user 0", "", 1)
	filter, lists := strings.CutPrefix(line, "package list packages --show-versioncode")
	key, presses := strings.CutPrefix(line, "media_session dispatch ")
	var r reply
	switch {
	case lists:
		for _, name := range slices.Sorted(maps.Keys(c.Builds)) {
			if c.Builds[name] > 0 && strings.Contains(name, strings.TrimSpace(filter)) {
				r.stdout += fmt.Sprintf("package:%s versionCode:%d\n", name, c.Builds[name])
			}
		}
		return r
	case line == "package query-activities --brief -a android.intent.action.MAIN -c android.intent.category.LAUNCHER":
		r = say("%d activities found:", len(launchers()))
		for i, activity := range launchers() {
			r.stdout += fmt.Sprintf("  Activity #%d:\n    priority=0 preferredOrder=0 match=0x108000 specificIndex=-1 isDefault=false\n    %s\n", i, activity)
		}
		return r
	case presses && c.SDK < android11:
		return complain(0, "No shell command implementation.")
	case presses:
		return pressMediaKey(c, key)
	case line == "wifi list-networks" && c.SDK >= android11:
		r = say("Network Id      SSID                         Security type")
		for _, row := range [][]any{{0, "Home Wi-Fi", "wpa2-psk"}, {0, "Home Wi-Fi", "wpa3-sae^"}, {1, "Library  Guest", "open"}, {1, "Library  Guest", "owe^"}} {
			r.stdout += fmt.Sprintf("%-12d %-32s %-4s\n", row...)
		}
		return r
	}
	return complain(255, "Unknown command: %s", line)
}

func media(c *call) reply {
	if c.SDK >= android11 || len(c.args) != 2 || c.args[0] != "dispatch" {
		return complain(127, "sh: media: inaccessible or not found")
	}
	return pressMediaKey(c, c.args[1])
}

func pressMediaKey(c *call, key string) reply {
	if !slices.Contains([]string{"play", "pause", "next", "previous"}, key) {
		return complain(0, "Error: unknown dispatch code '%s'", key)
	}
	c.MusicPaused = key == "pause"
	c.did(musicApp, key, "")
	return reply{}
}

// settings is device_config too, whose arguments have the same shape.
func settings(c *call) reply {
	switch line := strings.Join(c.args, " "); {
	case line == "get secure enabled_notification_listeners" && !slices.Contains(c.Withheld, NotificationAccess):
		return say("%s/%[1]s.apis.NotificationListAPI$NotificationService", API)
	case len(c.args) == 3 && c.args[0] == "get":
		return say("%s", cmp.Or(c.Settings[c.args[1]+" "+c.args[2]], "null"))
	case len(c.args) == 4 && c.args[0] == "put":
		c.Settings[c.args[1]+" "+c.args[2]] = c.args[3]
		c.did(c.args[1]+" "+c.args[2], c.args[3], "")
		return reply{}
	}
	return complain(255, "Invalid command")
}

func windowManager(c *call) reply {
	if !slices.Equal(c.args, []string{"size"}) {
		return complain(255, "Unknown command")
	}
	return say("Physical size: 1080x2400")
}
