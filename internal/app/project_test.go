package app_test

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"joey/internal/app"
	"joey/internal/llm/chattest"
	"joey/internal/server/apitest"
	"joey/internal/termux/sim"
)

func TestProjectsAreSavedAsTypedOrRefused(t *testing.T) {
	d := parallel(t)
	d.lay("notes.txt", "kept")
	d.Do("POST /api/projects", object{"name": "  My   菜单 ", "run": " echo a\r\necho b\r\n", "health": " health?full=1 "}).
		Is("name", "My 菜单").Is("folder", "My 菜单").Is("run", "echo a\necho b").Is("health", "/health?full=1").Is("state", "stopped")
	for _, row := range []struct {
		project object
		code    string
	}{
		{object{"name": "my 菜单"}, "project_exists"},
		{object{"name": " "}, "project_name"},
		{object{"name": "a/b"}, "project_name"},
		{object{"name": ".."}, "project_name"},
		{object{"name": "a\u202eb"}, "project_name"},
		{object{"name": strings.Repeat("a", 61)}, "project_name"},
		{object{"name": "a", "folder": "."}, "project_folder"},
		{object{"name": "a", "folder": "b/.git"}, "project_folder"},
		{object{"name": "a", "folder": "notes.txt"}, "project_folder"},
		{object{"name": "a", "folder": "../.."}, "outside_workspace"},
		{object{"name": "a", "run": "echo \u202eb"}, "project_command"},
		{object{"name": "a", "health": d.URL + "/api/health"}, "project_health"},
		{object{"name": "a", "health": "//localhost/"}, "project_health"},
	} {
		d.Try("POST /api/projects", row.project).Is("code", row.code)
	}
	equal(t, d.Get("/api/projects").Column("items", "name"), "My 菜单")

	d.lay("My 菜单/index.html", "menu")
	const name = "my%20%E8%8F%9C%E5%8D%95"
	v := d.host(name, object{"folder": "My 菜单/"}, false)
	d.Do("DELETE /api/projects/"+name, nil)
	d.Try("GET /api/projects/"+name, nil).Refused(404, "no_such_project")
	equal(t, listenersOn(t, v.port))
	must(t, d.Server.Workspace.Exists("My 菜单/index.html"))
	if again := d.host(name, object{}, false); again.key == v.key {
		t.Error("a deleted project's key came back")
	}
}

func TestAProjectsHealthIsCheckedOnlyWhenAsked(t *testing.T) {
	d := parallel(t)
	d.Do("POST /api/projects", object{"name": "shop", "run": "sleep 0.2; " + webApp(t), "health": "/health"})
	d.Do("POST /api/projects/shop/serve", object{"folder": "shop", "run": "sleep 0.2; " + webApp(t)}).Is("checkup.healthy", true).Is("checkup.status", 200)
	d.Get("/api/projects").Is("items.0.state", "serving")
	v := d.visitor("shop")
	pid := v.get(200, "/").Text("pid")

	d.Do("PUT /api/projects/shop", object{"run": "true", "health": "/gone"}).Is("outdated", true)
	d.Get("/api/projects/shop").Is("checkup.healthy", false).Is("checkup.detail", "/gone answered 404").Has("process.command", webAppArgument)
	// The port may close before the 502 is sent.
	if response, err := v.send("GET /die", "", "X-Joey-Key", v.key); err == nil {
		must(t, response.Body.Close())
	}
	apitest.Eventually(t, "it says that it ended", func() bool { return d.Get("/api/projects").Text("items.0.state") == "ended" })
	// Once while starting, and once for the visitor's link.
	d.Get("/api/projects/shop").Is("process.output", "listening\nchecked\nchecked\nlast words\n").Is("process.exit_code", 3).Is("links", "").Is("checkup", "")
	equal(t, listenersOn(t, v.port))
	if !processIsGone(pid) {
		t.Error("its process is left")
	}
	d.Do("POST /api/projects/shop/stop", nil)
	d.Get("/api/projects/shop").Is("state", "stopped").Is("process", "")
}

func TestAProjectThatIsStartingCanBeStopped(t *testing.T) {
	d := parallel(t)
	d.Do("POST /api/projects", object{"name": "slow", "run": "sleep 600"})
	answer := make(chan apitest.Response)
	go func() { answer <- d.Try("POST /api/projects/slow/serve", object{"folder": "slow", "run": "sleep 600"}) }()
	apitest.Eventually(t, "it is starting", func() bool { return d.Get("/api/projects/slow").Text("state") == "starting" })
	d.visitor("slow").get(502, "/").Has("", "may still be starting")
	d.Do("POST /api/projects/slow/stop", nil)
	(<-answer).Is("code", "stopped_running")
	d.Get("/api/commands").Is("items.0.state", "stopped").Is("items.0.label", "slow")
}

func TestAProjectKeepsItsPortAndKeyButNeverStartsByItself(t *testing.T) {
	options := app.Options{Home: app.Home(t.TempDir()), Path: "/usr/bin:/bin"}
	d := startWith(t, options)
	first := d.host("shop", object{"run": webApp(t)}, false)
	pid := first.get(200, "/").Text("pid")
	if d.stop(); !processIsGone(pid) {
		t.Error("its process outlived the daemon")
	}

	d = startWith(t, options)
	d.Get("/api/projects/shop").Is("state", "stopped").Is("run", webApp(t))
	equal(t, listenersOn(t, first.port))
	again := d.host("shop", object{"run": webApp(t)}, false)
	equal(t, []string{again.port, again.key}, first.port, first.key)
	d.stop()

	// Joey itself now has the port, as another app might, and could be sent an old link.
	var err error
	options.Port, err = strconv.Atoi(first.port)
	must(t, err)
	d = startWith(t, options)
	for _, lan := range []bool{true, false} {
		moved := d.host("shop", object{"run": webApp(t)}, lan)
		if moved.port == first.port || moved.key == first.key || moved.get(200, "/").Text("port") == first.port {
			t.Errorf("it kept the port or the key of %v", first)
		}
	}
	d.Get("/api/health")
}

func TestAProjectGivesWayToAnAppOnItsPort(t *testing.T) {
	d := start(t, false)
	first := d.host("site", object{}, false)
	d.Do("POST /api/projects/site/stop", nil)
	other, err := new(net.ListenConfig).Listen(t.Context(), "tcp", first.address())
	must(t, err)
	moved := d.host("site", object{}, true)
	must(t, other.Close())
	if moved.port == first.port || moved.key == first.key {
		t.Errorf("it kept the port or the key of %v", first)
	}
}

func TestServingAsksByWhatItExposes(t *testing.T) {
	d := parallel(t)
	d.set("permissions", object{"mode": "auto"})
	d.Do("POST /api/tools/project_create", object{"name": "Site"}).Is("data.folder", "Site")
	d.Do("POST /api/tools/project_create", object{"name": "shop", "run": webApp(t)}).Is("status", "ok")
	d.Do("POST /api/tools/project_serve", object{"name": "site"}).Is("status", "ok").Has("data.addresses.0", "http://localhost:")
	d.Do("POST /api/tools/project_serve", object{"name": "none"}).Is("code", "no_such_project")
	d.Do("PUT /api/tools/project_serve/rule", object{"effect": "allow"})

	turn := d.calling("project_serve", object{"name": "site", "lan": true})
	d.Answer(turn.Until("approval").Is("risk", "danger").Is("summary", "Serve Site from Site on the LAN"), "deny")
	turn.Ends("end_turn")
	d.Get("/api/projects/site").Is("lan", "")

	// The card has the stored command whatever the model claims, and no other runs in its place.
	turn = d.calling("project_serve", object{"name": "shop", "run": "true"})
	card := turn.Until("approval").Is("risk", "danger").Is("input.run", webApp(t))
	d.Do("PUT /api/projects/shop", object{"run": "touch swapped"})
	d.Answer(card, "allow_once")
	turn.Until("tool_result").Is("result.code", "project_changed")
	d.Try("POST /api/projects/shop/serve", object{"folder": "shop", "run": webApp(t)}).Refused(409, "project_changed")
	d.Get("/api/commands").Is("items.#", 0)

	// What a command changes can be undone, and what it prints is outside text.
	d.Do("PUT /api/projects/shop", object{"run": "touch made; echo no module named flask; exit 1"})
	turn = d.calling("project_serve", object{"name": "shop"})
	d.Answer(turn.Until("approval"), "allow_once")
	turn.Until("tool_result").Is("result.code", "project_ended").Is("result.data.process.output", "no module named flask\n").
		Is("result.outside", "command output").Is("result.changed.paths.0", "shop/made")
	session := turn.Ends("end_turn").Session
	d.model.On("save", chattest.Use("project_create", `{"name":"site","run":"true"}`))
	d.Send(session, "save").Until("approval").Is("reasons.0.code", "outside")
}

func TestALastingAllowToServeIsPinnedToTheCommandAndItsCode(t *testing.T) {
	d := parallel(t)
	d.lay("shop/run.sh", "exec "+webApp(t))
	d.Do("POST /api/projects", object{"name": "shop", "run": "sh run.sh"})
	serve := func(arguments object, answer string) {
		turn := d.calling("project_serve", arguments)
		if answer != "" {
			d.Answer(turn.Until("approval"), answer)
		}
		turn.Ends("end_turn")
	}
	serve(object{"name": "shop"}, "allow_always")
	serve(object{"name": "shop"}, "")
	serve(object{"name": "shop", "lan": true}, "deny")
	d.lay("shop/run.sh", "echo other")
	serve(object{"name": "shop"}, "deny")
	equal(t, d.Get("/api/audit").Column("items", "decision"), "deny", "deny", "grant", "allow_always")
	equal(t, d.Get("/api/commands").Column("items", "state"), "running", "stopped")
}

func TestAPlanServesOnlyTheCommandThatItShowed(t *testing.T) {
	d := parallel(t)
	shop := apitest.JSON(object{"name": "shop", "run": webApp(t)})
	plan, _, path := d.planned("project_create", shop, "project_serve", shop, "project_unserve", `{"name":"shop"}`)
	plan.Is("calls.1.risk", "danger").Is("calls.1.input.run", webApp(t)).Is("calls.2.problem", "")
	equal(t, d.Open("POST "+path+"/approve", nil).Ends("end_turn").All("tool_result").Column("", "result.status"), "ok", "ok", "ok")

	plan, _, path = d.planned("project_create", `{"name":"quiet","run":"touch ran"}`, "project_serve", `{"name":"quiet"}`)
	plan.Is("calls.1.risk", "write")
	turn := d.Open("POST "+path+"/approve", nil)
	d.Answer(turn.Until("approval").Is("risk", "danger").Is("input.run", "touch ran"), "deny")
	turn.Ends("end_turn")
	if _, err := os.Stat(filepath.Join(d.Server.Workspace.Dir, "quiet/ran")); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the command ran: %v", err)
	}
}

func TestTheModelNeverSeesAProjectsKey(t *testing.T) {
	d := parallel(t)
	d.set("permissions", object{"mode": "auto"})
	keys := []string{d.host("site", object{}, false).key}
	site := object{"name": "site"}
	var seen string
	for _, name := range []string{"project_rotate_key", "project_serve", "project_status", "project_unserve", "project_serve"} {
		d.calling(name, site).Ends("end_turn").All("tool_result").Is("0.result.status", "ok")
		seen += string(d.model.Latest().Body)
	}
	keys = append(keys, d.visitor("site").key)
	d.lay("link.txt", d.Get("/api/projects/site").Text("links.0"))
	seen += d.Do("POST /api/tools/file_read", object{"path": "link.txt"}).Has("data.content", "joey_key=[secret").String()
	seen += d.Do("POST /api/tools/project_list", nil).Is("data.items.0.state", "serving").String()
	d.Do("POST /api/tools/project_delete", site).Is("status", "ok")
	seen += d.Get("/api/audit").String() + d.Get("/api/projects").Is("items.#", 0).String()
	if keys[0] == keys[1] || strings.Contains(seen, keys[0]) || strings.Contains(seen, keys[1]) {
		t.Errorf("the keys were %v, and it saw %s", keys, seen)
	}
}

func TestATapOnServeIsOnRecordAndCanBeUndone(t *testing.T) {
	d := parallel(t)
	d.lay("shop/stock.txt", "full")
	d.Do("PUT /api/tools/project_serve/rule", object{"effect": "ask"})
	d.host("shop", object{"run": "rm stock.txt; " + webApp(t)}, false)
	call := d.Get("/api/audit").Is("items.#", 1).Is("items.0.name", "project_serve").Is("items.0.risk", "danger").
		Is("items.0.decision", "tap").Is("items.0.result.status", "ok").Text("items.0.id")
	d.Get("/api/snapshots").Is("items.#", 1).Is("items.0.automatic", true)
	d.Do("POST /api/undo", object{"call": call}).Is("done", true)
	must(t, d.Server.Workspace.Exists("shop/stock.txt"))
}

func TestATapOnServeMeetsTheRefusalsAndTheFingerprint(t *testing.T) {
	d, phone := withPhone(t)
	// Harmless even if it ran.
	const refused = "exit; sudo true"
	d.Try("POST /api/projects", object{"name": "root", "run": refused}).Is("status", 403)
	d.Try("POST /api/projects/root/serve", object{"folder": "root", "run": refused}).Refused(404, "no_such_project")
	d.Do("POST /api/tools/project_create", object{"name": "root", "run": refused}).Is("status", "denied")
	d.Do("POST /api/grants", object{"tool": "shell_exec", "effect": "deny", "pattern": "prefix", "subject": "touch"})
	d.Do("POST /api/projects", object{"name": "ruled", "run": "touch ran"})
	d.Try("POST /api/projects/ruled/serve", object{"folder": "ruled", "run": "touch ran"}).Refused(403, "denied_by_rule")
	d.Try("POST /api/projects/ruled/serve", object{"folder": "ruled", "run": refused}).Refused(403, "refused_root")
	equal(t, d.Get("/api/audit").Column("items", "decision"), "refused", "rule", "refused")
	d.Do("POST /api/tools/project_serve", object{"name": "ruled"}).Is("code", "denied_by_rule")

	finger := func(next sim.Finger) { must(t, phone.Change(func(s *sim.State) { s.Finger = next })) }
	finger(sim.Recognised)
	d.set("permissions", object{"fingerprint": true})
	finger(sim.Untouched)
	d.host("site", object{}, false)
	d.Do("POST /api/projects", object{"name": "shop", "run": webApp(t)})
	d.Try("POST /api/projects/site/serve", object{"folder": "site", "lan": true}).Refused(403, "fingerprint_failed")
	d.Try("POST /api/projects/shop/serve", object{"folder": "shop", "run": webApp(t)}).Refused(403, "fingerprint_failed")
	d.Get("/api/commands").Is("items.#", 0)
	finger(sim.Recognised)
	d.host("shop", object{"run": webApp(t)}, false)
}

func TestProjectToolsAreFoundByTheirOtherNames(t *testing.T) {
	d := parallel(t)
	for query, name := range map[string]string{
		"project_serve_list": "project_list", "server_start": "project_serve", "server_stop": "project_unserve",
		"server_status": "project_status", "server_rotate_key": "project_rotate_key",
	} {
		equal(t, []string{query, d.Tools.Search(query)[0].Name}, query, name)
	}
	for _, message := range []string{"Serve my recipes folder on the LAN", "Make me a website", "在局域网里启动这个项目"} {
		apitest.Parse(t, apitest.JSON(d.offered("", message))).Has("", "project_serve")
	}
}
