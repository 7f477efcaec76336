package termux

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"joey/internal/fault"
)

const apiPackage = "com.termux.api"

// packages asks the package manager. Some phones refuse Termux, and then the shell user asks.
func (p *Phone) packages(ctx context.Context, verb string, args ...string) (string, error) {
	args = slices.Concat([]string{"package"}, strings.Fields(verb), []string{"--user", user()}, args)
	text, err := p.ask(ctx, call{command: SystemService, args: args})
	if err == nil && strings.Contains(text, "Failure calling service") || fault.Is(err, codeRefusal) {
		return p.query(ctx, append([]string{"cmd"}, args...)...)
	}
	return text, err
}

// App is an app that the launcher shows. Android gives its package, and not the name on its icon.
type App struct {
	Package  string
	activity string
}

var component = regexp.MustCompile(`(?m)^\s*([A-Za-z][\w.]*)/([\w.$]+)\s*$`)

// Apps lists the apps that can be launched.
func (p *Phone) Apps(ctx context.Context) ([]App, error) {
	text, err := p.packages(ctx, "query-activities", "--brief", "-a", "android.intent.action.MAIN", "-c", "android.intent.category.LAUNCHER")
	if err != nil {
		return nil, err
	}
	var apps []App
	for _, match := range component.FindAllStringSubmatch(text, -1) {
		apps = append(apps, App{Package: match[1], activity: match[2]})
	}
	if len(apps) == 0 { // Termux itself is one.
		return nil, unreadable("cmd package query-activities")
	}
	slices.SortStableFunc(apps, func(a, b App) int { return cmp.Compare(a.Package, b.Package) })
	return slices.CompactFunc(apps, func(a, b App) bool { return a.Package == b.Package }), nil
}

// Launch opens an app.
func (p *Phone) Launch(ctx context.Context, app App) error {
	return p.open(ctx, "-a", "android.intent.action.MAIN", "-c", "android.intent.category.LAUNCHER", "-n", app.Package+"/"+app.activity)
}

var listedPackage = regexp.MustCompile(`(?m)^package:(\S+)(?: versionCode:(\d+))?`)

// AddOns returns the build number of Termux and of each of its add-on apps, by package.
func (p *Phone) AddOns(ctx context.Context) (map[string]int, error) {
	text, err := p.packages(ctx, "list packages", "--show-versioncode", "com.termux")
	if err != nil {
		return nil, err
	}
	builds := map[string]int{}
	for _, match := range listedPackage.FindAllStringSubmatch(text, -1) {
		builds[match[1]], _ = strconv.Atoi(match[2])
	}
	if len(builds) == 0 {
		return nil, unreadable("cmd package list packages")
	}
	return builds, nil
}

// AppVersion is the Termux:API app's version 0.N as N, or 0 if it is not known.
type AppVersion int

// HasChannels reports whether the app knows notification channels.
func (v AppVersion) HasChannels() bool { return v >= 51 }

// HasButtons reports whether a notification's buttons can be trusted. Before 0.52, Deny could run Allow's command.
func (v AppVersion) HasButtons() bool { return v >= 52 }

func (v AppVersion) String() string { return fmt.Sprintf("0.%d", int(v)) }

type appSighting struct {
	version AppVersion
	at      time.Time
}

// App returns the version of the Termux:API app, as of a few minutes ago at most.
func (p *Phone) App(ctx context.Context) AppVersion {
	if seen := p.app.Load(); seen != nil && time.Now().Round(0).Sub(seen.at) < 10*time.Minute {
		return seen.version
	}
	builds, _ := p.AddOns(ctx)
	return p.AppIn(builds)
}

// AppIn is App, from what AddOns has just returned.
func (p *Phone) AppIn(builds map[string]int) AppVersion {
	const firstOf51 = 1000
	var version AppVersion
	switch build := builds[apiPackage]; {
	case build >= firstOf51:
		// Build numbers do not follow versions, so a later one only shows that it is no older than this.
		version = AppVersion(min(51+build-firstOf51, 53))
	case build > 0:
		version = AppVersion(min(build, 50))
	default:
		// Termux sets these when it starts, so they miss an update of the app.
		var major int
		_, _ = fmt.Sscanf(cmp.Or(os.Getenv("TERMUX_API_APP__VERSION_NAME"), os.Getenv("TERMUX_API_VERSION")), "%d.%d", &major, &version)
		version += AppVersion(100 * major)
	}
	p.app.Store(&appSighting{version, time.Now().Round(0)})
	return version
}
