package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"joey/internal/backup"
	"joey/internal/fault"
)

const passphraseFileFlag, passphraseFileHelp = "passphrase-file", "read the passphrase from the first line of this `file`, or with - from standard input"

func backupCommand(g *globals) *cobra.Command {
	var encrypt, force bool
	var passphraseFile string
	command := &cobra.Command{
		Use:   "backup [FILE]",
		Short: "Save conversations, memory, settings and the workspace as a ZIP",
		Long:  "Save conversations, memory, settings and the workspace as a ZIP. FILE may be a folder; the default is the current one.",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			ctx, path, passphrase := command.Context(), append(args, ".")[0], ""
			fromFile := command.Flags().Changed(passphraseFileFlag)
			if info, err := os.Stat(path); err == nil && info.IsDir() {
				path = filepath.Join(path, backup.Name(time.Now(), encrypt || fromFile))
			}
			if err := cmp.Or(g.hasData(), mayWrite(path, force)); err != nil {
				return err
			}
			if fromFile {
				passphrase, err = readPassphrase(passphraseFile)
				err = cmp.Or(err, backup.CheckPassphrase(passphrase))
			} else if encrypt {
				passphrase, err = choosePassphrase(ctx)
			}
			if err != nil {
				return err
			}
			var summary *backup.BackupSummary
			if err := g.withBackups(ctx, func(backups backups) error {
				return writeWhole(path, force, func(out io.Writer) (err error) {
					summary, err = backups.Write(ctx, out, passphrase)
					return err
				})
			}); err != nil {
				return stopped(ctx, err, "Stopped. No backup was written.")
			}
			printSaved(path, summary)
			return nil
		},
	}
	command.Flags().BoolVar(&encrypt, "encrypt", false, "ask for a passphrase, encrypt the backup with it, and include API keys and tokens")
	command.Flags().StringVar(&passphraseFile, passphraseFileFlag, "", "as --encrypt, but "+passphraseFileHelp)
	command.Flags().BoolVar(&force, "force", false, "replace FILE if it exists")
	return command
}

func restoreCommand(g *globals) *cobra.Command {
	var passphraseFile string
	command := &cobra.Command{
		Use:   "restore FILE",
		Short: "Merge a backup or an export into what is here, replacing nothing",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			ctx := command.Context()
			info, err := os.Stat(args[0])
			if err == nil && !info.Mode().IsRegular() {
				err = errNotAFile
			}
			if err != nil {
				return unusableFile(args[0], err)
			}
			file, err := os.Open(args[0])
			if err != nil {
				return unusableFile(args[0], err)
			}
			defer func() { _ = file.Close() }()
			var how backup.Restoring
			switch {
			case !backup.IsEncrypted(file):
			case passphraseFile != "":
				how.Passphrase, err = readPassphrase(passphraseFile)
			default:
				how.Passphrase, err = askPassphrase(ctx, "Passphrase: ")
			}
			if err != nil {
				return err
			}
			var report *backup.RestoreReport
			if err := g.withBackups(ctx, func(backups backups) (err error) {
				report, err = backups.Restore(ctx, io.NewSectionReader(file, 0, info.Size()), how)
				return err
			}); err != nil {
				return stopped(ctx, err, "Stopped. What was here is whole, and restoring again finishes.")
			}
			printRestored(report)
			return nil
		},
	}
	command.Flags().StringVar(&passphraseFile, passphraseFileFlag, "", passphraseFileHelp)
	return command
}

// hasData keeps a script with the wrong data folder from replacing a good backup with an empty one.
func (g *globals) hasData() error {
	home, err := g.home()
	if err != nil {
		return err
	}
	if entries, err := os.ReadDir(string(home)); err != nil || len(entries) > 0 {
		return err
	}
	return &fault.Error{
		Kind:    fault.NotFound,
		Code:    "backup_no_data",
		Message: fmt.Sprintf("The data folder %s is empty, so no backup was written.", home),
		Fix:     "Set AGENT_HOME as it is set for Joey. If Joey runs with --mock, add --mock here too.",
	}
}

// stopped says what an interrupt has left, in place of the error that it caused.
func stopped(ctx context.Context, err error, what string) error {
	if ctx.Err() == nil {
		return err
	}
	aside("%s", what)
	return errReported
}

var errNotAFile = errors.New("it is a folder, a pipe or a device, not a file")

func unusableFile(path string, err error) error {
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return &fault.Error{
		Kind:    fault.Invalid,
		Code:    "path_unusable",
		Message: fmt.Sprintf("%s cannot be used: %v.", path, err),
		Fix:     "Check the path. On a phone, shared storage needs termux-setup-storage first.",
	}
}

func mayWrite(path string, replace bool) error {
	switch info, err := os.Lstat(path); {
	case err != nil:
		return nil //nolint:nilerr // Whatever is wrong with the path shows when it is written.
	case !info.Mode().IsRegular():
		return unusableFile(path, errors.New("it is a link, a pipe or a device"))
	case !replace:
		return &fault.Error{
			Kind:    fault.Conflict,
			Code:    "backup_exists",
			Message: fmt.Sprintf("There is already a file at %s.", path),
			Fix:     "Choose another name, or replace it with --force.",
		}
	}
	return nil
}

// writeWhole gives a file its name only once all of it is on the disk.
func writeWhole(path string, replace bool, write func(io.Writer) error) error {
	file, err := os.CreateTemp(filepath.Dir(path), backup.Unfinished)
	if err != nil {
		return unusableFile(path, err)
	}
	defer func() { _ = os.Remove(file.Name()) }()
	if err = write(file); err == nil {
		err = file.Sync()
	}
	if err := cmp.Or(err, file.Close(), mayWrite(path, replace)); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
