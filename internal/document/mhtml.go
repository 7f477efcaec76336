package document

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"io"
	"mime"
	"mime/multipart"
	"net/textproto"
	"strings"
)

const longestHeader = 64 << 10

// pageIn takes the page out of a web archive, which is how Chrome on Android saves one.
func pageIn(archive []byte) ([]byte, error) {
	damaged := unsupported("a web archive that is damaged, or holds no page")
	header, _ := textproto.NewReader(bufio.NewReader(io.LimitReader(bytes.NewReader(archive), longestHeader))).ReadMIMEHeader()
	_, parameters, _ := mime.ParseMediaType(header.Get("Content-Type")) // Without a boundary there is no part.
	part, err := multipart.NewReader(bytes.NewReader(archive), parameters["boundary"]).NextPart()
	if err != nil || !strings.Contains(part.Header.Get("Content-Type"), "html") {
		return nil, damaged
	}
	var content io.Reader = part
	if strings.EqualFold(part.Header.Get("Content-Transfer-Encoding"), "base64") {
		content = base64.NewDecoder(base64.StdEncoding, part)
	}
	page, err := io.ReadAll(content)
	if err != nil {
		return nil, damaged
	}
	return page, nil
}
