package smoke_test

import (
	"fmt"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"joey/internal/llm/chattest"
	"joey/internal/server/apitest"
)

func listen(t *testing.T) (listener net.Listener, port string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	return listener, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}

// deadPort is held by the test, so that nobody else can take it, but refuses connections.
func deadPort(t *testing.T) int {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	must(t, err)
	t.Cleanup(func() { _ = unix.Close(socket) })
	must(t, unix.Bind(socket, &unix.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}))
	address, err := unix.Getsockname(socket)
	must(t, err)
	return address.(*unix.SockaddrInet4).Port
}

func TestModelFaultNamesCauseAndFixAndLosesNothing(t *testing.T) {
	for name, row := range map[string]struct {
		llm   func(*rig) object
		words []string
	}{
		"wrong key": {func(r *rig) object { return endpoint(r.model.URL, chattest.WrongKey) }, []string{"key", "Settings"}},
		"dead endpoint": {func(r *rig) object {
			return endpoint(fmt.Sprintf("http://127.0.0.1:%d/v1", deadPort(r.t)), chattest.Key)
		}, []string{"127.0.0.1", "refused", "server is running"}},
		"no model yet": {func(*rig) object { return object{} }, []string{"No model", "Settings"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.configure(object{"llm": row.llm(r)})
			turn := r.start().Send("", "first").Ends("error")
			turn.All("error").Has("0.message", row.words...)
			r.Transcript(turn.Session).Has("items.1.notice.message", row.words...)

			r.Do("PATCH /api/settings", object{"llm": endpoint(r.model.URL, chattest.Key)})
			r.Send(turn.Session, "second").Ends("end_turn")
			equal(t, prompts(r.Transcript(turn.Session)), "first", "second")
		})
	}
}

// pair trades the link that the daemon printed for a page's token.
func (r *rig) pair() apitest.Client {
	secret := regexp.MustCompile(`#pair=(\w+)`).FindStringSubmatch(r.read("../console"))[1]
	return r.As(r.As("").Do("POST /api/pair", object{"code": secret}).Text("token"))
}

func TestTakenPortSignsPagesOut(t *testing.T) {
	r := running(t)
	page := r.pair().Token
	r.stop()
	r.start().As(page).Get("/api/sessions")
	r.stop()

	_, port := listen(t)
	r.fails("serve", "--port", port).Has("", "Port "+port, "in use", "signed out", "--port")
	r.start().As(page).Try("GET /api/sessions", nil).Refused(401, "token_required")
	r.Get("/api/sessions")
}

func TestSecondDaemonLeavesTheFirstAlone(t *testing.T) {
	r := running(t)
	page := r.pair()
	turn, pids := r.spawning()
	r.fails("serve", "--port", r.URL[strings.LastIndex(r.URL, ":")+1:]).Has("", "already running", r.home, "joey open")
	page.Transcript(turn.Session).Is("session.busy", true)
	must(t, r.command("token").Run())
	if !alive(pids[0]) {
		t.Error("the first daemon's command was ended")
	}
	page.Do("POST /api/sessions/"+turn.Session+"/stop", nil)
	r.ended(pids)
}

// As in `joey serve & TOKEN=$(joey token)`.
func TestTokenAndFirstStartAtOnce(t *testing.T) {
	r := newRig(t)
	for range 8 {
		must(t, os.RemoveAll(r.home))
		command := r.command("token")
		var token, complaint strings.Builder
		command.Stdout, command.Stderr = &token, &complaint
		must(t, command.Start())
		r.Token = "not yet known"
		r.start()
		if err := command.Wait(); err != nil {
			t.Fatalf("joey token: %v: %s", err, &complaint)
		}
		r.As(strings.TrimSpace(token.String())).Get("/api/sessions")
		r.kill()
	}
}

func TestFullDisk(t *testing.T) {
	r := running(t)
	room := func(bytes uint64) {
		must(t, unix.Prlimit(r.daemon.Process.Pid, unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: bytes, Max: unix.RLIM_INFINITY}, nil))
	}
	r.model.On("go", text("hi"), say("It did not go."))
	turn := r.Send("", "go")
	card, config := turn.Until("approval"), r.read("config.json")

	room(0)
	r.Try("POST /api/chat", object{"message": "refused"}).Refused(507, "disk_full").Has("detail", "full", "Free some space")
	r.Try("PATCH /api/settings", object{"permissions": object{"mode": "auto"}}).Refused(507, "disk_full")
	r.Try("POST /api/approvals/"+card.Text("id"), object{"decision": "allow_always"}).Refused(507, "disk_full")
	r.Get("/api/settings").Is("permissions.mode", "approve")
	equal(t, []string{r.read("config.json")}, config)
	r.Answer(card, "allow_once")
	turn.Ends("error").All("error").Is("0.code", "disk_full")
	turn.All("tool_result").Is("0.result.code", "disk_full")
	equal(t, r.sent())
	r.Transcript(turn.Session).Is("live.-1.type", "done")

	room(unix.RLIM_INFINITY)
	r.Send(turn.Session, "hello").Ends("end_turn")
	r.kill()
	equal(t, r.start().Transcript(turn.Session).Column("items", "text"), "go", "It did not go.", "hello", chattest.Unscripted)
	r.Get("/api/sessions").Is("items.#", 1)
	r.intact()
}

func TestBrokenConfigIsNamedAndLeftAlone(t *testing.T) {
	r := newRig(t)
	for config, words := range map[string][]string{
		"{\n\"llm\": {\"api_key\": \"" + chattest.Key + "\"\n\"model\": \"m\"}}": {"config.json", "line 3"},
		`{"permits": {"mode": "auto"}}`:                                          {"config.json", "permits"},
		`{"permissions": {"mode": "yes"}}`:                                       {"permissions.mode", "approve, auto or chat"},
		`{"server": {"approval_timeout": "soon"}}`:                               {"server.approval_timeout", "number"},
	} {
		r.write("config.json", config)
		if said := r.fails("serve", "--port", "0").Has("", words...); strings.Contains(said.String(), chattest.Key) {
			t.Errorf("the key is in: %s", said)
		}
		equal(t, []string{r.read("config.json")}, config)
	}
}

func TestConfigAsPeopleSaveAndPasteIt(t *testing.T) {
	r := newRig(t)
	r.write("config.json", "\uFEFF{\r\n\"llm\": "+apitest.JSON(endpoint(" "+r.model.URL+"/ ", " "+chattest.Key+"\n"))+"\r\n}\r\n")
	r.start().Send("", "hello").Ends("end_turn")
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return copy(p, strings.Repeat(" ", len(p))), nil }

func TestOversizeBodiesAreRefused(t *testing.T) {
	r := running(t)
	r.Send("", strings.Repeat("é", 1<<19)).Ends("end_turn")
	r.Try("POST /api/chat", object{"message": strings.Repeat("a", 1<<20+1)}).Refused(413, "message_too_large").Has("detail", "1 MiB")
	r.Try("POST /api/chat", io.LimitReader(endless{}, 8<<20+1)).Refused(413, "body_too_large").Has("detail", "8 MiB")
	r.As("").Try("POST /api/pair", io.LimitReader(endless{}, 4<<10+1)).Refused(413, "body_too_large")

	// A stated length is refused before any of the body is sent.
	conn, err := net.Dial("tcp", strings.TrimPrefix(r.URL, "http://"))
	must(t, err)
	defer func() { _ = conn.Close() }()
	_, err = fmt.Fprintf(conn, "POST /api/chat HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n", r.Token, 1<<30)
	must(t, err)
	answer, _ := io.ReadAll(conn)
	apitest.Parse(t, string(answer)).Has("", "HTTP/1.1 413", "body_too_large")
	r.Get("/api/sessions").Is("items.#", 1)
}

func TestSecretsAppearNowhere(t *testing.T) {
	r := newRig(t)
	r.env = append(r.env, "OPENAI_API_KEY="+chattest.Key, "SOMETHING_ELSE="+chattest.Key)
	events := r.start().Events("")
	r.write("../elsewhere", chattest.Key+" "+r.Token)
	r.approvedShell("env >environment; cat ../../elsewhere").Is("status", "ok")
	apitest.Parse(t, r.read("workspace/environment")).Has("", "PATH=")

	wrong := endpoint(r.model.URL, chattest.WrongKey)
	replies := []fmt.Stringer{
		r.Try("POST /api/providers/test", wrong), r.Try("POST /api/providers/models", wrong),
		r.Try("PATCH /api/settings", object{"llm": object{"api_key": []string{chattest.WrongKey}}}),
		r.Try("PATCH /api/settings", `{"llm":{"api_key":"`+chattest.WrongKey),
		r.Do("PATCH /api/settings", object{"llm": wrong}),
	}
	r.Send("", "hello").Ends("error")
	events.Until("error")
	for _, path := range []string{"settings", "audit", "stats", "metrics", "devices"} {
		replies = append(replies, r.Get("/api/"+path))
	}
	for _, session := range r.Get("/api/sessions").Column("items", "id") {
		replies = append(replies, r.Transcript(session))
	}
	r.kill()

	places := map[string]string{"replies": fmt.Sprint(replies, events.Seen), "console": r.read("../console"), "request": string(r.model.Latest().Body)}
	must(t, fs.WalkDir(os.DirFS(r.home), ".", func(name string, _ fs.DirEntry, err error) error {
		places[name] = r.read(name)
		return err
	}))
	for place, content := range places {
		for _, secret := range []string{chattest.Key, chattest.WrongKey, r.Token} {
			if strings.Contains(content, secret) {
				t.Errorf("%s holds %s", place, secret)
			}
		}
	}
	for _, name := range []string{".", "joey.db", "joey.db-wal", "joey.log", "joey.sock", "config.json"} {
		info, err := os.Stat(filepath.Join(r.home, name))
		if must(t, err); info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %v", name, info.Mode())
		}
	}
}
