// Package health declares the tools with which the agent checks and mends Joey's own set-up.
package health

import (
	"context"
	"time"

	"joey/internal/doctor"
	"joey/internal/tool"
)

// Tools returns the doctor's tools. Awake reports whether Joey holds the wake lock.
func Tools(d *doctor.Doctor, awake func() bool) []*tool.Tool {
	return []*tool.Tool{check(d), fix(d), heartbeat(d, awake)}
}

// findings spend words only on what is wrong.
type findings struct {
	Healthy  bool           `json:"healthy"`
	Problems []doctor.Check `json:"problems"`
	OK       []string       `json:"ok"`
}

func condense(report doctor.Report) *findings {
	found := &findings{Healthy: report.Healthy, Problems: []doctor.Check{}, OK: []string{}}
	for _, check := range report.Checks {
		if check.Status == doctor.OK {
			found.OK = append(found.OK, check.ID)
		} else {
			found.Problems = append(found.Problems, check)
		}
	}
	return found
}

func check(d *doctor.Doctor) *tool.Tool {
	return tool.New(tool.Spec[struct{}, *findings]{
		Info: tool.Info{
			Name: "doctor_check", Family: "doctor", Title: "Check Joey's set-up", Risk: tool.Safe, ReadOnly: true,
			Doc: "Check Joey's own set-up: apps, permissions, background limits, DNS, disk and database, each with its fix.",
			Keywords: []string{
				"diagnose", "diagnostics", "troubleshoot", "permission", "setup", "~set up", "~broken", "not working", "~wrong", "why cant you", "~killed", "~joey",
				"cant you", "you cant", "you keep", "configured", "~yourself", "~missing", "~working", "~check",
				"诊断", "权限", "排查", "自检", "用不了", "~问题", "~检查", "故障", "~配置", "毛病", "配置好", "设置好", "~你哪", "你怎么不", "你为什么",
			},
		},
		Run: func(ctx context.Context, _ tool.Caller, _ struct{}) (*findings, error) {
			return condense(d.Examine(ctx)), nil
		},
	})
}

type fixInput struct {
	Check string `json:"check" longest:"60" jsonschema:"the id of a problem that has a repair"`
}

func fix(d *doctor.Doctor) *tool.Tool {
	return tool.New(tool.Spec[fixInput, *findings]{
		Info: tool.Info{
			Name: "doctor_fix", Family: "doctor", Title: "Mend Joey's set-up", Risk: tool.Danger, Sends: true,
			Doc:      "Mend one problem from doctor_check, or have Android ask the owner to. Returns how things then stand.",
			Keywords: []string{"repair", "mend", "修复"},
		},
		Prepare: func(in *fixInput) (tool.Action, error) {
			// It can loosen Android's own limits.
			return tool.Action{Summary: "Mend Joey's set-up: " + in.Check, AlwaysAsk: true}, nil
		},
		Run: func(ctx context.Context, _ tool.Caller, in fixInput) (*findings, error) {
			report, err := d.Fix(ctx, in.Check)
			if err != nil {
				return nil, err
			}
			return condense(report), nil
		},
	})
}

type beat struct {
	findings
	UptimeMinutes int64 `json:"uptime_minutes"`
	WakeLock      bool  `json:"wake_lock"`
}

func heartbeat(d *doctor.Doctor, awake func() bool) *tool.Tool {
	started := time.Now().Round(0)
	return tool.New(tool.Spec[struct{}, *beat]{
		Info: tool.Info{
			Name: "heartbeat_check", Family: "doctor", Title: "Check that Joey is well", Risk: tool.Safe, ReadOnly: true,
			Doc:      "Quickly check that Joey itself is well: uptime, Termux:API, service, watchdog and disk.",
			Keywords: []string{"alive", "healthy", "~health", "~joey", "still running", "still there", "you there", "you ok", "you okay", "uptime", "心跳", "活着", "你还在", "~正常", "~运行", "~你"},
		},
		Run: func(ctx context.Context, _ tool.Caller, _ struct{}) (*beat, error) {
			return &beat{*condense(d.Pulse(ctx)), int64(time.Since(started).Minutes()), awake()}, nil
		},
	})
}
