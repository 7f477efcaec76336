// Package backup declares the tools that make and restore backups. They take no passphrase, and so never meet a secret.
package backup

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"joey/internal/backup"
	"joey/internal/fault"
	"joey/internal/tool"
	"joey/internal/workspace"
)

const (
	family = "backup"
	folder = "exports"
	// fromBackup is the outside text of a backup file, and of all that the agent restores: either may hold anything.
	fromBackup = "a backup"
)

// Tools returns the backup tools.
func Tools(backups *backup.Service, space *workspace.Workspace, now func() time.Time) []*tool.Tool {
	return []*tool.Tool{export(backups, space, now), restore(backups, space)}
}

// everywhere has a deny or an ask on any path hold for a tool that takes the whole workspace.
func everywhere(_, _ string) bool { return true }

type exported struct {
	Path string `json:"path"`
	*backup.BackupSummary
}

// OutsideText implements tool.Sourced: a name can carry words, unless it is one that this tool gave.
func (e *exported) OutsideText() string {
	for _, left := range e.LeftOut.Items {
		if strings.TrimLeft(strings.TrimPrefix(left.Path, folder+"/joey-backup-"), "0123456789-") != ".zip" {
			return fromBackup
		}
	}
	return ""
}

func export(backups *backup.Service, space *workspace.Workspace, now func() time.Time) *tool.Tool {
	return tool.New(tool.Spec[struct{}, *exported]{
		Info: tool.Info{
			Name: "system_backup_export", Family: family, Title: "Make a backup", Risk: tool.Write, Sends: true, Once: true,
			Doc:      "Save all conversations, memory, settings and files as a ZIP in exports/, without secrets. Tell the owner to copy it off the phone.",
			Keywords: []string{"backup", "back up", "export everything", "export my data", "new phone", "~export", "备份", "换手机", "~导出"},
			Like:     []string{"file_read", "memory_recall", "kb_search"}, Within: everywhere,
		},
		Prepare: func(*struct{}) (tool.Action, error) {
			return tool.Action{Summary: "Save every conversation, memory and file as a ZIP in exports/"}, nil
		},
		// It names no path that it touches, so that the undo history keeps no copy.
		Run: func(ctx context.Context, _ tool.Caller, _ struct{}) (*exported, error) {
			// A commit of the whole workspace must not take every conversation along.
			if ignore, err := space.Clean(folder + "/.gitignore"); err == nil {
				_, _ = space.WriteOver(ctx, ignore, strings.NewReader("joey-backup-*\n"), "", new(""))
			}
			out, written := &exported{}, make(chan struct{})
			content, pipe := io.Pipe()
			go func() {
				defer close(written)
				summary, err := backups.Write(ctx, pipe, "")
				out.BackupSummary = summary
				_ = pipe.CloseWithError(err)
			}()
			path, err := space.Add(ctx, folder, backup.Name(now(), false), content, fromBackup)
			_ = content.Close()
			if <-written; err != nil {
				return nil, err
			}
			out.Path = path
			return out, nil
		},
	})
}

type restoreInput struct {
	Path string `json:"path" jsonschema:"a backup ZIP or an export JSON in the workspace"`

	// shown is the hash of the content that the card describes.
	shown []byte
}

func restore(backups *backup.Service, space *workspace.Workspace) *tool.Tool {
	how := backup.Restoring{Outside: fromBackup}
	describe := func(in *restoreInput) tool.Action {
		return tool.Action{Summary: "Restore " + in.Path, Subject: in.Path, AlwaysAsk: true}
	}
	return tool.New(tool.Spec[restoreInput, *backup.RestoreReport]{
		Info: tool.Info{
			Name: "system_backup_import", Family: family, Title: "Restore a backup", Risk: tool.Danger, Sends: true, Outside: fromBackup,
			Doc:      "Merge a backup into what is here, replacing nothing. The owner restores an encrypted one in Hub > Backup; never ask for a passphrase.",
			Keywords: []string{"backup", "restore", "import my data", "~import", "备份", "~恢复", "~导入", "~还原"},
			Subject:  space.Clean, Like: []string{"file_read", "file_write"}, Within: everywhere,
		},
		Prepare: func(in *restoreInput) (_ tool.Action, err error) {
			in.Path, err = space.Clean(in.Path)
			return describe(in), err
		},
		Resolve: func(ctx context.Context, caller tool.Caller, in *restoreInput) (action tool.Action, _ error) {
			file, info, err := space.Open(in.Path)
			if err != nil {
				return action, err
			}
			defer func() { _ = file.Close() }()
			hash := sha256.New()
			report, err := backups.Preview(ctx, io.TeeReader(file, hash), info.Size(), how)
			if err != nil {
				return action, withoutQuotes(err)
			}
			now, _ := space.Stat(in.Path) // If it has just gone, the run fails.
			mark, err := space.Mark(ctx, in.Path, now)
			in.shown, action = hash.Sum(nil), describe(in)
			action.Identity, action.Notes = fmt.Sprintf("%x", in.shown), notes(report, caller.Outside != "" || mark != "" && mark != fromBackup)
			return action, err
		},
		Run: func(ctx context.Context, _ tool.Caller, in restoreInput) (*backup.RestoreReport, error) {
			file, info, err := space.Open(in.Path)
			if err != nil {
				return nil, err
			}
			defer func() { _ = file.Close() }()
			hash := sha256.New()
			return backups.RestoreStream(ctx, io.MultiReader(io.TeeReader(file, hash), atEnd(func() error {
				if !bytes.Equal(hash.Sum(nil), in.shown) {
					return errChanged
				}
				return io.EOF
			})), info.Size(), how)
		},
	})
}

// atEnd has the last word on a stream.
type atEnd func() error

func (f atEnd) Read([]byte) (int, error) { return 0, f() }

var errChanged = &fault.Error{
	Kind:    fault.Conflict,
	Code:    "backup_changed",
	Message: "The file has changed since its card was shown, so nothing was restored.",
	Fix:     "Call it again.",
}

// withoutQuotes keeps the file's own words, which an error may quote, from a conversation that has no mark yet.
func withoutQuotes(err error) error {
	problem := fault.From(err)
	if fault.Is(err, "passphrase_needed", "not_a_backup", "backup_newer", "backup_busy", "restore_no_room", "restore_over_quota", "disk_full") {
		return err
	}
	return &fault.Error{
		Kind:    fault.Invalid,
		Code:    "backup_unfit",
		Message: fmt.Sprintf("The file is not a backup or an export that can be restored (%s). Nothing was changed.", problem.Code),
		Fix:     "Hub > Backup tells the owner what is wrong with it.",
	}
}

// notes say what a restore would bring.
func notes(report *backup.RestoreReport, doubtful bool) (fields []tool.Field) {
	note := func(when bool, name, value string) {
		if when {
			fields = append(fields, tool.Field{Name: name, Value: value})
		}
	}
	paths := func(noted backup.NotedPaths) string {
		const most = 10
		var lines []string
		for _, item := range noted.Items[:min(most, len(noted.Items))] {
			lines = append(lines, item.Path)
		}
		if noted.Count > most {
			lines = append(lines, fmt.Sprintf("… (+%d)", noted.Count-most))
		}
		return strings.Join(lines, "\n")
	}
	added, _ := report.Counts()
	note(doubtful, "warning", "Outside text may have chosen or made this file. Allow it only if it is your own backup.")
	note(!report.CreatedAt.IsZero(), "taken", report.CreatedAt.Format(time.RFC3339))
	note(len(added) == 0, "adds", "nothing")
	for _, kind := range slices.Sorted(maps.Keys(added)) {
		note(true, kind, fmt.Sprintf("+%d", added[kind]))
	}
	note(report.Files.Aside.Count > 0, "copies", paths(report.Files.Aside))
	note(report.Files.SwitchedOff.Count > 0, "switches off", paths(report.Files.SwitchedOff))
	note(len(report.Data.Held) > 0, "holds back", strings.Join(report.Data.Held, ", "))
	note(true, "mark", "What it brings counts as outside text, and its memories wait for you.")
	return fields
}
