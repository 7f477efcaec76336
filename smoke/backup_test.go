package smoke_test

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"

	"joey/internal/llm/chattest"
	"joey/internal/server/apitest"
)

// succeeds runs a command that must exit with 0, and returns what it printed.
func (r *rig) succeeds(args ...string) apitest.Doc {
	r.t.Helper()
	output, err := r.command(args...).CombinedOutput()
	if err != nil {
		r.t.Fatalf("joey %v: %v: %s", args, err, output)
	}
	return apitest.Parse(r.t, string(output))
}

// moveHouse gives the rig a new data folder, with no key in it.
func (r *rig) moveHouse() {
	must(r.t, os.RemoveAll(r.home))
	r.Token = ""
	r.write("config.json", "{}")
}

func TestKilledRestoreKeepsOldDataAndFinishesLater(t *testing.T) {
	const files = 1500
	for _, where := range []string{"in the command", "in the daemon"} {
		t.Run(where, func(t *testing.T) {
			r := running(t)
			r.model.On("hello", say("Hello."))
			r.Send("", "hello").Ends("end_turn")
			for n := range files {
				r.write(fmt.Sprintf("workspace/app/.git/objects/%02d/%d", n%50, n), strings.Repeat(fmt.Sprintln(n), 100))
			}
			r.write("workspace/note", "theirs")
			r.write("../passphrase", "correct horse")
			r.succeeds("backup", "backup.age", "--passphrase-file", "passphrase")
			r.stop()
			r.moveHouse()
			r.write("workspace/note", "mine")
			r.start().Do("POST /api/memory", object{"text": "The Plumber comes on Friday."})
			if where == "in the command" {
				r.stop()
			}

			restore := []string{"restore", "backup.age", "--passphrase-file", "passphrase"}
			command := r.command(restore...)
			must(t, command.Start())
			for deadline := time.Now().Add(apitest.Patience); r.read("workspace/app/.git/objects/05/5") == "" && time.Now().Before(deadline); {
				time.Sleep(time.Millisecond)
			}
			if r.daemon != nil {
				r.kill()
			} else {
				must(t, command.Process.Kill())
			}
			if command.Wait() == nil {
				t.Fatal("the restore ended before the kill")
			}
			r.intact()
			must(t, filepath.WalkDir(r.home, func(path string, _ fs.DirEntry, err error) error {
				if content, _ := os.ReadFile(path); bytes.Contains(content, []byte(chattest.Key)) || strings.Contains(path, "restoring-") {
					t.Errorf("%s is left, or holds the key", path)
				}
				return err
			}))

			r.succeeds(restore...).Has("", "conversations 1", "secrets 1", "Already here: files")
			r.succeeds(restore...).Has("", "Nothing was new", fmt.Sprintf("files %d", files+1))
			for n := range files {
				if r.read(fmt.Sprintf("workspace/app/.git/objects/%02d/%d", n%50, n)) != strings.Repeat(fmt.Sprintln(n), 100) {
					t.Fatalf("file %d is not whole", n)
				}
			}
			equal(t, []string{r.read("workspace/note")}, "mine")
			r.start().Get("/api/memory").Has("items", "Plumber")
			r.Get("/api/sessions").Is("items.#", 1)
		})
	}
}

func TestBackupWithoutDaemonRunsNoQueuedTurn(t *testing.T) {
	r := running(t)
	r.model.On("wait", held("So"))
	r.model.On("later", say("Now."))
	first := r.Send("", "wait")
	first.Until("text")
	r.Send(first.Session, "later").Until("queued")
	r.kill()
	asked := len(r.model.Requests())
	r.succeeds("backup", "backup.zip")
	r.succeeds("restore", "backup.zip")
	if now := len(r.model.Requests()); now != asked {
		t.Errorf("the model was asked %d times more", now-asked)
	}
	r.start().Settled(first.Session).Has("items", "Now.")
}

func TestLargeBackupGoesThroughTheSocket(t *testing.T) {
	r := running(t)
	photo := make([]byte, 9<<20)
	_, _ = rand.Read(photo)
	r.write("workspace/photo.jpg", string(photo))
	r.succeeds("backup", filepath.Join(r.home, "workspace")).Has("", "Files from the workspace: 1.")
	saved, err := filepath.Glob(filepath.Join(r.home, "workspace/joey-backup-*.zip"))
	must(t, err)
	must(t, os.Remove(filepath.Join(r.home, "workspace/photo.jpg")))
	r.succeeds("restore", saved[0]).Has("", "Added: files 1.")
	if r.read("workspace/photo.jpg") != string(photo) {
		t.Error("the photo has changed")
	}
}

func TestPassphraseIsAskedForAndNeverShown(t *testing.T) {
	r := newRig(t)
	inTerminal := func(args ...string) *terminal {
		command := r.command(args...)
		device, err := pty.StartWithAttrs(command, &pty.Winsize{Cols: 80, Rows: 24}, &syscall.SysProcAttr{Setsid: true, Setctty: true})
		must(t, err)
		_ = os.Remove(r.dir + "/screen")
		screen, err := os.Create(r.dir + "/screen")
		must(t, err)
		go func() { _, _ = io.Copy(screen, device) }()
		t.Cleanup(func() { _, _ = device.Close(), screen.Close() })
		return &terminal{rig: r, command: command, keyboard: device}
	}
	making := []string{"backup", "--encrypt", "backup.age"}
	inTerminal(making...).shows("Passphrase").types("correct horse\r").shows("again").types("correct house\r").shows("differ").exits(1)
	inTerminal(making...).shows("Passphrase").types("corr" + ctrlC).exits(1)
	r.fails(making...).Has("", "--passphrase-file")
	inTerminal(making...).shows("Passphrase").types("correct horse 马\r").shows("again").types("correct horse 马\r").shows("It is encrypted").exits(0)
	if strings.Contains(r.read("../screen"), "horse") {
		t.Errorf("the screen shows:\n%s", r.read("../screen"))
	}
	r.moveHouse()
	r.fails("restore", "backup.age").Has("", "--passphrase-file")
	inTerminal("restore", "backup.age").shows("Passphrase").types("correct horse 马\r").shows("secrets 1").exits(0)
}
