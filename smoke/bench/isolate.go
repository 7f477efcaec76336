package main

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

const isolatedVariable = "JOEY_BENCH_ISOLATED"

func isolated() bool { return os.Getenv(isolatedVariable) != "" }

// rerunIsolated runs this command again in a network namespace of its own.
func rerunIsolated(ctx context.Context) error {
	self := exec.CommandContext(ctx, "/proc/self/exe", os.Args[1:]...)
	self.Env, self.Stdout, self.Stderr = append(os.Environ(), isolatedVariable+"=1"), os.Stdout, os.Stderr
	self.Cancel = func() error { return self.Process.Signal(syscall.SIGTERM) }
	self.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET, Pdeathsig: syscall.SIGTERM}
	if os.Geteuid() != 0 {
		self.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		self.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}
		self.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}}
	}
	if err := self.Start(); err != nil {
		return fmt.Errorf("refusing to run the peer without a network namespace; allow user namespaces, or run as root: %w", err)
	}
	if err := self.Wait(); err != nil {
		return fmt.Errorf("the run with the peer failed: %w", err)
	}
	return nil
}

// raiseLoopback brings loopback up, having made sure that there is no other way out.
func raiseLoopback() error {
	links, err := net.Interfaces()
	if err != nil {
		return err
	}
	for _, link := range links {
		if link.Flags&net.FlagUp != 0 && link.Flags&net.FlagLoopback == 0 {
			return fmt.Errorf("the network interface %s is up", link.Name)
		}
	}
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer func() { _ = unix.Close(socket) }()
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}
