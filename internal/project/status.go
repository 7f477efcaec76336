package project

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"joey/internal/background"
	"joey/internal/store/db"
	"joey/internal/workspace"
)

const (
	checkTime = 5 * time.Second
	// shownOutput is how much of the end of a command's output a report has, in bytes.
	shownOutput = 4 << 10
)

// Checkup is the outcome of a health check.
type Checkup struct {
	Healthy bool   `json:"healthy"`
	Status  int    `json:"status,omitempty" doc:"The HTTP status of the health path, if it answered"`
	Detail  string `json:"detail,omitempty"`
}

// Report is a project with its health and its command.
type Report struct {
	Project
	Checkup *Checkup                  `json:"checkup,omitempty" doc:"Present while it is served"`
	Process *background.ProcessOutput `json:"process,omitempty" doc:"The run command, with the end of its output"`
}

// OutsideText implements tool.Sourced.
func (r *Report) OutsideText() string {
	if r.Process == nil || r.Process.Output == "" {
		return ""
	}
	return workspace.CommandOutput
}

// Status checks a project's health now.
func (s *Service) Status(ctx context.Context, name string) (report *Report, err error) {
	var served *site
	var path string
	if err := s.with(ctx, name, func(row db.Project) error {
		served, path = s.sites[row.ID], row.Health
		return nil
	}); err != nil {
		return nil, err
	}
	var checked Checkup
	if served != nil {
		checked = served.check(ctx, path)
	}
	err = s.with(ctx, name, func(row db.Project) error {
		report = s.report(row, checked)
		return nil
	})
	return report, err
}

func (s *Service) report(row db.Project, checked Checkup) *Report {
	report, site := &Report{Project: s.view(row)}, s.sites[row.ID]
	switch report.State {
	case Stopped:
	case Ended:
		<-site.done
		report.Process = new(site.last)
	default:
		report.Checkup = &checked
		if process, err := s.options.Background.Output(site.command, shownOutput); err == nil {
			report.Process = &process
		}
	}
	return report
}

// check asks as a visitor would, but follows no redirect, which could lead anywhere.
func (s *site) check(ctx context.Context, path string) Checkup {
	if s.life.Err() != nil {
		return Checkup{} // Its ports may be another program's by now.
	}
	ctx, cancel := context.WithTimeout(ctx, checkTime)
	defer cancel()
	if s.program != nil {
		conn, err := s.program.dial(ctx)
		if err != nil {
			return Checkup{Detail: "nothing listens on " + s.program.address}
		}
		_ = conn.Close()
	}
	if path == "" {
		return Checkup{Healthy: true}
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+hostPort("127.0.0.1", s.port)+path, nil)
	if err != nil {
		return Checkup{Detail: err.Error()}
	}
	request.Header.Set(KeyHeader, s.door.lock.Load().key)
	response, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return Checkup{Detail: fmt.Sprintf("%s gave no answer within %v", path, checkTime)}
	}
	_ = response.Body.Close()
	status := response.StatusCode
	return Checkup{Healthy: status < http.StatusBadRequest, Status: status, Detail: fmt.Sprintf("%s answered %d", path, status)}
}
