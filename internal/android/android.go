// Package android mends what Go assumes about a system and Termux does not offer.
//
// In a build for any other system, nothing here changes behaviour.
package android

import (
	"bufio"
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"joey/internal/fault"
)

// Native is true in the build for phones.
const Native = runtime.GOOS == "android"

// Prefix is the root of Termux's programs.
func Prefix() string { return cmp.Or(os.Getenv("PREFIX"), "/data/data/com.termux/files/usr") }

// Prepare must run first in main, before any TLS, temporary file or child process.
func Prepare() error {
	if Native {
		return setDefaults(Prefix())
	}
	if _, err := os.Stat("/system/bin/linker64"); err == nil || os.Getenv("TERMUX_VERSION") != "" {
		return &fault.Error{
			Code:    "wrong_build",
			Message: "This file is built for Linux, and Android would kill it at its first command.",
			Fix:     "Use joey-android-arm64 instead.",
		}
	}
	return nil
}

// setDefaults fills in what a boot script's bare environment lacks.
func setDefaults(prefix string) error {
	for name, path := range map[string]string{
		"SSL_CERT_FILE": "etc/tls/cert.pem",
		"TMPDIR":        "tmp",
		"LD_PRELOAD":    "lib/libtermux-exec.so",
		"PREFIX":        "",
	} {
		path = filepath.Join(prefix, path)
		if _, err := os.Stat(path); err == nil && os.Getenv(name) == "" {
			if err := os.Setenv(name, path); err != nil {
				return err
			}
		}
	}
	return nil
}

// FromPlayStore reports whether Termux is the fork that cannot run its own files directly.
func FromPlayStore() bool { return strings.HasPrefix(os.Getenv("TERMUX_VERSION"), "googleplay") }

// Shell is the path of a POSIX shell.
func Shell() string {
	if Native {
		return filepath.Join(Prefix(), "bin/sh")
	}
	return "/bin/sh"
}

// CommandLine is how to start the program at path.
func CommandLine(path string) []string {
	if Native {
		return mendShebang(Prefix(), path)
	}
	return []string{path}
}

// mendShebang points a script written for /bin or /usr/bin at Termux's interpreter.
// Termux does this by LD_PRELOAD, which Go's exec bypasses.
func mendShebang(prefix, path string) []string {
	file, err := os.Open(path)
	if err != nil {
		return []string{path}
	}
	defer func() { _ = file.Close() }()
	first, _ := bufio.NewReaderSize(file, 256).ReadSlice('\n')
	shebang, isScript := strings.CutPrefix(string(first), "#!")
	words := strings.Fields(shebang)
	if !isScript || len(words) == 0 {
		return []string{path}
	}
	if dir := filepath.Dir(words[0]); dir != "/bin" && dir != "/usr/bin" {
		return []string{path}
	}
	words[0] = filepath.Join(prefix, "bin", filepath.Base(words[0]))
	return append(words, path)
}
