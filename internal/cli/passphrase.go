package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"joey/internal/backup"
	"joey/internal/fault"
)

// readPassphrase takes the first line of a file, however that was saved.
func readPassphrase(path string) (_ string, err error) {
	file := os.Stdin
	if path != "-" {
		if file, err = os.Open(path); err != nil {
			return "", unusableFile(path, err)
		}
		defer func() { _ = file.Close() }()
	}
	lines := bufio.NewScanner(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
	if lines.Scan(); lines.Text() == "" {
		return "", unusableFile(path, cmp.Or(lines.Err(), errors.New("its first line holds no passphrase")))
	}
	return lines.Text(), nil
}

func choosePassphrase(ctx context.Context) (string, error) {
	passphrase, err := askPassphrase(ctx, "Passphrase, without which the backup cannot be opened: ")
	if err := cmp.Or(err, backup.CheckPassphrase(passphrase)); err != nil {
		return "", err
	}
	again, err := askPassphrase(ctx, "The same again: ")
	if err == nil && again != passphrase {
		err = &fault.Error{Kind: fault.Invalid, Code: "passphrases_differ", Message: "The two passphrases differ, so no backup was written.", Fix: "Try again."}
	}
	return passphrase, err
}

// askPassphrase reads the terminal itself, without showing what is typed.
func askPassphrase(ctx context.Context, prompt string) (string, error) {
	terminal, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err != nil {
		return "", &fault.Error{
			Kind:    fault.Invalid,
			Code:    "passphrase_no_terminal",
			Message: "This needs a passphrase, and there is no terminal to ask for it in. Nothing was written.",
			Fix:     "Give it with --passphrase-file.",
		}
	}
	defer func() { _ = terminal.Close() }()
	// In raw mode Ctrl-C is a key, so that the terminal is always put back as it was.
	fd := int(terminal.Fd())
	before, err := term.MakeRaw(fd)
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(fd, before) }()
	passphrase, err := term.NewTerminal(terminal, "").ReadPassword(prompt)
	if errors.Is(err, io.EOF) || ctx.Err() != nil {
		_, _ = fmt.Fprint(terminal, "\r\n")
		return "", errReported
	}
	return passphrase, err
}
