package termux

import (
	"context"
	"fmt"
	"strings"
)

const (
	monitorPhantoms = "settings_enable_monitor_phantom_procs"
	android12       = 31
	manyPhantoms    = 1<<31 - 1
)

// PhantomKiller reports whether Android kills Termux's processes once all apps together have over 32.
func (p *Phone) PhantomKiller(ctx context.Context, sdk int) (on, known bool) {
	if sdk < android12 {
		return false, true
	}
	if sdk == android12 {
		limit, err := p.query(ctx, "device_config", "get", "activity_manager", "max_phantom_processes")
		return number(limit) < manyPhantoms, err == nil
	}
	// The setting outranks the property, which is what the developer option writes and all that Termux can read.
	setting, err := p.query(ctx, "settings", "get", "global", monitorPhantoms)
	if setting != "true" && setting != "false" {
		setting = p.Property(ctx, "persist.sys.fflag.override."+monitorPhantoms)
	}
	return setting != "false", err == nil || setting == "false"
}

// StopPhantomKiller switches that off, as the shell user.
func (p *Phone) StopPhantomKiller(ctx context.Context, sdk int) error {
	words := []string{"settings", "put", "global", monitorPhantoms, "false"}
	if sdk == android12 {
		words = []string{"device_config", "put", "activity_manager", "max_phantom_processes", fmt.Sprint(manyPhantoms)}
	}
	_, err := p.change(ctx, words...)
	return err
}

// BatteryExempt reports whether Android lets Termux run in the background.
func (p *Phone) BatteryExempt(ctx context.Context) (exempt, known bool) {
	list, err := p.query(ctx, "dumpsys", "deviceidle", "whitelist")
	return strings.Contains(list, ",com.termux,"), err == nil
}

// ExemptFromBattery does that as the shell user, or else has Android ask the owner.
func (p *Phone) ExemptFromBattery(ctx context.Context) error {
	if !p.HasShell(ctx) {
		return p.OpenSettings(ctx, "android.settings.REQUEST_IGNORE_BATTERY_OPTIMIZATIONS", "com.termux")
	}
	_, err := p.change(ctx, "dumpsys", "deviceidle", "whitelist", "+com.termux", "+"+apiPackage)
	return err
}
