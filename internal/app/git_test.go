package app_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"joey/internal/app"
	"joey/internal/git/gittest"
	"joey/internal/llm/chattest"
	"joey/internal/server/apitest"
)

// withGitHost is a daemon in auto mode that may reach an empty repository.
func withGitHost(t *testing.T) (d *daemon, server *gittest.Server, address, bare string) {
	t.Parallel()
	server, home := gittest.Start(t), t.TempDir()
	address, bare = server.Create("notes")
	settings := object{"permissions": object{"mode": "auto"}, "network": object{"allow_private": []string{"http://127.0.0.1/"}}}
	must(t, os.WriteFile(filepath.Join(home, "config.json"), []byte(apitest.JSON(settings)), 0o600))
	d = startWith(t, app.Options{Home: app.Home(home), Path: "/usr/bin:/bin"})
	d.Server.Workspace.Home = t.TempDir() // This machine's git settings stay out.
	d.Do("PUT /api/git/tokens/"+server.Host, object{"token": gittest.Token})
	return d, server, address, bare
}

func (d *daemon) gitTool(name string, arguments object) apitest.Doc {
	d.T.Helper()
	return d.Do("POST /api/tools/git_"+name, arguments)
}

func gitSteps(address string) []string {
	return []string{
		"file_write", `{"path":"code/notes/a.txt","content":"one\n"}`, "git_init", `{"path":"code/notes"}`, "git_add", `{"path":"code/notes"}`,
		"git_commit", `{"path":"code/notes","message":"Add a note"}`, "git_remote_set", apitest.JSON(object{"path": "code/notes", "url": address}),
		"git_push", `{"path":"code/notes"}`,
	}
}

func TestAPushCardShowsWhereAndWhatAndTheTurnCanBeUndone(t *testing.T) {
	d, _, address, bare := withGitHost(t)
	d.model.On("go", chattest.Use(gitSteps(address)...), chattest.Say("Pushed"))
	turn := d.Send("", "go")
	card := turn.Until("approval").Is("name", "git_push").Is("risk", "danger").Is("subjects.0", address+" main")
	d.Answer(card.Has("summary", address).Has("", "Add a note"), "allow_once")
	results := turn.Ends("end_turn").All("tool_result")
	equal(t, results.Column("", "result.status"), slices.Repeat([]string{"ok"}, 6)...)
	equal(t, []string{gittest.Run(t, bare, "show", "main:a.txt")}, "one")

	d.Do("POST /api/undo", object{"turn": results.Text("0.turn_id")}).Is("done", true)
	left, err := os.ReadDir(d.Server.Workspace.Dir)
	if must(t, err); len(left) > 0 {
		t.Errorf("the undo left %v", left)
	}
}

func TestAPlanToPushAsksAgainOnlyIfItCouldNotSayWhere(t *testing.T) {
	d, _, address, bare := withGitHost(t)
	plan, _, path := d.planned(gitSteps(address)...)
	plan.Has("calls.5.fields", "Not known yet")
	turn := d.Open("POST "+path+"/approve", nil)
	d.Answer(turn.Until("approval").Has("", address, "Add a note"), "allow_once")
	turn.Ends("end_turn")

	plan, _, path = d.planned("file_write", `{"path":"code/notes/a.txt","content":"two"}`, "git_add", `{"path":"code/notes/a.txt"}`,
		"git_commit", `{"path":"code/notes","message":"Again"}`, "git_push", `{"path":"code/notes"}`)
	plan.Has("calls.3", address, "steps before")
	d.Open("POST "+path+"/approve", nil).Ends("end_turn").All("approval").Is("#", 0)
	equal(t, []string{gittest.Run(t, bare, "show", "main:a.txt")}, "two")
}

func TestTheGitRoutesAndTheTiers(t *testing.T) {
	d, server, address, _ := withGitHost(t)
	d.Get("/api/git/repositories").Is("items.#", 0)
	d.Try("GET /api/git/status", nil).Refused(http.StatusNotFound, "git_no_repository")
	d.gitTool("clone", object{"url": address, "path": "."}).Is("data.path", "notes").Is("outside", "git history")
	at := func(more object) object {
		more["path"] = "notes"
		return more
	}
	write := func(content string) {
		must(t, os.WriteFile(filepath.Join(d.Server.Workspace.Dir, "notes/a.txt"), []byte(content), 0o600))
	}
	write("one\n")
	d.gitTool("add", at(object{"files": []string{"a.txt"}})).Is("data.staged", 1)
	d.gitTool("commit", at(object{"message": "First"})).Is("data.author", "Joey <agent@joey.invalid>")
	d.gitTool("branch", at(object{"name": "side"})).Is("data.local.#", 2)
	d.gitTool("checkout", at(object{"branch": "side"})).Is("data.branch", "side").Is("outside", "")
	d.gitTool("branch", at(object{})).Is("data.current", "side")
	d.gitTool("pull", at(object{})).Has("data.note", "no commits")
	write("two\n")
	for _, look := range []string{"status", "log", "diff"} {
		d.gitTool(look, at(object{})).Is("status", "ok").Is("outside", "git history")
	}
	equal(t, d.Get("/api/audit").Column("items", "risk"), "safe", "safe", "safe", "write", "safe", "write", "write", "write", "write", "write")

	d.Get("/api/git/repositories").Is("items.0.path", "notes")
	d.Get("/api/git/status?path=notes").Is("branch", "side").Is("remote", address).Is("ahead", 1).Is("items.0.unstaged", "modified")
	d.Get("/api/git/log?path=notes").Is("items.0.message", "First")
	d.Get("/api/git/diff?path=notes&file=a.txt").Has("diff", "-one\n+two")
	if listed := d.Get("/api/git/tokens").Is("items.0.host", server.Host).String(); strings.Contains(listed, gittest.Token) {
		t.Errorf("the token is in %s", listed)
	}
	d.Do("DELETE /api/git/tokens/"+server.Host, nil)
	d.gitTool("pull", at(object{})).Is("code", "git_token_missing").Has("data.server_said", "Invalid").Is("outside", "git history")

	d.gitTool("clone", object{"url": address, "path": "notes/.git/hooks"}).Is("code", "bad_argument")
	d.gitTool("clone", object{"url": address, "path": "../out"}).Is("code", "outside_workspace")
	d.gitTool("branch", at(object{"name": "../../config"})).Is("code", "bad_argument")
	d.gitTool("diff", at(object{"file": "notes/a.txt"})).Is("code", "git_no_match")
	d.gitTool("push", at(object{"force": true})).Is("code", "bad_arguments")
	d.gitTool("clone", object{"url": d.URL + "/api"}).Is("code", "address_own")
}

func TestStopEndsAClone(t *testing.T) {
	d, server, address, _ := withGitHost(t)
	reached := make(chan struct{})
	server.Intercept(func(_ http.ResponseWriter, r *http.Request, _ http.Handler) {
		close(reached)
		<-r.Context().Done()
	})
	d.model.On("go", chattest.Use("git_clone", apitest.JSON(object{"url": address})))
	turn := d.Send("", "go")
	<-reached
	d.Do("POST /api/sessions/"+turn.Session+"/stop", nil)
	turn.Until("tool_result").Is("result.code", "stopped_running")
	d.Get("/api/workspace/list").Is("items.#", 0)
}

func TestTalkOfGitOffersItsTools(t *testing.T) {
	d := parallel(t)
	for message, wanted := range map[string][]string{
		"commit this and push it": {"git_add", "git_commit", "git_push"}, "clone https://git.example/a": {"git_clone"}, "提交代码": {"git_commit"}, "切换分支": {"git_checkout"},
	} {
		if names := d.offered("", message); slices.ContainsFunc(wanted, func(name string) bool { return !slices.Contains(names, name) }) {
			t.Errorf("%q got %v", message, names)
		}
	}
}

// colleagueCommits adds a file to the server's main branch.
func colleagueCommits(t *testing.T, bare, name string) {
	dir := t.TempDir()
	gittest.Run(t, dir, "clone", "--quiet", bare, ".")
	must(t, os.WriteFile(filepath.Join(dir, name), []byte("text\n"), 0o600))
	gittest.Run(t, dir, "add", ".")
	gittest.Run(t, dir, "commit", "--quiet", "-m", "Add "+name)
	gittest.Run(t, dir, "push", "--quiet", "origin", "HEAD:main")
}

func TestRulesForFileToolsHoldForGit(t *testing.T) {
	d, _, address, bare := withGitHost(t)
	colleagueCommits(t, bare, "diary.txt")
	colleagueCommits(t, bare, "open.txt")
	d.gitTool("clone", object{"url": address}).Is("status", "ok")
	deny := func(name, subject string) {
		d.Do("POST /api/grants", object{"tool": name, "effect": "deny", "subject": subject})
	}
	deny("file_read", "notes/diary.txt")
	d.gitTool("diff", object{"path": "notes"}).Is("code", "denied_by_rule")
	d.gitTool("diff", object{"path": "notes/open.txt", "file": "../diary.txt", "commit": "HEAD~1"}).Is("code", "denied_by_rule")
	d.gitTool("diff", object{"path": "notes", "file": "open.txt", "commit": "HEAD"}).Has("data.diff", "+text")

	deny("file_write", "locked")
	d.gitTool("clone", object{"url": address, "path": "locked/notes"}).Is("code", "denied_by_rule")
	d.gitTool("checkout", object{"path": "notes", "branch": "main"}).Is("status", "ok")
	d.gitTool("pull", object{"path": "notes"}).Is("status", "ok")
	deny("file_write", "notes/diary.txt")
	d.gitTool("checkout", object{"path": "notes", "branch": "main"}).Is("code", "denied_by_rule")
	d.gitTool("pull", object{"path": "notes"}).Is("code", "denied_by_rule")
	deny("git_clone", address)
	d.gitTool("clone", object{"url": address, "path": "other"}).Is("code", "denied_by_rule")
}

func TestGitAsksBeforeWritingAFileThatRunsLater(t *testing.T) {
	d, _, address, bare := withGitHost(t)
	colleagueCommits(t, bare, "a.txt")
	d.gitTool("clone", object{"url": address})
	d.Do("POST /api/grants", object{"tool": "git_pull", "effect": "allow", "subject": address + " notes"})
	colleagueCommits(t, bare, ".envrc")
	d.gitTool("pull", object{"path": "notes"}).Is("code", "git_runs_later")
	asks := func(name, arguments string) {
		d.Try("GET /api/workspace/text?path=notes/.envrc", nil).Refused(http.StatusNotFound, "file_missing")
		d.model.On(name, chattest.Use(name, arguments), chattest.Say("Done"))
		turn := d.Send("", name)
		d.Answer(turn.Until("approval").Is("risk", "danger").Has("", ".envrc", "run later"), "allow_once")
		turn.Ends("end_turn").All("tool_result").Is("0.result.data.files_changed", 1)
	}
	asks("git_pull", `{"path":"notes"}`)
	d.gitTool("checkout", object{"path": "notes", "branch": "HEAD~1"}).Is("status", "ok")
	asks("git_checkout", `{"path":"notes","branch":"main"}`)
}
