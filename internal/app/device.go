package app

import (
	"context"
	"net"
	"os"

	"joey/internal/android"
	"joey/internal/config"
	"joey/internal/doctor"
	"joey/internal/proc"
	"joey/internal/service"
	"joey/internal/termux"
	"joey/internal/termux/sim"
)

// Device is the phone and the service of a data folder, for the daemon or for a command that runs without it.
type Device struct {
	Home   Home
	Runner *proc.Runner
	Phone  *termux.Phone
}

// Runner starts programs from path, and keeps its record of them in the folder children.
// In mock mode the simulated phone's commands come first.
func (h Home) Runner(children, path string, mock bool) (*proc.Runner, error) {
	if mock {
		self, err := os.Executable()
		if err != nil {
			return nil, err
		}
		simulated, err := sim.Install(h.path("simulated-phone"), self)
		if err != nil {
			return nil, err
		}
		path = simulated.Dir + string(os.PathListSeparator) + path
	}
	return proc.NewRunner(children, path)
}

// Device returns the data folder's device, whose programs runner starts.
func (h Home) Device(runner *proc.Runner) Device {
	phone := termux.New(runner, termux.DefaultTimeout)
	phone.RememberIn(string(h))
	return Device{Home: h, Runner: runner, Phone: phone}
}

// Service controls the runit service. Healthy reports whether the daemon answers. It fails where there is no Termux.
func (d Device) Service(healthy func(context.Context) bool) (*service.Manager, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	return service.New(service.Options{
		Prefix: android.Prefix(), UserHome: os.Getenv("HOME"), DataDir: string(d.Home), Program: program,
		Runner: d.Runner, Phone: d.Phone, Healthy: healthy,
	})
}

// Doctor examines the device. Mock mode has no service.
func (d Device) Doctor(mock bool, healthy func(context.Context) bool) *doctor.Doctor {
	examiner := &doctor.Doctor{
		DataDir: string(d.Home), Phone: d.Phone, Runner: d.Runner, Mock: mock,
		Config: func() (config.Config, error) { return config.Read(string(d.Home)) },
		// The default resolver is replaced once the settings have been read.
		Lookup: func(ctx context.Context, host string) ([]string, error) {
			return net.DefaultResolver.LookupHost(ctx, host)
		},
	}
	if !mock {
		examiner.Service, _ = d.Service(healthy)
	}
	return examiner
}
