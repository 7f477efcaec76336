package server

import (
	"cmp"
	"context"
	"net/http"
	"runtime"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/prometheus/procfs"

	"joey/internal/usage"
)

// Health says that the daemon can take a message.
type Health struct {
	Status string `json:"status" enum:"ok"`
}

// Stats are the lifetime counts and the state of the process.
type Stats struct {
	usage.Report
	Version       string `json:"version"`
	UptimeSeconds int64  `json:"uptime_seconds"`
	MemoryBytes   int    `json:"memory_bytes" doc:"Resident; 0 where the system does not say"`
	DatabaseBytes int64  `json:"database_bytes"`
	Goroutines    int    `json:"goroutines"`
}

func (s *Server) statusRoutes() {
	route(s, "GET /api/health", "Answer once the daemon can take a message", func(context.Context, *nothing) (Health, error) {
		return Health{"ok"}, nil
	})
	route(s, "GET /api/stats", "Read the counts of turns, tokens and tool calls", s.stats)
	raw(s, "GET /api/metrics", "Read the same for Prometheus; a metrics token is enough", "text/plain", s.metrics)
	raw(s, "GET /api/openapi.json", "Read the description of this API", "application/json", func(context.Context, *nothing) (http.HandlerFunc, error) {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			_, _ = w.Write(s.OpenAPI())
		}, nil
	})
}

func (s *Server) stats(ctx context.Context, _ *nothing) (Stats, error) {
	report, err := s.Meter.Report(ctx)
	stats := Stats{
		Report: report, Version: s.Version, DatabaseBytes: s.Store.Size(), Goroutines: runtime.NumGoroutine(),
		UptimeSeconds: time.Now().Unix() - s.started.Unix(),
	}
	if self, err := procfs.Self(); err == nil {
		status, _ := self.Stat()
		stats.MemoryBytes = status.ResidentMemory()
	}
	return stats, err
}

// metrics builds its registry per scrape, so that a daemon that nobody scrapes pays nothing.
func (s *Server) metrics(ctx context.Context, _ *nothing) (http.HandlerFunc, error) {
	totals, err := s.Meter.Totals(ctx)
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	for _, counter := range usage.Counters {
		family := prometheus.NewCounterVec(prometheus.CounterOpts{Name: "joey_" + counter.Name + "_total", Help: counter.Help}, []string{counter.Label})
		for label, value := range totals[counter.Name] {
			family.WithLabelValues(label).Add(float64(value))
		}
		registry.MustRegister(family)
	}
	models, _, unread := s.Meter.ByModel(ctx)
	for _, counter := range usage.ModelCounters {
		family := prometheus.NewCounterVec(prometheus.CounterOpts{Name: "joey_" + counter.Name + "_total", Help: counter.Help}, []string{counter.Label})
		for _, model := range models {
			family.WithLabelValues(model.Name).Add(counter.Of(model.Cost))
		}
		registry.MustRegister(family)
	}
	gauge := func(name, help string, labels prometheus.Labels, value float64) {
		registry.MustRegister(prometheus.NewGaugeFunc(
			prometheus.GaugeOpts{Name: name, Help: help, ConstLabels: labels}, func() float64 { return value }))
	}
	gauge("joey_build_info", "The running version.", prometheus.Labels{"version": s.Version}, 1)
	gauge("joey_approvals_waiting", "Cards that wait for the owner.", nil, float64(len(s.Gate.Cards())))
	gauge("joey_database_bytes", "The size of the database on disk.", nil, float64(s.Store.Size()))
	return promhttp.HandlerFor(registry, promhttp.HandlerOpts{DisableCompression: true}).ServeHTTP, cmp.Or(err, unread)
}
