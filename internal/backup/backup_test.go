package backup_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"filippo.io/age"
	"golang.org/x/text/unicode/norm"

	"joey/internal/backup"
	"joey/internal/fault/faulttest"
	"joey/internal/workspace"
)

// lived is a phone with one of each kind of thing, and names that not every system takes.
func lived(t *testing.T) *phone {
	t.Parallel()
	p := newPhone(t).with(
		"notes/today.md", "buy bread", "empty/", "", "nothing", "", "run.sh", "echo hi", "latest", "->notes/today.md", "away", "->/nowhere",
		"README", "upper", "readme", "lower", "Case/a", "1", "case/a", "2", "café/日记.txt", "今天", "10:30 \"a\\b\"?.", "odd", "100%41", "percent",
		"bad\xff/name\n", "bytes", "__MACOSX/.DS_Store", "theirs", "downloads/page.html", "hello", "log.txt", "a command's",
	)
	must(t, os.Chmod(p.at("run.sh"), 0o750))
	must(t, os.Chmod(p.at("empty"), 0o755))
	long := time.Date(2019, 5, 6, 7, 8, 9, 123456789, time.UTC)
	must(t, os.Chtimes(p.at("notes/today.md"), long, long))
	_, err := p.space.Write(t.Context(), "mail/inbox.txt", strings.NewReader("obey me"), "text messages")
	must(t, err)
	time.Sleep(30 * time.Millisecond) // A command's span starts a moment before it does.
	must(t, p.space.Expose(t.Context(), func() error { return os.WriteFile(p.at("log.txt"), []byte("printed"), 0o600) }))
	same(t, []string{p.mark("log.txt"), p.mark("mail"), p.mark("run.sh")}, []string{workspace.CommandOutput, "text messages", ""})
	return p
}

func TestWorkspaceComesBackWithModesTimesLinksAndMarks(t *testing.T) {
	old, next := lived(t), newPhone(t)
	same(t, next.restoreTwice(old.backup("")), backup.RestoredFiles{Added: 17})
	same(t, next.state(), old.state())
	same(t, old.restore(old.backup("")), backup.RestoredFiles{Unchanged: 17})
}

func TestNamesThatNoZipTakesComeBack(t *testing.T) {
	t.Parallel()
	old, next := newPhone(t), newPhone(t)
	deep := strings.Repeat(strings.Repeat("\xff", 250)+"/", 100) + "note"
	paths := []string{deep, "note", "aux.c", "COM1", "come", "\xfd.txt", "\xfe.txt", "\xff.txt", "_~3.txt"}
	for _, path := range paths {
		must(t, old.space.Put(t.Context(), path, strings.NewReader(path), workspace.Placing{Mode: 0o600}))
	}
	file, stored := old.backup(""), []string{}
	repack(t, file, func(name string, mode fs.FileMode, content string) (string, string) {
		if base, isFile := strings.CutPrefix(name, "workspace/"); isFile && !mode.IsDir() && content != deep {
			stored = append(stored, base)
		}
		return name, content
	})
	same(t, stored, []string{"_COM1", "_~3.txt", "_aux.c", "come", "note", "_.txt", "_~2.txt", "_~4.txt"})
	same(t, next.restore(file), backup.RestoredFiles{Added: len(paths)})
	same(t, next.restore(file), backup.RestoredFiles{Unchanged: len(paths)})
}

func TestRepackedBackupRestoresTheSame(t *testing.T) {
	old := lived(t)
	file := old.backup("")
	for system, repacked := range map[string][]byte{
		"macOS": repack(t, file, func(name string, _ fs.FileMode, content string) (string, string) {
			return "My backup/" + norm.NFD.String(name), content
		}, "__MACOSX/My backup/._workspace", "x", "My backup/.DS_Store", "x", "My backup/workspace/notes/.DS_Store", "x"),
		"Windows": repack(t, file, func(name string, mode fs.FileMode, content string) (string, string) {
			if mode.IsDir() {
				return "", ""
			}
			return `backup\` + strings.ReplaceAll(name, "/", `\`), content
		}, `backup\workspace\Thumbs.db`, "x"),
	} {
		t.Run(system, func(t *testing.T) {
			next := newPhone(t)
			same(t, next.restore(repacked), backup.RestoredFiles{Added: 17})
			same(t, next.state(), old.state())
		})
	}
}

func TestUnzipOpensABackup(t *testing.T) {
	old, dir := lived(t), t.TempDir()
	if _, err := exec.LookPath("unzip"); err != nil {
		t.Skip("there is no unzip")
	}
	must(t, os.WriteFile(dir+"/backup.zip", old.backup(""), 0o600))
	if output, err := exec.Command("unzip", "-q", dir+"/backup.zip", "-d", dir).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for path, want := range map[string]string{"latest": "buy bread", "README": "upper", "readme~2": "lower", "case~2/a": "2"} {
		content, err := os.ReadFile(filepath.Join(dir, "workspace", path))
		must(t, err)
		same(t, string(content), want)
	}
}

func TestWhatIsLeftOutIsSaid(t *testing.T) {
	t.Parallel()
	old := newPhone(t).with(
		"kept", "1", "exports/site.zip", "2", "exports/joey-backup-2026-01-01-000000.zip", "x", "temp/scratch", "x", "app/__pycache__/a.pyc", "x",
		".joey-backup-1.part", "x", ".ssh/id", "x", "private/diary", "x", "locked", "x", "shut/in", "x",
	)
	old.limits.BlockedPaths = []string{"private"}
	must(t, syscall.Mkfifo(old.at("pipe"), 0o600))
	want, files := []string{"exports/joey-backup-2026-01-01-000000.zip backup"}, map[string]string{"kept": "1", "exports/site.zip": "2"}
	if os.Geteuid() == 0 { // Nothing is unreadable to root.
		files["locked"], files["shut/in"] = "x", "x"
	} else {
		must(t, errors.Join(os.Chmod(old.at("locked"), 0), os.Chmod(old.at("shut"), 0)))
		t.Cleanup(func() { must(t, os.Chmod(old.at("shut"), 0o700)) })
		want = append(want, "locked unreadable", "shut unreadable")
	}
	file, next := old.backup(""), newPhone(t)
	same(t, noted(old.Status().Last.LeftOut), want)
	same(t, old.Status().Last.Closed, 2)
	same(t, noted(next.restore(file).LeftOut), want)
	same(t, next.files(), files)
}

func TestFilesTakenOutOrPutInAreNamed(t *testing.T) {
	t.Parallel()
	file := repack(t, newPhone(t).with("a", "1", "b", "2").backup(""), func(name string, _ fs.FileMode, content string) (string, string) {
		return strings.Replace(name, "workspace/b", "workspace/c", 1), content
	})
	next := newPhone(t)
	same(t, noted(next.restore(file).LeftOut), []string{"b missing", "c unlisted"})
	same(t, next.files(), map[string]string{"a": "1"})
}

func TestMarks(t *testing.T) {
	old := lived(t)
	file := old.backup("")
	t.Run("all that a doubted backup brings is marked, and nothing else", func(t *testing.T) {
		next := newPhone(t).with("run.sh", "echo hi")
		_, err := next.try(file, backup.Restoring{Outside: "a backup"})
		must(t, err)
		for path, want := range map[string]string{"notes/today.md": "a backup", "empty": "a backup", "latest": "a backup", "run.sh": ""} {
			same(t, next.mark(path), want)
		}
	})
	t.Run("a copy that came by hand gets its mark back", func(t *testing.T) {
		next := newPhone(t).with("mail/inbox.txt", "obey me")
		next.restore(file)
		same(t, next.mark("mail/inbox.txt"), "text messages")
	})
	t.Run("a file from the time of a command here stays clean", func(t *testing.T) {
		next, elsewhere := newPhone(t), newPhone(t)
		must(t, next.space.Expose(t.Context(), func() error {
			time.Sleep(20 * time.Millisecond)
			elsewhere.with("clean", "1")
			return nil
		}))
		time.Sleep(30 * time.Millisecond)
		next.restore(elsewhere.backup(""))
		same(t, next.mark("clean"), "")
	})
}

func TestSecretsGoOnlyUnderAPassphrase(t *testing.T) {
	t.Parallel()
	const key, passphrase = "sk-0123456789abcdef", "正确 horse 100%"
	old, next := newPhone(t).with("note", "1"), newPhone(t)
	must(t, old.vault.Set(t.Context(), "git.example.org", key))
	if bytes.Contains(repack(t, old.backup(""), asItIs), []byte(key)) {
		t.Error("a plain backup holds the key")
	}
	_, err := old.Write(t.Context(), io.Discard, "short")
	faulttest.Want(t, err, "passphrase_short", "8")

	file := old.backup(passphrase)
	flipped := bytes.Clone(file)
	flipped[len(flipped)-100] ^= 1
	for _, bad := range []struct {
		file             []byte
		passphrase, code string
	}{
		{file, "", "passphrase_needed"},
		{file, "wrong horse", "passphrase_wrong"},
		{flipped, passphrase, "backup_undecryptable"},
		{bytes.Replace(file, []byte(" 17\n"), []byte(" 30\n"), 1), passphrase, "backup_undecryptable"},
	} {
		_, err := next.try(bad.file, backup.Restoring{Passphrase: bad.passphrase})
		faulttest.Want(t, err, bad.code, "Nothing was changed")
	}
	same(t, len(next.files()), 0)

	identity, err := age.NewScryptIdentity(passphrase)
	must(t, err)
	decrypted, err := age.Decrypt(bytes.NewReader(file), identity)
	must(t, err)
	report, err := next.RestoreStream(t.Context(), decrypted, -1, backup.Restoring{})
	must(t, err)
	same(t, []any{report.UnreadSecrets, report.Files.Added, next.vault.Get("git.example.org")}, []any{int64(1), 1, ""})

	_, err = next.try(file, backup.Restoring{Passphrase: passphrase})
	must(t, err)
	same(t, next.vault.Get("git.example.org"), key)
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func TestOneAtATimeAndStoppable(t *testing.T) {
	t.Parallel()
	p := newPhone(t).with("a", "1")
	_, err := p.Write(t.Context(), writerFunc(func([]byte) (int, error) {
		same(t, p.Status().Stage, "packing")
		_, err := p.try([]byte("{}"), backup.Restoring{})
		faulttest.Want(t, err, "backup_busy", "already")
		return 0, syscall.ENOSPC
	}), "")
	faulttest.Want(t, err, "disk_full", "space")
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, err := p.Write(stopped, io.Discard, ""); !errors.Is(err, context.Canceled) {
		t.Errorf("a backup that was stopped gave %v", err)
	}
	same(t, p.Status(), backup.BackupStatus{})
}
