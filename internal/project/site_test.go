package project_test

import (
	"context"
	"net"
	"os"
	"sync/atomic"
	"testing"

	"joey/internal/approval/gatetest"
	"joey/internal/background"
	"joey/internal/fault/faulttest"
	"joey/internal/proc"
	"joey/internal/project"
	"joey/internal/secret"
	"joey/internal/tool"
	"joey/internal/workspace"
)

func TestThePhoneIsKeptAwakeOnlyWhileAProjectIsOnTheLAN(t *testing.T) {
	rig, ctx := gatetest.New(t), t.Context()
	space, err := workspace.New(t.TempDir(), rig.Store)
	faulttest.OK(t, err)
	vault, err := secret.Open(ctx, t.TempDir(), rig.Store, new(secret.Redactor))
	faulttest.OK(t, err)
	runner, err := proc.NewRunner(t.TempDir(), os.Getenv("PATH"))
	faulttest.OK(t, err)
	var taken, released atomic.Int32
	projects := project.New(project.Options{
		Store: rig.Store, Vault: vault, Workspace: space, Background: background.New(runner, space, context.WithDeadline),
		Describe: func(string, string) (tool.Action, error) { return tool.Action{}, nil },
		Listen: func(ctx context.Context, _ int, _ bool) ([]net.Listener, error) {
			listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
			return []net.Listener{listener}, err
		},
		LANAddress: func() string { return "" },
		StayAwake: func() func() {
			taken.Add(1)
			return func() { released.Add(1) }
		},
	})
	t.Cleanup(func() { _ = projects.Close() })
	serve := func(run string, lan bool) error {
		_, err := projects.Save(ctx, "site", project.Setup{Run: run})
		faulttest.OK(t, err)
		_, err = projects.Serve(ctx, project.Order{Name: "site", Folder: "site", Run: run, LAN: lan})
		return err
	}
	check := func(after string, want int32) {
		if taken.Load() != want || released.Load() != want {
			t.Errorf("after %s it was taken %d times and released %d, want %d", after, taken.Load(), released.Load(), want)
		}
	}

	faulttest.OK(t, serve("", true))
	faulttest.OK(t, projects.Stop(ctx, "site"))
	check("a stop", 1)
	faulttest.OK(t, serve("", true))
	faulttest.OK(t, serve("", false))
	check("leaving the LAN", 2)
	faulttest.Want(t, serve("exit 1", true), "project_ended")
	check("its command's end", 3)
	faulttest.OK(t, serve("", true))
	faulttest.OK(t, projects.Delete(ctx, "site"))
	check("a delete", 4)
}
