package smoke_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"joey/internal/llm/chattest"
	"joey/internal/server/apitest"
	"joey/internal/termux/sim"
)

// TestScripts runs the command-line journeys in testdata. Each has a home with a config, and a phone.
func TestScripts(t *testing.T) {
	t.Parallel()
	model := chattest.Start(t)
	model.On("check my battery", use("android_battery", "{}"), reply{Reasoning: "Let me see.", Text: "It is at 76%."})
	model.Otherwise(reply{From: func(request chattest.Request) reply {
		if strings.HasPrefix(request.Messages[1].Content, "break") {
			return reply{Text: "Half", Broken: true}
		}
		return say(chattest.Unscripted)
	}})
	model.On("redraw", say("plain\x1b[2J\rtext"))
	model.On("recite", reply{From: func(request chattest.Request) reply {
		return say(fmt.Sprintf("%d messages: %s", len(request.Messages), request.Last()))
	}})
	phone, err := sim.Install(t.TempDir(), joey)
	must(t, err)
	browser := "#!/bin/sh\necho \"$1\" >>\"$HOME/opened\"\n"
	must(t, os.WriteFile(filepath.Join(phone.Dir, "termux-open-url"), []byte(browser), 0o700))

	testscript.Run(t, testscript.Params{
		Dir: "testdata", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("PATH", filepath.Dir(joey)+":"+phone.Dir+":/usr/bin:/bin")
			home, config := filepath.Join(env.WorkDir, ".joey"), apitest.JSON(object{"llm": endpoint(model.URL, chattest.Key)})
			return cmp.Or(os.Mkdir(home, 0o700), os.WriteFile(filepath.Join(home, "config.json"), []byte(config), 0o600))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// ready FOLDER waits for the daemon on a data folder, and sets $PORT.
			"ready": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Setenv("PORT", await(ts, args[0]+"/joey.log", `msg=started .*port=(\d+).*\n$`)[1])
			},
			// await FILE PATTERN waits until a file matches.
			"await": func(ts *testscript.TestScript, _ bool, args []string) { await(ts, args[0], args[1]) },
			// get FILE PATH prints the status and body of a request with the token in a file.
			"get": func(ts *testscript.TestScript, _ bool, args []string) {
				client := apitest.Client{T: t, URL: "http://127.0.0.1:" + ts.Getenv("PORT"), Token: strings.TrimSpace(ts.ReadFile(args[0]))}
				response := client.Try("GET "+args[1], nil)
				_, _ = fmt.Fprintln(ts.Stdout(), response.Status, response)
			},
		},
	})
}

func await(ts *testscript.TestScript, file, pattern string) []string {
	for deadline := time.Now().Add(apitest.Patience); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		content, _ := os.ReadFile(ts.MkAbs(file))
		if match := regexp.MustCompile(pattern).FindStringSubmatch(string(content)); match != nil {
			return match
		}
	}
	ts.Fatalf("%s never matched %s", file, pattern)
	return nil
}
