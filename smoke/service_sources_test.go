package smoke_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func outputOf(t *testing.T, program string, args ...string) string {
	output, err := exec.Command(program, args...).Output()
	must(t, err)
	return strings.TrimSpace(string(output))
}

// repository commits what a build needs from the working tree, and offers a Go that builds from the caches alone.
func (r *termuxRig) repository() (dir string) {
	settings := strings.Split(outputOf(r.t, "go", "env", "GOROOT", "GOCACHE", "GOMODCACHE"), "\n")
	r.script(r.path("bin/go"), fmt.Sprintf(`HOME='%s' GOCACHE='%s' GOMODCACHE='%s' GOPROXY=off GOTOOLCHAIN=local exec '%s/bin/go' "$@"`,
		os.Getenv("HOME"), settings[1], settings[2], settings[0]))
	root, err := filepath.Abs("..")
	must(r.t, err)
	dir = filepath.Join(r.t.TempDir(), "my checkout")
	r.run("/bin/sh", "-ec", `mkdir "$2"; cd "$1"
cp -R --parents .gitignore Makefile go.mod go.sum cmd internal termux web/*.go web/dist "$2"
cd "$2"; git init -q; git add .; git -c user.name=Owner -c user.email=owner@example.com commit -qm Joey`, "sh", root, dir)
	return dir
}

func TestInstallFromGitThenUpgrade(t *testing.T) {
	r := newTermux(t, "termux")
	checkout, installer := r.repository(), termuxScript(t, "install.sh")
	listener, port := holdPort(t)
	must(t, listener.Close())
	r.run(installer, "file://"+checkout, "--port", port)
	built, _ := r.attach()
	daemon := r.only(theDaemon)

	// None of these may disturb what is installed.
	r.script(filepath.Join(checkout, "cmd/joey/main.go"), "not Go")
	r.refused(filepath.Join(checkout, "termux/install.sh")).Has("", "The build failed")
	must(t, os.RemoveAll(checkout))
	r.refused(installer, "file://"+checkout).Has("", "could not be cloned")
	r.refused(installer, "no-such-file").Has("", "is not a release file")
	r.refused(installer, joey, "--port").Has("", "needs a number")
	r.refused(installer, termuxScript(t, "../LICENSE")).Has("", "does not run here")
	damaged := r.release("joey-android-arm64", joey)
	must(t, os.Truncate(filepath.Join(damaged, "joey-android-arm64"), 1<<20))
	r.refused(filepath.Join(damaged, "install.sh")).Has("", "does not match")
	if r.only(theDaemon) != daemon {
		t.Error("a refused upgrade restarted the daemon")
	}
	// This one gets as far as being installed.
	cannotServe := filepath.Join(r.dir, "cannot-serve")
	r.script(cannotServe, `[ "$1" = version ] && echo joey 9`)
	r.refused(installer, cannotServe).Has("", "the previous Joey was put back")
	r.run(r.program[0], "version").Has("", built)
	r.attach()
	mainJob(r.rig)

	r.install()
	version, portNow := r.attach()
	equal(t, []string{version, portNow}, "dev", port)
	if built == version {
		t.Errorf("the build from git has no version: %s", built)
	}
	r.Get("/api/audit").Is("items.#", 2)
}

func TestInstallFromTheDeb(t *testing.T) {
	r := newTermux(t, "termux")
	architecture, folder := outputOf(t, "dpkg", "--print-architecture"), t.TempDir()
	r.run("env", "DPKG_DEB_COMPRESSOR_LEVEL=0", termuxScript(t, "build-deb"), "1.0", joey, folder, r.prefix, architecture)
	name := "joey_1.0_" + architecture + ".deb"
	deb, dpkg := filepath.Join(folder, name), r.path("bin/dpkg")
	r.run("dpkg-deb", "--field", deb, "Depends").Has("", "termux-services")
	var status string
	for _, dependency := range []string{"ca-certificates", "termux-api", "termux-services"} {
		status += "Package: " + dependency + "\nStatus: install ok installed\nVersion: 1\nArchitecture: all\nMaintainer: Termux\nDescription: A stand-in\n\n"
	}
	r.write("../../usr/var/lib/dpkg/status", status)

	r.run(filepath.Join(r.release(name, deb), "install.sh"), "--port", "0").Has("", "Joey is running")
	r.attach()
	mainJob(r.rig)

	before := r.only(theDaemon)
	r.run("env", "AGENT_HOME="+t.TempDir(), dpkg, "--install", deb)
	r.attach()
	if r.only(theDaemon) == before {
		t.Error("the upgrade did not restart the daemon")
	}
	r.Get("/api/audit").Is("items.#", 2)

	r.run(dpkg, "--purge", "joey")
	r.uninstalled()
	r.intact()

	r.run("env", "JOEY_INSTALL_OPTIONS=--port 0", dpkg, "--install", deb)
	r.attach()
	r.run(termuxScript(t, "uninstall.sh"), "--purge")
	r.uninstalled()
	r.refused(dpkg, "--status", "joey")
	if _, err := os.Stat(r.home); err == nil {
		t.Error("the data is still there")
	}
}
