// Package doctor says what Joey can do on this device, and how to mend the rest.
//
// A check never sends, calls or prompts to find out. What Android will not tell
// without that is reported as unconfirmed. Only Fix changes anything.
package doctor

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"joey/internal/android"
	"joey/internal/config"
	"joey/internal/fault"
	"joey/internal/proc"
	"joey/internal/service"
	"joey/internal/termux"
	"joey/internal/tool"
)

// Status is how a capability stands.
type Status string

// The statuses.
const (
	OK         Status = "ok"
	Restricted Status = "restricted"
	Missing    Status = "missing"
)

// Repair says what Fix does for a check.
type Repair string

// The kinds of repair.
const (
	// Automatic repairs need nothing from the owner.
	Automatic Repair = "automatic"
	// Asks means that Android asks the owner, or shows its settings.
	Asks Repair = "asks"
	// Installs downloads packages, and only when asked for by name.
	Installs Repair = "installs"
)

// Check is one capability.
type Check struct {
	ID          string   `json:"id"`
	Group       string   `json:"group" enum:"apps,permissions,background,system,python"`
	Title       string   `json:"title"`
	Status      Status   `json:"status" enum:"ok,restricted,missing"`
	Unconfirmed bool     `json:"unconfirmed,omitempty" doc:"Android does not say, so it may be fine"`
	Optional    bool     `json:"optional,omitempty" doc:"Only some tools need it"`
	Detail      string   `json:"detail,omitempty"`
	Fix         string   `json:"fix,omitempty" doc:"What the owner can do"`
	Repair      Repair   `json:"repair,omitempty" enum:"automatic,asks,installs" doc:"What Joey can do"`
	Packages    []string `json:"packages,omitempty" doc:"The packages that are missing"`

	mend func(context.Context) error
}

func (c Check) ok(detail string) Check {
	return Check{ID: c.ID, Group: c.Group, Title: c.Title, Optional: c.Optional, Status: OK, Detail: detail}
}

func (c Check) is(status Status, detail, fix string) Check {
	c.Status, c.Detail, c.Fix = status, detail, fix
	return c
}

// failed describes a check by the fault that it met.
func (c Check) failed(err error) Check {
	problem := fault.From(err)
	return c.is(Missing, problem.Message, problem.Fix)
}

// judged is for what Android may or may not tell.
func (c Check) judged(good, known bool, problem, fix string) Check {
	switch {
	case !known:
		c.Unconfirmed = true
		return c.is(Restricted, "Android does not tell Joey whether this is set.", fix)
	case good:
		return c.ok("")
	}
	return c.is(Restricted, problem, fix)
}

func (c Check) mendedBy(repair Repair, mend func(context.Context) error) Check {
	if c.Status != OK {
		c.Repair, c.mend = repair, mend
	}
	return c
}

// Report is every check.
type Report struct {
	Healthy bool    `json:"healthy" doc:"Nothing that Joey needs is known to be wrong"`
	Phone   bool    `json:"phone" doc:"This device is a phone, or has the termux-api commands"`
	Checks  []Check `json:"items"`
}

// Doctor examines one device and data folder. It needs no running daemon.
type Doctor struct {
	DataDir string
	Phone   *termux.Phone
	// Service is nil where there can be none.
	Service *service.Manager
	// Config reads the settings as they are saved.
	Config func() (config.Config, error)
	// Lookup resolves a host name.
	Lookup func(ctx context.Context, host string) ([]string, error)
	// Mock means that no model needs to be set up.
	Mock bool
	// Runner starts Python and its installers. Without one, Python is not examined.
	Runner *proc.Runner
	// Working, if set, keeps the phone awake while packages are installed.
	Working func() (done func())

	installing atomic.Bool
}

// patience is how long the phone gets for everything together.
const patience = 12 * time.Second

type examination func(context.Context) []Check

// Examine runs every check.
func (d *Doctor) Examine(ctx context.Context) Report {
	all := []examination{d.apps, d.serviceParts, d.settings, d.certificates, d.disk, d.database, d.python}
	if d.onPhone() {
		all = slices.Insert(all, 1, d.shell, d.permissions, d.overlay, d.phantomKiller, d.battery)
	}
	return d.report(ctx, all...)
}

// Pulse runs only the quick checks of whether Joey can go on.
func (d *Doctor) Pulse(ctx context.Context) Report {
	return d.report(ctx, func(ctx context.Context) []Check { return []Check{d.apiApp(ctx, nil)} }, d.serviceParts, d.disk)
}

func (d *Doctor) onPhone() bool { return d.Phone.Missing(termux.BatteryStatus) == nil }

func (d *Doctor) report(ctx context.Context, examinations ...examination) Report {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	found := make([][]Check, len(examinations))
	var running sync.WaitGroup
	for i, examine := range examinations {
		running.Go(func() { found[i] = examine(ctx) })
	}
	running.Wait()
	checks := slices.Concat(found...)
	return Report{Phone: android.Native || d.onPhone(), Checks: checks, Healthy: !slices.ContainsFunc(checks, func(c Check) bool {
		return c.Status != OK && !c.Optional && !c.Unconfirmed
	})}
}

// Fix mends the check with this ID or, given none, all that it can without the owner. It then examines again.
// The report is good even with an error, which is the first repair's that failed.
func (d *Doctor) Fix(ctx context.Context, id string) (Report, error) {
	report := d.Examine(ctx)
	wanted := slices.DeleteFunc(slices.Clone(report.Checks), func(c Check) bool { return c.ID != id && (id != "" || c.Repair != Automatic) })
	switch {
	case id != "" && len(wanted) == 0:
		return report, &fault.Error{
			Kind:    fault.NotFound,
			Code:    "no_such_check",
			Message: fmt.Sprintf("This device has no check named %q.", tool.Clip(id, 60)),
			Fix:     "Take the ID from the doctor's report.",
		}
	case len(wanted) == 0 || wanted[0].Status == OK:
		return report, nil
	case wanted[0].mend == nil:
		return report, &fault.Error{
			Kind:    fault.Unsupported,
			Code:    "fix_by_hand",
			Message: "Joey cannot mend that itself.",
			Fix:     fmt.Sprintf("Do this instead: %s", wanted[0].Fix),
		}
	}
	var failure error
	for _, check := range wanted {
		if err := check.mend(ctx); failure == nil {
			failure = err
		}
	}
	return d.Examine(ctx), failure
}
