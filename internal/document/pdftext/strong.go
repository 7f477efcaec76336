package pdftext

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"crypto/sha512"
	"hash"
	"slices"

	"github.com/ledongthuc/pdf"
)

// openStrong opens a file that is encrypted with AES-256 and has no password for reading, as current
// makers write one that only forbids changes. The library lacks that cipher. All streams share one key,
// so they can be decrypted where they stand, and the library be told that nothing is encrypted.
func openStrong(file []byte) (*pdf.Reader, error) {
	file = bytes.ReplaceAll(file, []byte("/Encrypt"), []byte("/Unlocks"))
	reader, err := open(file)
	if err != nil {
		return nil, err
	}
	lock := reader.Trailer().Key("Unlocks")
	user, wrapped := []byte(lock.Key("U").RawString()), []byte(lock.Key("UE").RawString())
	// U is the password's hash, a salt for that, and a salt for the key to UE.
	if lock.Key("R").Int64() != 6 || len(user) < 48 || len(wrapped) != 32 || !bytes.Equal(emptyPassword(user[32:40]), user[:32]) {
		return nil, pdf.ErrInvalidPassword
	}
	key := decrypt(emptyPassword(user[40:48]), make([]byte, aes.BlockSize), wrapped)
	for rest := file; len(rest) > 0; {
		var head, body []byte
		head, rest, _ = bytes.Cut(rest, []byte("stream"))
		if !bytes.HasSuffix(bytes.TrimRight(head, blanks), []byte(">>")) {
			continue
		}
		body, rest, _ = bytes.Cut(bytes.TrimPrefix(bytes.TrimPrefix(rest, []byte("\r")), []byte("\n")), []byte("endstream"))
		if body = body[:len(body)-len(body)%aes.BlockSize]; len(body) > aes.BlockSize && !bytes.Contains(head, []byte("/XRef")) {
			plain := decrypt(key, body[:aes.BlockSize], body[aes.BlockSize:])
			padding := min(int(plain[len(plain)-1]), len(plain))
			clear(body[copy(body, plain[:len(plain)-padding]):])
		}
	}
	return reader, nil
}

func decrypt(key, vector, data []byte) []byte {
	block, _ := aes.NewCipher(key) // Each key here has 32 bytes.
	plain := make([]byte, len(data))
	cipher.NewCBCDecrypter(block, vector).CryptBlocks(plain, data)
	return plain
}

// emptyPassword is the hash of ISO 32000-2, algorithm 2.B.
func emptyPassword(salt []byte) []byte {
	first := sha256.Sum256(salt)
	key := first[:]
	for round := 1; ; round++ {
		mixed := slices.Repeat(key, 64)
		block, _ := aes.NewCipher(key[:16])
		cipher.NewCBCEncrypter(block, key[16:32]).CryptBlocks(mixed, mixed)
		sum := 0
		for _, b := range mixed[:16] {
			sum += int(b)
		}
		next := []func() hash.Hash{sha256.New, sha512.New384, sha512.New}[sum%3]()
		next.Write(mixed)
		if key = next.Sum(nil); round >= 64 && int(mixed[len(mixed)-1]) <= round-32 {
			return key[:32]
		}
	}
}
