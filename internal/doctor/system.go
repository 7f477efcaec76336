package doctor

import (
	"context"
	"crypto/x509"
	"fmt"
	"net/netip"
	"net/url"

	"joey/internal/service"
	"joey/internal/store"
	"joey/internal/termux"
)

var partTitles = map[string]string{
	service.PartService: "Service", service.PartBoot: "Start at boot", service.PartWatchdog: "Watchdog",
	service.PartShare: "Share to Joey", service.PartWidgets: "Home-screen shortcuts",
}

func (d *Doctor) serviceParts(ctx context.Context) (checks []Check) {
	if d.Service == nil {
		return nil
	}
	for _, part := range d.Service.Parts(ctx) {
		check := Check{ID: part.ID, Group: "background", Title: partTitles[part.ID], Optional: part.ID == service.PartShare || part.ID == service.PartWidgets}
		mend := func(ctx context.Context) error { return d.Service.Repair(ctx, part.ID) }
		switch {
		case !d.Service.Installed():
			return []Check{check.is(Missing, "Nothing starts Joey again after a kill or a reboot.", "Run `joey service install` in Termux.")}
		case part.State == service.Present:
			check = check.ok(part.Detail)
		case part.State == service.Foreign:
			check = check.is(Restricted, "A file of yours is in the way, and Joey leaves it alone.", part.Detail)
		case part.State == service.Stalled && part.ID == service.PartService:
			// The owner may have stopped it, which only they undo.
			check = check.is(Restricted, part.Detail, "Run `joey service start` in Termux.")
		case part.State == service.Stalled:
			check = check.is(Restricted, part.Detail, "Run `joey doctor --fix`.").mendedBy(Automatic, mend)
		default:
			check = check.is(Missing, part.Detail, "Run `joey doctor --fix`.").mendedBy(Automatic, mend)
		}
		checks = append(checks, check)
	}
	return checks
}

// settings looks up the provider's name and no other, so that the doctor tells nobody new that Joey is here.
func (d *Doctor) settings(ctx context.Context) []Check {
	model := Check{ID: "model", Group: "system", Title: "Model"}
	dns := Check{ID: "dns", Group: "system", Title: "DNS"}
	saved, err := d.Config()
	switch {
	case err != nil:
		model = model.failed(err)
	case d.Mock:
		model, saved.LLM.Provider, saved.LLM.BaseURL = model.ok("The scripted one of mock mode."), "", ""
	case saved.LLM.Model == "":
		model = model.is(Missing, "None is set up.", "Pick a provider and a model in Settings > Model.")
	default:
		model = model.ok(saved.LLM.Model + " at " + saved.LLM.Recipient() + ".")
	}

	var host string
	if address, err := url.Parse(saved.LLM.Address()); err == nil {
		host = address.Hostname()
	}
	if _, err := netip.ParseAddr(host); err == nil || host == "" || host == "localhost" {
		return []Check{model, dns.ok("Not tried: the model needs no name looked up.")}
	}
	if _, err := d.Lookup(ctx, host); err != nil {
		return []Check{model, dns.is(Missing, fmt.Sprintf("%s cannot be looked up.", host),
			"Check the connection, and any VPN or Private DNS. On Android 9 and older, set network.dns in config.json.")}
	}
	return []Check{model, dns.ok(host + " resolves.")}
}

func (d *Doctor) certificates(context.Context) []Check {
	check := Check{ID: "certificates", Group: "system", Title: "Certificates"}
	if pool, err := x509.SystemCertPool(); err != nil || pool.Equal(x509.NewCertPool()) {
		return []Check{check.is(Missing, "Joey finds no root certificates, so HTTPS fails.", "Install the package ca-certificates, and restart Joey.")}
	}
	return []Check{check.ok("")}
}

func (d *Doctor) disk(context.Context) []Check {
	const tight, full = 500 << 20, 20 << 20
	check := Check{ID: "disk", Group: "system", Title: "Disk"}
	storage, err := termux.StorageAt(d.DataDir)
	if err != nil {
		return []Check{check.failed(err)}
	}
	switch detail := fmt.Sprintf("%.1f GB is free.", float64(storage.FreeBytes)/1e9); {
	case storage.FreeBytes < full:
		return []Check{check.is(Missing, "It is full, and Joey acts only on what it can save.", "Free some space.")}
	case storage.FreeBytes < tight:
		return []Check{check.is(Restricted, detail, "Free some space.")}
	default:
		return []Check{check.ok(detail)}
	}
}

func (d *Doctor) database(ctx context.Context) []Check {
	check := Check{ID: "database", Group: "system", Title: "Database"}
	switch err := store.Verify(ctx, d.DataDir); {
	case err != nil && ctx.Err() != nil:
		check.Unconfirmed = true
		return []Check{check.is(Restricted, "It could not be read through in time.", "Try again while the phone is idle.")}
	case err != nil:
		return []Check{check.failed(err)}
	}
	return []Check{check.ok("")}
}
