package sim

import (
	"fmt"
	"slices"
	"strings"
)

func dumpsys(c *call) reply {
	switch line := strings.Join(c.args, " "); {
	case line == "power":
		return say("POWER MANAGER (dumpsys power)\n\nPower Manager State:\n  mDirty=0x0\n  mWakefulness=Awake\n  mWakefulnessChanging=false\n  mIsPowered=false")
	case line == "window" && c.SDK < android10:
		return say("WINDOW MANAGER POLICY STATE (dumpsys window policy)\n    mShowingLockscreen=false mShowingDream=false mDreamingLockscreen=false")
	case line == "window":
		return say("WINDOW MANAGER DISPLAY CONTENTS (dumpsys window displays)\n    mShowingDream=false mDreamingLockscreen=false\n    isKeyguardShowing=false")
	case line == "bluetooth_manager":
		return dumpBluetooth(c)
	case line == "media_session":
		return dumpSessions(c)
	case line == "package "+API:
		return dumpPackage(c)
	case strings.HasPrefix(line, "deviceidle whitelist"):
		return exemptions(c, c.args[2:])
	default:
		return complain(0, "Can't find service: %s", line)
	}
}

func dumpBluetooth(c *call) reply {
	if c.Settings["global bluetooth_on"] == "0" {
		return say("Bluetooth Status\n  enabled: false\n  state: OFF\n\nBluetooth Service not connected")
	}
	bonded := ` 2
    XX:XX:XX:XX:53:0A(Public ) => XX:XX:XX:XX:53:0A(Public ) [ DUAL ] [0x240418] [ACL BR/EDR:Y LE:N] [ Encryption status(BR/EDR): null LE: null] Headphones
        [BR/EDR UUIDs]: AudioSink
    XX:XX:XX:XX:53:0B(Public ) => XX:XX:XX:XX:53:0B(Public ) [BR/EDR] [0x340408] [ACL BR/EDR:N LE:N] [ Encryption status(BR/EDR): null LE: null] Car stereo

  Other devices: 1
    XX:XX:XX:XX:53:0C(Public ) => XX:XX:XX:XX:XX:XX(Unknown) [  LE  ] [ACL BR/EDR:N LE:N] Shop beacon`
	if c.SDK < android14 {
		bonded = "\n    00:00:5E:00:53:0A [ DUAL ] Headphones\n    00:00:5E:00:53:0B [BR/EDR] Car stereo\nmSnoopLogSettingAtEnable = empty"
	}
	return say("Bluetooth Status\n  enabled: true\n  state: ON\n\nAdapterProperties\n  Name: Simulated phone\n  Bonded devices:%s\n\nProfile: A2dpService", bonded)
}

func dumpSessions(c *call) reply {
	name, state := "PLAYING", "3"
	if c.MusicPaused {
		name, state = "PAUSED", "2"
	}
	if c.SDK >= android14 {
		state = name + "(" + state + ")"
	}
	return say(`MEDIA SESSION SERVICE (dumpsys media_session)

1 sessions listeners.
Global priority session is com.android.server.telecom/HeadsetMediaButton (userId=0)
  HeadsetMediaButton com.android.server.telecom/HeadsetMediaButton (userId=0)
    package=com.android.server.telecom
    active=false
    state=null
    metadata: null
User Records:
Record for full_user=0
  Sessions Stack - have 1 sessions:
    player %s/player (userId=0)
      ownerPid=4120, ownerUid=10214, userId=0
      package=%[1]s
      active=true
      state=PlaybackState {state=%s, position=64000, buffered position=0, speed=1.0, error=null}
      metadata: size=9, description=Clair de lune, Piano Classics, null
      queueTitle=null, size=0`, musicApp, state)
}

func dumpPackage(c *call) reply {
	if c.Builds[API] == 0 {
		return say("Unable to find package: %s", API)
	}
	r := say("Packages:\n  Package [%s] (5e1d0c2):\n    versionCode=%d minSdk=24 targetSdk=28\n      runtime permissions:", API, c.Builds[API])
	for name := range strings.FieldsSeq(`READ_SMS SEND_SMS READ_CONTACTS READ_CALL_LOG READ_PHONE_STATE CALL_PHONE
		ACCESS_FINE_LOCATION ACCESS_COARSE_LOCATION CAMERA RECORD_AUDIO POST_NOTIFICATIONS`) {
		r.stdout += fmt.Sprintf("        android.permission.%s: granted=%t, flags=[ USER_SET ]\n", name, !slices.Contains(c.Withheld, name))
	}
	return r
}

func exemptions(c *call, changes []string) (r reply) {
	for _, change := range changes {
		name, adds := strings.CutPrefix(change, "+")
		if !adds || c.Builds[name] == 0 {
			r.stdout += "Unknown package: " + name + "\n"
			continue
		}
		c.BatteryExempt = append(slices.DeleteFunc(c.BatteryExempt, func(other string) bool { return other == name }), name)
		c.did("deviceidle", name, "")
		r.stdout += "Added: " + name + "\n"
	}
	if len(changes) == 0 {
		r = say("system,com.android.shell,2000")
		for _, name := range c.BatteryExempt {
			r.stdout += "user," + name + ",10301\n"
		}
	}
	return r
}
