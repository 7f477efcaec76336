package git

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// attributeLine is one line of a .gitattributes.
type attributeLine struct {
	pattern
	words []string
}

func (r *repo) attributeLines(folder, file string) []attributeLine {
	if r.attributeFiles == nil {
		r.attributeFiles = map[string][]attributeLine{}
	}
	lines, known := r.attributeFiles[file]
	if !known {
		content, _ := r.rules(file) // Git too goes on without a file that it cannot read.
		for _, line := range meantLines(content) {
			if words := strings.Fields(line); len(words) > 1 {
				lines = append(lines, attributeLine{parsePattern(folder, words[0]), words[1:]})
			}
		}
		r.attributeFiles[file] = lines
	}
	return lines
}

// attributes are a file's, with "true" for one that is only set and "false" for one that is turned off.
func (r *repo) attributes(name string) map[string]string {
	found := map[string]string{}
	apply := func(folder, file string) {
		for _, line := range r.attributeLines(folder, file) {
			if !line.matches(name, false) {
				continue
			}
			for _, word := range line.words {
				switch key, value, hasValue := strings.Cut(word, "="); {
				case hasValue:
					found[key] = value
				case word == "binary":
					found["text"] = "false"
				case word[0] == '-':
					found[word[1:]] = "false"
				case word[0] == '!':
					delete(found, word[1:])
				default:
					found[word] = "true"
				}
			}
		}
	}
	folder := ""
	for part := range strings.SplitAfterSeq(name, "/") {
		apply(folder, folder+".gitattributes")
		folder += part
	}
	apply("", Dir+"/info/attributes")
	return found
}

func turnedOn(value string) bool {
	return !slices.Contains([]string{"", "false", "no", "off", "0"}, strings.ToLower(value))
}

// checkUnfiltered refuses a file that git recodes or passes through a program, as LFS and git-crypt have it do.
func (r *repo) checkUnfiltered(name string) error {
	if found := r.attributes(name); turnedOn(found["filter"]) || turnedOn(found["working-tree-encoding"]) {
		return unsupported(fmt.Sprintf("%q must pass through a filter, such as LFS, git-crypt or a change of encoding", name))
	}
	return nil
}

// normalised is a file with LF line ends, if git would store it so. Otherwise it is the same blob.
func (r *repo) normalised(name string, blob *streamed, was plumbing.Hash) (*streamed, error) {
	found, crlf := r.attributes(name), []byte("\r\n")
	always := found["text"] == "true" || found["text"] == "" && turnedOn(found["eol"])
	ifText := found["text"] == "auto" || found["text"] == "" && turnedOn(r.config.get("core", "", "autocrlf"))
	if !always && !ifText || blob.size > largeObject {
		return blob, nil
	}
	content, err := r.firstBytes(blob, largeObject)
	count := bytes.Count(content, crlf)
	if err != nil || count == 0 || !always && (looksBinary(content) || r.storedWithCRLF(was)) {
		return blob, err
	}
	// It is read again when it is saved, so that many are not held at once.
	return &streamed{kind: blob.kind, size: int64(len(content) - count), open: func() (io.ReadCloser, error) {
		content, err := r.firstBytes(blob, largeObject)
		return io.NopCloser(bytes.NewReader(bytes.ReplaceAll(content, crlf, []byte("\n")))), err
	}}, nil
}

func (r *repo) storedWithCRLF(hash plumbing.Hash) bool {
	blob, err := r.store.EncodedObject(plumbing.BlobObject, hash)
	if err != nil {
		return false
	}
	content, err := r.firstBytes(blob, largeObject)
	return err != nil || bytes.Contains(content, []byte("\r\n"))
}

// looksBinary is git's guess: a NUL, a carriage return on its own, or more than one odd control character in 128.
func looksBinary(content []byte) bool {
	odd, printable := 0, 0
	for i, b := range content {
		switch {
		case b == 0, b == '\r' && !bytes.HasPrefix(content[i+1:], []byte("\n")):
			return true
		case b == '\r', b == '\n':
		case b == 0x7F, b < ' ' && strings.IndexByte("\b\t\f\x1B", b) < 0:
			odd++
		default:
			printable++
		}
	}
	return odd > printable/128
}
