package smoke_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/dns/dnsmessage"

	"joey/internal/llm/chattest"
	"joey/internal/server/apitest"
)

// forbidden are the calls for which Android kills a process, by arm64 number, since qemu
// names only those that it knows. pidfd_open and pidfd_send_signal are not here: an Android
// build of Go survives their refusal.
var forbidden = map[string]string{
	"291": "statx", "435": "clone3", "437": "openat2", "439": "faccessat2", "452": "fchmodat2",
	"444": "landlock_create_ruleset", "445": "landlock_add_rule", "446": "landlock_restrict_self",
}

// Threads write to one trace, so a call may start anywhere in a line.
var tracedCall = regexp.MustCompile(`Unknown syscall (\d+)|([a-z][a-z0-9_]+)\(`)

func forbiddenIn(trace string) (found []string) {
	for _, call := range tracedCall.FindAllStringSubmatch(trace, -1) {
		for number, name := range forbidden {
			if call[1] == number || strings.HasSuffix(call[2], name) {
				found = append(found, name)
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// emulate builds source for arm64, and makes it the rig's program on a system with Android's loader.
// Each run writes its system calls to the file "trace".
func (r *rig) emulate(source, goos string) {
	binary := filepath.Join(r.dir, "arm64")
	must(r.t, build(binary, source, "GOOS="+goos, "GOARCH=arm64"))
	loader, err := os.ReadFile("/usr/aarch64-linux-gnu/lib/ld-linux-aarch64.so.1")
	must(r.t, err)
	r.write("../root/system/bin/linker64", string(loader))
	r.write("../root/etc/resolv.conf", "") // A phone has none; this one hides the machine's.
	r.program = []string{
		// The trace must not get descriptor 3, which a child replaces before its last calls.
		"/bin/sh", "-c", `exec 3</dev/null /usr/bin/qemu-aarch64-static "$@"`, "sh",
		"-L", filepath.Join(r.dir, "root"), "-strace", "-D", filepath.Join(r.dir, "trace"), binary,
	}
}

const modelHost = "model.test"

func selfSigned(t *testing.T) tls.Certificate {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	template := &x509.Certificate{DNSNames: []string{modelHost}, NotAfter: time.Now().Add(time.Hour)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	must(t, err)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}
}

// nameServer knows one name, which is on loopback.
func nameServer(t *testing.T) string {
	conn, err := net.ListenPacket("udp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	go func() {
		for packet := make([]byte, 1500); ; {
			size, client, err := conn.ReadFrom(packet)
			var m dnsmessage.Message
			if err != nil || m.Unpack(packet[:size]) != nil {
				return
			}
			m.Response, m.RecursionAvailable, m.Additionals = true, true, nil
			if asked := m.Questions[0]; asked.Name.String() == modelHost+"." && asked.Type == dnsmessage.TypeA {
				m.Answers = []dnsmessage.Resource{{
					Header: dnsmessage.ResourceHeader{Name: asked.Name, Class: asked.Class}, Body: &dnsmessage.AResource{A: [4]byte{127, 0, 0, 1}},
				}}
			}
			answer, _ := m.Pack()
			_, _ = conn.WriteTo(answer, client)
		}
	}()
	return conn.LocalAddr().String()
}

func TestAndroidBuildInABareTermux(t *testing.T) {
	r := newRig(t)
	if _, err := os.Stat("/dev/socket"); !os.IsNotExist(err) {
		t.Fatal("this test must not run where the build could reach Android's own resolver")
	}
	r.emulate("../cmd/joey", "android")
	prefix, certificate := filepath.Join(r.dir, "usr"), selfSigned(t)
	r.write("../usr/tmp/.keep", "")
	r.write("../usr/etc/tls/cert.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate.Certificate[0]})))
	// Only Termux's env leaves this trace, so the zone shows that the script's first line was mended.
	r.write("../usr/bin/env", "#!/bin/sh\nZONE=Asia/Kathmandu exec \"$@\"\n")
	r.write("../usr/bin/getprop", "#!/usr/bin/env sh\n[ \"$1\" = persist.sys.timezone ] && echo \"$ZONE\"\n")
	must(t, os.Symlink("/bin/sh", filepath.Join(prefix, "bin/sh")))
	r.model = chattest.Start(t, certificate)
	r.configure(object{
		"llm":     endpoint(strings.Replace(r.model.URL, "127.0.0.1", modelHost, 1), chattest.Key),
		"network": object{"dns": []string{nameServer(t)}},
	})
	r.env = []string{"HOME=" + r.dir, "PREFIX=" + prefix, "PATH=" + prefix + "/bin:" + r.phone.Dir}
	token, err := r.command("token").Output()
	must(t, err)
	r.Token = strings.TrimSpace(string(token))
	trace := r.read("../trace")

	mainJob(r.start())
	apitest.Parse(t, r.model.Latest().Messages[1].Content).Has("", "+05:45 Asia/Kathmandu")
	r.approvedShell(`echo "$TMPDIR"; echo new >"$TMPDIR/file"`).Is("status", "ok").Is("data.stdout", prefix+"/tmp\n")

	r.write("workspace/notes.md", "old")
	r.model.On("save", use("file_write", `{"path":"notes.md","content":"new"}`), use("file_read", `{"path":"notes.md"}`, "file_list", "{}"),
		use("file_delete", `{"path":"notes.md"}`), say("Done."))
	turn := r.approved("save")
	card := turn.Until("approval")
	equal(t, []string{r.read("workspace/notes.md")}, "new")
	r.Answer(card, "allow_once")
	equal(t, turn.Ends("end_turn").All("tool_result").Column("", "result.status"), "ok", "ok", "ok", "ok")
	r.Do("PATCH /api/settings", object{"permissions": object{"mode": "auto"}})
	r.write("workspace/app/a", "one")
	must(t, os.Symlink("a", filepath.Join(r.home, "workspace/app/link")))
	r.model.On("work", use(
		"git_init", "{}", "git_add", "{}", "git_commit", `{"message":"One"}`, "git_branch", `{"name":"old"}`, "snapshot_create", "{}",
		"file_edit", `{"path":"app/a","old":"one","new":"two"}`, "file_move", `{"from":"app","to":"lib"}`, "file_grep", `{"pattern":"two"}`,
		"git_add", "{}", "git_commit", `{"message":"Two"}`, "git_checkout", `{"branch":"old"}`,
	), say("Done."))
	results := r.Send("", "work").Ends("end_turn").All("tool_result")
	equal(t, results.Column("", "result.status"), slices.Repeat([]string{"ok"}, 11)...)
	r.Do("POST /api/undo", object{"call": results.Text("10.id")}).Is("done", true)
	equal(t, []string{r.read("workspace/lib/link")}, "two")
	r.model.On("keep", use("memory_store", `{"text":"The boiler is old"}`, "kb_add", `{"path":"lib/a"}`, "skill_save", `{"name":"one","description":"One","code":"1"}`),
		use("memory_recall", `{"query":"boilers"}`, "read_skill", `{"name":"one"}`, "system_backup_export", "{}"), say("Done."))
	r.write("workspace/lib/a", "three")
	turn = r.Send("", "keep")
	equal(t, turn.Ends("end_turn").All("tool_result").Column("", "result.status"), slices.Repeat([]string{"ok"}, 6)...)
	r.Do("POST /api/backup/restore", r.Do("POST /api/backup", nil).String()).Is("data.skipped.memories", 1)
	r.Get("/api/stats")
	r.Get("/api/metrics")
	r.stop()

	trace += r.read("../trace")
	apitest.Parse(t, trace).Has("", "execve(", "joey.db", "notes.md", "exit_group(")
	equal(t, forbiddenIn(trace))
}

func TestTraceCheckCatchesForbiddenCalls(t *testing.T) {
	r := newRig(t)
	r.emulate("./testdata/forbidden", "linux")
	must(t, r.command().Run())
	equal(t, forbiddenIn(r.read("../trace")), "faccessat2", "fchmodat2", "statx")
	equal(t, forbiddenIn("7 futex(0x1,0)7 Unknown syscall 437\n7 clone3(0x2) = 8\n7 Unknown syscall 4370"), "clone3", "openat2")
}

func TestLinuxBuildOnAndroidNamesTheRightFile(t *testing.T) {
	r := newRig(t)
	r.emulate("../cmd/joey", "linux")
	r.fails("serve", "--port", "0").Has("", "joey-android-arm64")
	equal(t, forbiddenIn(r.read("../trace")))
}
