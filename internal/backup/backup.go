// Package backup packs the export document and the workspace into one ZIP, and merges such a file back.
//
// Secrets are written and read only under a passphrase, which encrypts the whole file. A restore
// checks everything before it writes, replaces nothing, and changes nothing when it is repeated.
package backup

import (
	"context"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"joey/internal/export"
	"joey/internal/fault"
	"joey/internal/store"
	"joey/internal/termux"
	"joey/internal/workspace"
)

// Options are a service's dependencies.
type Options struct {
	// Dir is the data folder, which holds a file while it is being restored.
	Dir       string
	Store     *store.Store
	Workspace *workspace.Workspace
	Exports   *export.Service
	Now       func() time.Time
	// Working keeps the phone awake until done is called.
	Working func() (done func())
}

// Service makes and restores backups, one at a time.
type Service struct {
	options Options
	busy    sync.Mutex
	stage   atomic.Pointer[stage]
	last    atomic.Pointer[BackupSummary]
}

// New returns an idle service.
func New(options Options) *Service { return &Service{options: options} }

// BackupStatus is what the service is doing.
type BackupStatus struct { //nolint:revive // The API's types share one set of names.
	Stage string         `json:"stage,omitempty" enum:"packing,receiving,checking,unpacking,merging" doc:"Absent while nothing runs"`
	Done  int64          `json:"done" doc:"Bytes, in this stage"`
	Total int64          `json:"total" doc:"An estimate, or 0 if there is none"`
	Last  *BackupSummary `json:"last,omitempty" doc:"The latest backup since Joey started"`
}

// Status may be called at any time.
func (s *Service) Status() BackupStatus {
	status := BackupStatus{Last: s.last.Load()}
	if now := s.stage.Load(); now != nil {
		status.Stage, status.Done, status.Total = now.name, now.done.Load(), now.total
	}
	return status
}

// stage counts the bytes that are written to it, and stops their flow once its work is cancelled.
type stage struct {
	ctx   context.Context
	name  string
	total int64
	done  atomic.Int64
}

func (s *stage) Write(p []byte) (int, error) {
	s.done.Add(int64(len(p)))
	return len(p), context.Cause(s.ctx)
}

func (s *stage) counting(r io.Reader) io.Reader { return io.TeeReader(r, s) }

func (s *Service) enter(ctx context.Context, name string, total int64) *stage {
	next := &stage{ctx: ctx, name: name, total: total}
	s.stage.Store(next)
	return next
}

// begin claims the service until end is called.
func (s *Service) begin() (end func(), _ error) {
	if !s.busy.TryLock() {
		return nil, &fault.Error{
			Kind:    fault.Conflict,
			Code:    "backup_busy",
			Message: "Joey is already making or restoring a backup.",
			Fix:     "Try again when that has finished.",
		}
	}
	done := s.options.Working()
	return func() {
		s.stage.Store(nil)
		s.busy.Unlock()
		done()
	}, nil
}

// roomOnDisk says, as a fault, if the data folder's disk cannot take so many more bytes.
func (s *Service) roomOnDisk(size int64) error {
	disk, err := termux.StorageAt(s.options.Dir)
	if err != nil || size <= 0 || uint64(size) <= disk.FreeBytes {
		return err
	}
	return &fault.Error{
		Kind:    fault.NoSpace,
		Code:    "restore_no_room",
		Message: fmt.Sprintf("Restoring this needs about %d MB, and the disk has %d MB free. Nothing was changed.", size/workspace.MB+1, disk.FreeBytes/workspace.MB),
		Fix:     "Free some space, then try again.",
	}
}

// roomInQuota says, as a fault, how large the workspace's quota must be if it cannot take so many more bytes.
func (s *Service) roomInQuota(ctx context.Context, size int64) error {
	usage, err := s.options.Workspace.Usage(ctx)
	if err != nil || size == 0 || usage.Size+size <= usage.MaxTotal {
		return err
	}
	return &fault.Error{
		Kind: fault.TooLarge,
		Code: "restore_over_quota",
		Message: fmt.Sprintf("With the backup's files the workspace would hold %d MB, and its limit is %d MB. Nothing was changed.",
			(usage.Size+size+workspace.MB-1)/workspace.MB, usage.MaxTotal/workspace.MB),
		Fix: "Raise the limit in Settings > Workspace, or as workspace.max_total_mb in config.json, then restore again.",
	}
}
