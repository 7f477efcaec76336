package project

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"

	"joey/internal/fault"
	"joey/internal/store/db"
	"joey/internal/tool"
)

// startTime is how long Serve waits for a command to become healthy.
const startTime = 30 * time.Second

// Order says what to serve, as the owner was shown it.
type Order struct {
	Name, Folder, Run string
	LAN               bool
}

// Describe normalises an order and gives the action of serving it, or refuses its command.
func (s *Service) Describe(order *Order) (action tool.Action, err error) {
	setup := Setup{Folder: order.Folder, Run: order.Run}
	if err := s.tidy(&order.Name, &setup); err != nil {
		return action, err
	}
	order.Folder, order.Run = setup.Folder, setup.Run
	what := order.Name + " from " + order.Folder
	if order.LAN {
		what, action.Risk = what+" on the LAN", tool.Danger
	}
	if order.Run == "" {
		action.Summary, action.Subject = "Serve "+what, what
		return action, nil
	}
	action, err = s.options.Describe(order.Run, s.dir(order.Folder))
	action.Summary = "Serve " + what + ", running " + tool.Clip(strings.Join(strings.Fields(order.Run), " "), 120)
	// The same command in another folder, or on the LAN, is another call.
	action.Risk, action.Subject, action.Identity = tool.Danger, what+": "+order.Run, ""
	return action, err
}

// Serve serves a project, afresh if it was being served, and waits for it to be healthy.
// One that does not become so is left running, and its report comes beside the error.
func (s *Service) Serve(ctx context.Context, order Order) (*Report, error) {
	var opened *site
	var project db.Project
	if err := s.with(ctx, order.Name, func(row db.Project) (err error) {
		if err := s.checkFolder(row.Folder); err != nil {
			return err
		}
		if row.Folder != order.Folder || row.Run != order.Run {
			return &fault.Error{
				Kind:    fault.Conflict,
				Code:    "project_changed",
				Message: "The project's folder or run command is not the one that was shown, so it was not served.",
				Fix:     "Look at the project again, then serve it.",
			}
		}
		s.stop(row.ID)
		if opened, err = s.open(ctx, row, order); err == nil {
			s.sites[row.ID], project = opened, row
		}
		return err
	}); err != nil {
		return nil, err
	}
	checked := opened.awaitHealth(ctx, project.Health)
	opened.started.Store(true)

	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.sites[project.ID] != opened:
		return nil, tool.ErrStopped
	case ctx.Err() != nil:
		s.stop(project.ID)
		return nil, context.Cause(ctx)
	}
	report := s.report(project, checked)
	return report, report.fault()
}

// awaitHealth checks until the answer is one that waiting will not change.
func (s *site) awaitHealth(ctx context.Context, path string) Checkup {
	for began := time.Now(); ; {
		checked, waited := s.check(ctx, path), time.Since(began)
		if checked.Healthy || s.program == nil || checked.Status != 0 && checked.Status < http.StatusInternalServerError || waited > startTime {
			return checked
		}
		select {
		case <-time.After(10*time.Millisecond + waited/10):
		case <-s.life.Done():
			return checked
		case <-ctx.Done():
			return checked
		}
	}
}

func (r *Report) fault() error {
	switch {
	case r.State == Ended:
		return &fault.Error{
			Code:    "project_ended",
			Message: "The run command ended before it served anything.",
			Fix:     "Its output may say why. It must stay in the foreground, and listen on $HOST and $PORT.",
		}
	case !r.Checkup.Healthy:
		return &fault.Error{
			Code:    "project_unhealthy",
			Message: fmt.Sprintf("The project is being served, but is not healthy: %s.", r.Checkup.Detail),
			Fix:     "Check its health path, and that a run command listens on $HOST and $PORT. A slow one may need more time.",
		}
	}
	return nil
}

// Stop ends a project's serving, with its command and its open connections.
func (s *Service) Stop(ctx context.Context, name string) error {
	return s.with(ctx, name, func(row db.Project) error {
		s.stop(row.ID)
		return nil
	})
}

func (s *Service) stop(id string) {
	if site := s.sites[id]; site != nil {
		site.end()
		<-site.done
		delete(s.sites, id)
	}
}

// Close stops every project.
func (s *Service) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, site := range s.sites {
		site.end() // Side by side, since a command may take seconds to go.
	}
	for id := range s.sites {
		s.stop(id)
	}
	return nil
}
