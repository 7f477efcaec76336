package smoke_test

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"joey/internal/git/gittest"
	"joey/internal/llm/chattest"
	"joey/internal/server/apitest"
)

const fizzbuzz = "for n in range(1, 16):\n    print('Fizz' * (n % 3 == 0) + 'Buzz' * (n % 5 == 0) or n)\n"

// everyFile describes each entry of the workspace by its path, mode and bytes, and a file by its time too.
func (r *rig) everyFile() (all []string) {
	dir := filepath.Join(r.home, "workspace")
	must(r.t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		must(r.t, err)
		info, err := entry.Info()
		must(r.t, err)
		line := fmt.Sprintf("%s %v", path, info.Mode())
		if info.Mode().IsRegular() {
			line += fmt.Sprintf(" %d %q", info.ModTime().UnixNano(), r.read("workspace/"+path))
		}
		all = append(all, line)
		return nil
	}))
	return all
}

func TestWriteRunCommitPushAndUndoTheTurn(t *testing.T) {
	r, server := newRig(t), gittest.Start(t)
	address, bare := server.Create("puzzles")
	r.configure(object{"network": object{"allow_private": []string{server.Host}}})
	r.write("workspace/README.md", "\ufeffPuzzles\r\n\r\nNone yet.\r\n")
	r.write("workspace/output.txt", "from an earlier run")
	workspace := filepath.Join(r.home, "workspace")
	for _, command := range []string{"init -b main", "add README.md", "commit -m Start", "remote add origin " + address} {
		gittest.Run(t, workspace, strings.Fields(command)...)
	}
	r.start().Do("PUT /api/git/tokens/"+server.Host, object{"token": gittest.Token})
	before := r.everyFile()

	r.model.On("go",
		use("file_write", apitest.JSON(object{"path": "fizzbuzz.py", "content": fizzbuzz}), "file_edit", `{"path":"README.md","old":"None yet.","new":"FizzBuzz."}`),
		shell("python3 fizzbuzz.py > output.txt"),
		use("file_read", `{"path":"output.txt","line":15}`),
		// The commit's message is what the model has read.
		reply{From: func(request chattest.Request) reply {
			read := strings.TrimSpace(apitest.Parse(t, request.Last()).Text("data.content"))
			return use("git_add", `{"files":["fizzbuzz.py","README.md"]}`, "git_commit", apitest.JSON(object{"message": "15 gives " + read}), "git_push", "{}")
		}},
		say("Pushed."))
	turn := r.Send("", "go")
	for _, want := range [][2]string{
		{"file_write", "+for n in"}, {"file_edit", "-None yet."}, {"shell_exec", "python3"}, {"git_add", "fizzbuzz.py"}, {"git_commit", "15 gives"}, {"git_push", address},
	} {
		r.Answer(turn.Until("approval").Is("name", want[0]).Has("", want[1]), "allow_once")
	}
	results := turn.Ends("end_turn").All("tool_result")
	equal(t, results.Column("", "result.status"), "ok", "ok", "ok", "ok", "ok", "ok", "ok")
	equal(t, []string{gittest.Run(t, bare, "log", "--format=%s", "main"), gittest.Run(t, bare, "show", "main:fizzbuzz.py") + "\n"}, "15 gives FizzBuzz\nStart", fizzbuzz)
	gittest.Run(t, bare, "fsck", "--strict")
	r.Get("/api/snapshots").Is("items.#", 1).Is("items.0.automatic", true)

	r.kill()
	r.start().Do("POST /api/undo", object{"turn": results.Text("0.turn_id")}).Is("done", true)
	equal(t, r.everyFile(), before...)
}
