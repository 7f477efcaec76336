package app_test

import (
	"strings"
	"testing"

	"joey/internal/server/apitest"
)

func TestShellRulesThroughTheAPI(t *testing.T) {
	d := parallel(t)
	rule := func(effect, pattern, subject string) object {
		return object{"tool": "shell_exec", "effect": effect, "pattern": pattern, "subject": subject}
	}
	d.Do("POST /api/grants", rule("allow", "prefix", "echo"))
	d.Do("POST /api/grants", rule("deny", "regex", "private"))
	d.Try("POST /api/grants", rule("deny", "regex", "(")).Refused(422, "rule_bad_pattern")
	d.Get("/api/grants").Is("items.0.text", "Never allow: Run a shell command, for commands that match private")

	d.Do("POST /api/tools/shell_exec", object{"command": "echo hello"}).Is("data.stdout", "hello\n")
	d.Do("POST /api/tools/shell_exec", object{"command": "echo private"}).Is("code", "denied_by_rule")
	d.Do("POST /api/commands/try", object{"command": "echo a | wc"}).Is("outcome", "asks").Is("commands.0.rule", "echo").Is("commands.1.command", "wc")
	d.Do("POST /api/commands/try", object{"command": "rm -rf .."}).Is("outcome", "refused").Is("code", "refused_wipe")
	d.Try("POST /api/commands/try", object{"command": " "}).Refused(422, "bad_argument")
}

func TestBackgroundCommandsThroughTheAPI(t *testing.T) {
	d := parallel(t)
	const key = "sk-a-secret-of-some-length"
	const command = "echo " + key + "; sleep 60"
	d.Do("PATCH /api/settings", object{"llm": d.endpoint(key)})
	d.Do("POST /api/grants", object{"tool": "shell_exec", "effect": "allow", "subject": command})
	path := "/api/commands/" + d.Do("POST /api/tools/shell_exec", object{"command": command, "background": true}).Text("data.id")
	apitest.Eventually(t, "it has printed", func() bool { return d.Get(path).Text("output") != "" })
	if shown := d.Get(path).Is("state", "running").String() + d.Get("/api/commands").String(); strings.Contains(shown, key) {
		t.Errorf("the key is in %s", shown)
	}
	d.Do("POST "+path+"/stop", nil)
	d.Get("/api/commands").Is("items.0.state", "stopped")
	d.Try("POST /api/commands/other/stop", nil).Refused(404, "no_such_command")
}
