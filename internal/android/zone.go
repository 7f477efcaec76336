package android

import (
	"cmp"
	"context"
	"strings"
	"sync"
	"time"
)

// zoneLifetime spares the phone a process per message, while still following a traveller.
const zoneLifetime = 5 * time.Minute

// Zone is the owner's time zone. On Android, time.Local is always UTC.
type Zone struct {
	// Configured returns the zone's name from the settings, or "".
	Configured func() string
	// Property reads an Android system property. It is nil on other systems.
	Property func(ctx context.Context, name string) string

	mu       sync.Mutex
	device   string
	readAt   time.Time
	location *time.Location
}

// Now is the time in the owner's zone.
func (z *Zone) Now() time.Time {
	z.mu.Lock()
	defer z.mu.Unlock()
	now, name := time.Now(), z.Configured()
	if name == "" && z.Property != nil {
		if now.Round(0).Sub(z.readAt).Abs() > zoneLifetime {
			// A read that fails gives "", and the last zone is a better guess than UTC.
			z.device = cmp.Or(strings.TrimSpace(z.Property(context.Background(), "persist.sys.timezone")), z.device)
			z.readAt = now.Round(0)
		}
		name = z.device
	}
	if name == "" {
		return now
	}
	if z.location == nil || z.location.String() != name {
		location, err := time.LoadLocation(name)
		if err != nil {
			return now
		}
		z.location = location
	}
	return now.In(z.location)
}
