package app_test

import (
	"testing"

	"joey/internal/llm/chattest"
)

func TestTheJupyterTokenIsMaskedAndStaysWithItsAddress(t *testing.T) {
	d := parallel(t)
	const first, token = "http://127.0.0.1:1", "0123456789abcdef0123456789"
	change := func(python object) {
		d.Do("PATCH /api/settings", object{"python": python})
	}
	masked := func() string {
		return d.Get("/api/settings").Is("python.jupyter_url", first).Text("python.jupyter_token")
	}

	change(object{"jupyter_url": first + "/lab?token=" + token})
	change(object{"jupyter_url": first + "/", "jupyter_token": masked(), "blocked_imports": []string{}})
	d.Get("/api/settings").Is("python.jupyter_token", "••••6789").Is("python.blocked_imports", "[]")
	equal(t, []string{d.Server.Config.JupyterToken(first)}, token)

	change(object{"jupyter_url": first + "/other", "jupyter_token": masked()})
	equal(t, []string{d.Server.Config.JupyterToken(first), d.Server.Config.JupyterToken(first + "/other")}, "", "")
}

func TestAPictureFromPythonIsNamedInItsResult(t *testing.T) {
	d := parallel(t)
	d.model.On("plot", chattest.Use("python_run", `{"code":"import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()"}`), chattest.Say("There."))
	turn := d.Send("", "plot")
	d.Answer(turn.Until("approval").Is("risk", "danger"), "allow_once")
	turn.Until("tool_result").Is("result.status", "ok").Has("result.changed.paths", "figures/figure.png")
}
