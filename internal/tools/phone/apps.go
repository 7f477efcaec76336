package phone

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"joey/internal/fault"
	"joey/internal/termux"
	"joey/internal/tool"
)

type launchInput struct {
	App string `json:"app" longest:"200" jsonschema:"package name if you know it, as com.tencent.mm; else the app's name"`

	found termux.App
}

func (k kit) apps() []*tool.Tool {
	return []*tool.Tool{
		listing(tool.Info{
			Name: "android_list_apps", Family: "apps", Title: "List installed apps", Risk: tool.Write, Private: "installed apps",
			Missing: k.needs(termux.SystemService),
			Doc:     "Package names of the apps in the launcher.",
		}, func(ctx context.Context) ([]string, error) {
			apps, err := k.Phone.Apps(ctx)
			return packages(apps), err
		}),
		tool.New(tool.Spec[launchInput, *outcome]{
			Info: tool.Info{
				Name: "android_launch_app", Family: "apps", Title: "Open an app", Risk: tool.Write, Everyday: true, Missing: k.needs(termux.ActivityManager),
				Doc: "Open an app for the owner. You cannot see or use it.",
			},
			Prepare: func(in *launchInput) (tool.Action, error) { return says("Open the app %s", short(in.App)) },
			Resolve: func(ctx context.Context, caller tool.Caller, in *launchInput) (_ tool.Action, err error) {
				if in.found, err = k.findApp(ctx, caller, in.App); err != nil {
					return tool.Action{}, err
				}
				in.App = in.found.Package
				return says("Open the app %s", in.App)
			},
			Run: func(ctx context.Context, _ tool.Caller, in launchInput) (*outcome, error) {
				return ended("opened", k.Phone.Launch(ctx, in.found))
			},
		}),
	}
}

func packages(apps []termux.App) []string {
	names := make([]string, len(apps))
	for i, app := range apps {
		names[i] = app.Package
	}
	return names
}

// findApp goes by package names, since Android gives an app's shell no others.
func (k kit) findApp(ctx context.Context, caller tool.Caller, name string) (termux.App, error) {
	if err := k.mayRead(ctx, caller, "android_list_apps"); err != nil {
		return termux.App{}, err
	}
	apps, err := k.Phone.Apps(ctx)
	if err != nil {
		return termux.App{}, err
	}
	fit, best := termux.Fit(name), termux.PartOfWord
	for _, app := range apps {
		best = max(best, fit(app.Package))
	}
	apps = slices.DeleteFunc(apps, func(app termux.App) bool { return fit(app.Package) < best })
	// "youtube" is com.google.android.youtube, and not com.google.android.apps.youtube.music.
	ending := "." + strings.ToLower(strings.TrimSpace(name))
	if exact := slices.DeleteFunc(slices.Clone(apps), func(app termux.App) bool { return !strings.HasSuffix(app.Package, ending) }); len(exact) > 0 {
		apps = exact
	}
	switch {
	case len(apps) == 0:
		return termux.App{}, &fault.Error{
			Kind:    fault.NotFound,
			Code:    "no_such_app",
			Message: fmt.Sprintf("No app's package name has %q in it.", short(name)),
			Fix:     "Give its package name, or look for it with android_list_apps.",
		}
	case len(apps) == 1 && best >= termux.WholeWords: // "line" is also a part of "airlines".
		return apps[0], nil
	}
	i, err := k.pick(ctx, caller, name, packages(apps))
	return apps[i], err
}
