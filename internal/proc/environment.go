package proc

import (
	"os"
	"slices"
	"strings"
)

// inherited lists what a child may see; a trailing "=" makes it a whole name.
// It is an allow list because a secret can sit under any name.
var inherited = []string{
	"HOME=", "USER=", "LOGNAME=", "SHELL=", "TERM=", "TMPDIR=", "TZ=", "LANG=", "LANGUAGE=", "LC_",
	"SSL_CERT_FILE=", "SSL_CERT_DIR=", "LD_PRELOAD=", "LD_LIBRARY_PATH=",
	// A desktop's browser needs these.
	"DISPLAY=", "WAYLAND_DISPLAY=", "XAUTHORITY=", "XDG_", "DBUS_SESSION_BUS_ADDRESS=",
	// Termux's commands start a Java VM, which needs these.
	"PREFIX=", "TERMUX", "EXTERNAL_STORAGE=", "ASEC_MOUNTPOINT=", "LOOP_MOUNTPOINT=",
	"ANDROID_ROOT=", "ANDROID_DATA=", "ANDROID_ASSETS=", "ANDROID_STORAGE=", "ANDROID__",
	"ANDROID_ART_ROOT=", "ANDROID_I18N_ROOT=", "ANDROID_RUNTIME_ROOT=", "ANDROID_TZDATA_ROOT=",
	"BOOTCLASSPATH=", "DEX2OATBOOTCLASSPATH=", "SYSTEMSERVERCLASSPATH=",
	// Shizuku's rish needs this.
	"RISH_APPLICATION_ID=",
}

// Inherits reports whether a child is given a variable of this name.
func Inherits(name string) bool {
	return name == "PATH" || slices.ContainsFunc(environment(), func(entry string) bool { return strings.HasPrefix(entry, name+"=") })
}

func environment() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return !slices.ContainsFunc(inherited, func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
	})
}
