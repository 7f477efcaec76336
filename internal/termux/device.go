package termux

import (
	"context"
	"errors"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"

	"joey/internal/proc"
)

const propertyTimeout = time.Second

// Property reads an Android system property, or returns "".
func (p *Phone) Property(ctx context.Context, name string) string {
	// The deadline also covers the wait for a free slot: every conversation waits for the time zone.
	ctx, cancel := context.WithTimeout(ctx, propertyTimeout)
	defer cancel()
	result, _ := p.runner.Run(ctx, proc.Command{Name: string(GetProp), Args: []string{name}, Timeout: propertyTimeout, MaxOutput: 1024})
	return strings.TrimSpace(result.Stdout)
}

// Device says what phone this is. It holds no serial number.
type Device struct {
	Maker         string `json:"maker"`
	Model         string `json:"model"`
	Android       string `json:"android"`
	SDK           int    `json:"sdk"`
	SecurityPatch string `json:"security_patch,omitempty"`
	Processor     string `json:"processor,omitempty"`
	Cores         int    `json:"cores"`
	MemoryBytes   uint64 `json:"memory_bytes,omitempty"`
	UptimeHours   int64  `json:"uptime_hours"`
}

var listedProperty = regexp.MustCompile(`(?m)^\[([^\]]+)\]: \[(.*)\]\r?$`)

// Device reads what phone this is.
func (p *Phone) Device(ctx context.Context) (*Device, error) {
	text, err := p.ask(ctx, call{command: GetProp})
	if err != nil {
		return nil, err
	}
	properties := map[string]string{}
	for _, match := range listedProperty.FindAllStringSubmatch(text, -1) {
		properties[match[1]] = match[2]
	}
	device := &Device{
		Maker: properties["ro.product.manufacturer"], Model: properties["ro.product.model"], Android: properties["ro.build.version.release"],
		SecurityPatch: properties["ro.build.version.security_patch"], Processor: properties["ro.soc.model"], Cores: runtime.NumCPU(),
	}
	if device.SDK, err = strconv.Atoi(properties["ro.build.version.sdk"]); err != nil {
		return nil, badAnswer(GetProp, errors.New("no Android version"))
	}
	var system syscall.Sysinfo_t
	if syscall.Sysinfo(&system) == nil {
		device.MemoryBytes, device.UptimeHours = system.Totalram*uint64(system.Unit), system.Uptime/3600
	}
	return device, nil
}

// Storage is the room on a disk.
type Storage struct {
	TotalBytes  uint64 `json:"total_bytes"`
	FreeBytes   uint64 `json:"free_bytes"`
	UsedPercent int    `json:"used_percent"`
}

// StorageAt measures the disk that holds a path. On a phone, apps and shared storage have the same one.
func StorageAt(path string) (*Storage, error) {
	var disk syscall.Statfs_t
	if err := syscall.Statfs(path, &disk); err != nil {
		return nil, err
	}
	return &Storage{
		TotalBytes: disk.Blocks * uint64(disk.Bsize), FreeBytes: disk.Bavail * uint64(disk.Bsize),
		UsedPercent: int(100 - 100*disk.Bavail/max(disk.Blocks, 1)),
	}, nil
}
