package doctor

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"joey/internal/android"
	"joey/internal/fault"
	"joey/internal/termux"
	"joey/internal/tool"
)

const sameStore = "from the store that Termux came from"

func (d *Doctor) apps(ctx context.Context) []Check {
	store := Check{ID: "termux", Group: "apps", Title: "Termux"}.ok("")
	if android.FromPlayStore() {
		store = store.is(Restricted, "This is the Play Store's Termux, which has no texts, calls, contacts, camera or location, and lets Joey start no programs.",
			"Back up Termux, uninstall it and its add-ons, and install them from F-Droid or GitHub.")
	} else if !d.onPhone() {
		return []Check{d.apiApp(ctx, nil)}
	}
	builds, err := d.Phone.AddOns(ctx)
	addOn := func(check Check, name, fix string) Check {
		if _, has := builds[name]; err == nil && !has {
			return check.is(Missing, "It is not installed.", fix)
		}
		return check.judged(true, err == nil, "", fix)
	}
	return []Check{
		store,
		d.apiApp(ctx, builds),
		d.apiVersion(builds),
		addOn(Check{ID: "boot_app", Group: "apps", Title: "Termux:Boot"}, "com.termux.boot",
			"To start Joey after a reboot, install Termux:Boot "+sameStore+", and open it once."),
		addOn(Check{ID: "widget_app", Group: "apps", Title: "Termux:Widget", Optional: true}, "com.termux.widget",
			"For shortcuts on the home screen, install Termux:Widget "+sameStore+"."),
	}
}

// apiApp reads the battery, which takes no permission. Builds is nil if Android has not listed the apps.
func (d *Doctor) apiApp(ctx context.Context, builds map[string]int) Check {
	check := Check{ID: "termux_api", Group: "apps", Title: "Termux:API"}
	if err := d.Phone.Missing(termux.BatteryStatus); err != nil {
		check.Optional = !android.Native
		return check.is(Missing, "The termux-api commands are not installed.", fault.From(err).Fix)
	}
	if _, has := builds["com.termux.api"]; builds != nil && !has {
		return check.is(Missing, "The app is not installed.", "Install Termux:API "+sameStore+".")
	}
	switch _, err := d.Phone.Battery(ctx); {
	case errors.Is(err, tool.ErrStopped):
		return check.is(Missing, "The app does not answer.", termux.WakeTheApp)
	case err != nil:
		return check.failed(err)
	}
	return check.ok("The app answers.")
}

func (d *Doctor) apiVersion(builds map[string]int) Check {
	check := Check{ID: "termux_api_version", Group: "apps", Title: "Termux:API's version", Optional: true}
	version := d.Phone.AppIn(builds)
	if version.HasButtons() {
		return check.ok(fmt.Sprintf("%v or later.", version))
	}
	return check.judged(false, version > 0, fmt.Sprintf("Version %v mixes up a notification's buttons, so Joey shows none.", version),
		"For Allow and Deny in the notification shade, update Termux:API to 0.52 or later.")
}

func (d *Doctor) shell(ctx context.Context) []Check {
	check := Check{ID: "android_shell", Group: "apps", Title: "Shizuku or adb", Optional: true}
	const gives = "the calendar, changing contacts, Bluetooth, other apps' media, the screen's state and saved networks"
	switch {
	case d.Phone.NoShell() != nil:
		check = check.is(Missing, "Without one, Joey lacks "+gives+".", termux.ErrNoShell.Fix)
	case !d.Phone.HasShell(ctx):
		check = check.is(Restricted, "One is installed and not running, so Joey lacks "+gives+".", "Start Shizuku, or connect adb, again. A reboot stops both.")
	default:
		check = check.ok("It gives Joey " + gives + ".")
	}
	return []Check{check}
}

func (d *Doctor) permissions(ctx context.Context) (checks []Check) {
	granted := d.Phone.Granted(ctx)
	for _, permission := range termux.Permissions {
		has, known := granted[permission.ID]
		check := Check{ID: permission.ID, Group: "permissions", Title: permission.Name, Optional: true}
		checks = append(checks, check.judged(has, known, "It was not allowed when Joey last looked.", permission.Where()+".").
			mendedBy(Asks, func(ctx context.Context) error { return asked(d.Phone.Request(ctx, permission)) }))
	}
	return checks
}

// asked takes a complaint about the permission for what it is here: Android's prompt has opened.
func asked(err error) error {
	if fault.Is(err, "android_permission") {
		return nil
	}
	return err
}

func (d *Doctor) overlay(ctx context.Context) []Check {
	may, known := d.Phone.MayOpenScreens(ctx)
	check := Check{ID: "overlay", Group: "permissions", Title: "Display over other apps"}
	return []Check{check.judged(may, known, "Unless Termux is on screen, Joey cannot open an app, a link, an alarm or its own page.", termux.AllowOverlay).
		mendedBy(Asks, func(ctx context.Context) error {
			return d.Phone.OpenSettings(ctx, "android.settings.action.MANAGE_OVERLAY_PERMISSION", "com.termux")
		})}
}

func (d *Doctor) phantomKiller(ctx context.Context) []Check {
	const android12, android14 = 31, 34
	sdk, unread := strconv.Atoi(d.Phone.Property(ctx, "ro.build.version.sdk"))
	fix := "Run `adb shell settings put global settings_enable_monitor_phantom_procs false`."
	if sdk == android12 {
		fix = "Run `adb shell device_config put activity_manager max_phantom_processes 2147483647`."
	} else if sdk >= android14 || unread != nil {
		fix = "Switch on Settings > System > Developer options > Disable child process restrictions."
	}
	on, known := d.Phone.PhantomKiller(ctx, sdk)
	check := Check{ID: "phantom_killer", Group: "background", Title: "Phantom process killer"}.
		judged(!on, known && unread == nil, "Android kills Joey whenever all apps together have over 32 child processes.", fix)
	switch {
	case d.Phone.HasShell(ctx):
		check = check.mendedBy(Automatic, func(ctx context.Context) error { return d.Phone.StopPhantomKiller(ctx, sdk) })
	case sdk >= android14:
		check = check.mendedBy(Asks, func(ctx context.Context) error {
			return d.Phone.OpenSettings(ctx, "android.settings.APPLICATION_DEVELOPMENT_SETTINGS", "")
		})
	}
	return []Check{check}
}

func (d *Doctor) battery(ctx context.Context) []Check {
	exempt, known := d.Phone.BatteryExempt(ctx)
	repair := Asks
	if known {
		repair = Automatic
	}
	return []Check{Check{ID: "battery_exemption", Group: "background", Title: "Battery exemption"}.
		judged(exempt, known, "Android may stop Joey while the screen is off.",
			"Set Settings > Apps > Termux > Battery to Unrestricted, and the same for Termux:API. Some makers also need Autostart.").
		mendedBy(repair, d.Phone.ExemptFromBattery)}
}
