package backup

import (
	"errors"
	"fmt"
	"io"
	"runtime/debug"
	"unicode/utf8"

	"filippo.io/age"

	"joey/internal/fault"
)

const (
	// A work factor of n takes 2^n KiB of memory. The largest is what age's own command asks for.
	workFactor, maxWorkFactor = 17, 18
	shortestPassphrase        = 8
	ageIntro                  = "age-encryption.org/v1\n"
)

// CheckPassphrase says, as a fault, if a passphrase will not do for a new backup.
func CheckPassphrase(passphrase string) error {
	if !utf8.ValidString(passphrase) { // JSON would change it on its way, and nobody could type it.
		return &fault.Error{
			Kind:    fault.Invalid,
			Code:    "passphrase_not_text",
			Message: "The passphrase is not text in UTF-8, so no backup was written.",
			Fix:     "Save its file as UTF-8. Put random bytes through base64 first.",
		}
	} else if utf8.RuneCountInString(passphrase) >= shortestPassphrase {
		return nil
	}
	return &fault.Error{
		Kind:    fault.Invalid,
		Code:    "passphrase_short",
		Message: fmt.Sprintf("A passphrase needs at least %d characters.", shortestPassphrase),
		Fix:     "Use a few unrelated words.",
	}
}

func encrypt(out io.Writer, passphrase string) (io.WriteCloser, error) {
	recipient, err := age.NewScryptRecipient(passphrase)
	if err != nil {
		return nil, err
	}
	recipient.SetWorkFactor(workFactor)
	defer debug.FreeOSMemory() // Or the heap would grow on from the size that scrypt gave it.
	return age.Encrypt(out, recipient)
}

// IsEncrypted reports whether a file needs a passphrase.
func IsEncrypted(file io.ReaderAt) bool { return startsWith(file, ageIntro) }

func startsWith(file io.ReaderAt, prefix string) bool {
	start := make([]byte, len(prefix))
	n, _ := file.ReadAt(start, 0) // Reading on meets the same error.
	return string(start[:n]) == prefix
}

// decrypt reads through to the encrypted file, so that no plain copy is ever on disk.
func decrypt(file *io.SectionReader, passphrase string) (*io.SectionReader, error) {
	identity, err := age.NewScryptIdentity(passphrase)
	if err != nil {
		return nil, &fault.Error{
			Kind:    fault.Invalid,
			Code:    "passphrase_needed",
			Message: "This backup is encrypted, and no passphrase was given. Nothing was changed.",
			Fix:     "Restore it in Hub > Backup or with `joey restore`, which ask for one. A script uses --passphrase-file.",
		}
	}
	identity.SetMaxWorkFactor(maxWorkFactor)
	defer debug.FreeOSMemory()
	plain, size, err := age.DecryptReaderAt(file, file.Size(), identity)
	if unmatched, ok := errors.AsType[*age.NoIdentityMatchError](err); ok && len(unmatched.StanzaTypes) == 1 && unmatched.StanzaTypes[0] == "scrypt" {
		return nil, &fault.Error{
			Kind:    fault.Invalid,
			Code:    "passphrase_wrong",
			Message: "That passphrase does not open this backup. Nothing was changed.",
			Fix:     "Check it and try again. A backup cannot be opened without its passphrase.",
		}
	} else if err != nil {
		return nil, &fault.Error{
			Kind:    fault.Invalid,
			Code:    "backup_undecryptable",
			Message: "This file is cut short or damaged, is encrypted to a key, or needs more than 256 MB of memory to open. Nothing was changed.",
			Fix:     "Copy it again from where it came, or decrypt it with `age -d` and restore the result.",
			Cause:   err,
		}
	}
	return io.NewSectionReader(plain, 0, size), nil
}
