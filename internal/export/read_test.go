package export_test

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"joey/internal/export"
	"joey/internal/fault/faulttest"
)

// sortedKeys is a document as `jq -S` writes it, with its format among the parts and its version last.
func sortedKeys(t *testing.T, text string) string {
	var value any
	ok(t, json.Unmarshal([]byte(text), &value))
	out, err := json.MarshalIndent(value, "", "  ")
	ok(t, err)
	return string(out)
}

func TestAFileAsPeopleSaveItGivesTheSameResult(t *testing.T) {
	t.Parallel()
	clean := newHome(t)
	report := clean.take(sample(t))
	utf16 := func(order unicode.Endianness, mark unicode.BOMPolicy) string {
		text, err := unicode.UTF16(order, mark).NewEncoder().String(sample(t))
		ok(t, err)
		return text
	}
	for name, text := range map[string]string{
		"a BOM":                    "\uFEFF" + sample(t),
		"CRLF":                     strings.ReplaceAll(sample(t), "\n", "\r\n"),
		"one line":                 strings.ReplaceAll(sample(t), "\n", ""),
		"blanks around":            "\n\n  " + sample(t) + "\n\n",
		"UTF-16":                   utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16, big-endian":       utf16(unicode.BigEndian, unicode.UseBOM),
		"UTF-16 with no mark":      utf16(unicode.LittleEndian, unicode.IgnoreBOM),
		"big-endian with no mark":  utf16(unicode.BigEndian, unicode.IgnoreBOM),
		"sorted and indented":      sortedKeys(t, sample(t)),
		"escapes":                  edited(t, "😀 café", `\ud83d\ude00 caf\u00e9`, "sites/recipes", `sites\/recipes`),
		"an offset, and a decimal": edited(t, "2026-03-03T07:00:00Z", "2026-03-03T08:00:00.000+01:00", `"version":1`, `"version":1.0`),
	} {
		t.Run(name, func(t *testing.T) {
			h := newHome(t)
			got, err := h.Import(t.Context(), iotest.OneByteReader(strings.NewReader(text)), export.Options{})
			ok(t, err)
			same(t, got, report)
			same(t, h.export(), clean.export())
		})
	}
}

func (h *home) wantEmpty() {
	h.t.Helper()
	same(h.t, h.export(), newHome(h.t).export())
	for _, pattern := range []string{"config.json", "importing", "skills/*/*"} {
		if left, _ := filepath.Glob(filepath.Join(h.dir, pattern)); left != nil {
			h.t.Errorf("%v was left", left)
		}
	}
}

func TestABadFileIsRefusedWithItsCauseAndPlace(t *testing.T) {
	t.Parallel()
	const invalid = "import_invalid"
	newer := edited(t, `"version":1`, `"version":2,"jobs":[{}],"more":{"a":1}`, `"title":"Boiler"`, `"colour":"red"`)
	h := newHome(t)
	for name, row := range map[string][]string{
		"empty":                          {"", "import_empty"},
		"blank":                          {"\uFEFF \r\n", "import_empty"},
		"a ZIP":                          {"PK\x03\x04\x14\x00", "import_archive", "joey restore"},
		"gzip":                           {"\x1F\x8B\x08\x00", "import_archive", "unpack"},
		"a page":                         {"<!doctype html>", "import_foreign"},
		"a picture":                      {"\x89PNG\r\n", "import_foreign"},
		"a list":                         {`[{"title":"A chat"}]`, "import_foreign"},
		"another program's":              {`{"version":3,"conversations":[{"mapping":{}}],"user":{"a":1}}`, "import_foreign"},
		"lines of JSON":                  {"{\"a\":1}\n{\"a\":2}\n", "import_foreign"},
		"config.json":                    {`{"llm":{"provider":"groq"}}`, "import_foreign"},
		"newer":                          {newer, "import_newer", "version 2"},
		"newer, with the version last":   {sortedKeys(t, newer), "import_newer"},
		"no version":                     {edited(t, `"version":1,`, ""), invalid, "at version"},
		"an unknown part":                {edited(t, `"inbox":`, `"jobs":[],"inbox":`), invalid, "at jobs", "no such part"},
		"an unknown part, sorted":        {sortedKeys(t, edited(t, `"inbox":`, `"jobs":7,"inbox":`)), invalid, "at jobs"},
		"a part twice":                   {edited(t, `"inbox":`, `"grants":[],"inbox":`), invalid, "at grants", "twice"},
		"a part that is no list":         {document(`"memories":{"id":"m"}`), invalid, "at memories", "list"},
		"an item that is no object":      {document(`"memories":["text"]`), invalid, "memories[0]", "object"},
		"an item that is null":           {document(`"memories":[null]`), invalid, "memories[0]", `"id" is missing`},
		"two documents":                  {sample(t) + sample(t), invalid, "after its end"},
		"a stray comma":                  {edited(t, `autumn."}]`, `autumn."},]`), invalid, "passages[2]", "not valid JSON"},
		"Windows text":                   {edited(t, "Boiler", "Chaudi\xE8re"), invalid, "documents[0]", "UTF-8"},
		"an unknown field":               {edited(t, `"text":"Tuesday at nine."`, `"txt":""`), invalid, "messages[4]", `"txt"`},
		"a wrong type":                   {edited(t, `"times":2`, `"times":"2"`), invalid, "daily_log[0]", `"times" must be a whole number`},
		"a bad time":                     {edited(t, "2026-01-05T18:00:00Z", "5 January"), invalid, "documents[0]", `"5 January" is not a time`},
		"a bad date":                     {edited(t, `"day":"2026-02-03"`, `"day":"3/2/2026"`), invalid, "memories[1]", "not a date"},
		"bad base64":                     {edited(t, `"image":"iVBORw0KGgo="`, `"image":"?"`), invalid, "memories[1]", "base64"},
		"a picture that is a page":       {edited(t, `"image_type":"image/png"`, `"image_type":"text/html"`), invalid, "memories[1]", "PNG"},
		"an ID that no route takes":      {edited(t, `"id":"m3"`, `"id":"a/b"`), invalid, "memories[2]", `"id" must be`},
		"a repeated ID":                  {edited(t, `"id":"m3"`, `"id":"m1"`), invalid, "memories[2]", "repeats"},
		"an unknown note":                {edited(t, `"note":"user"`, `"note":"soul"`), invalid, "memories[2]", `"soul"`},
		"an empty memory":                {edited(t, "Prefers short answers.", " "), invalid, "memories[2]", "empty"},
		"a refund":                       {edited(t, `"nano_usd":5000`, `"nano_usd":-5000`), invalid, "spending[0]", "negative"},
		"a system message":               {edited(t, `"role":"assistant","text"`, `"role":"system","text"`), invalid, "messages[4]", `"system"`},
		"no conversation":                {edited(t, `"id":"c2"`, `"id":"c3"`), invalid, "messages[3]", "not in the file"},
		"an answer first":                {edited(t, `"role":"user","text":"你好`, `"role":"assistant","text":"`), invalid, "messages[3]", "must start"},
		"a call without a result":        {edited(t, `"text":"Tuesday at nine."`, `"calls":[{"id":"k9","name":"x"}]`), invalid, "messages[4]", `"k9"`},
		"a last call without a result":   {edited(t, `"notice":{"code":"stopped","message":"This turn was stopped."}`, `"calls":[{"id":"k9","name":"x"}]`), invalid, "messages[5]", `"k9"`},
		"a result without a call":        {edited(t, `"role":"assistant","text":"Tuesday at nine."`, `"role":"tool","answers":{"id":"k1","name":"x"}`), invalid, "messages[4]", "does not make"},
		"a result without a record":      {edited(t, `{"id":"k1","conversation":"c1"`, `{"id":"k1","conversation":"c2"`), invalid, "messages[2]", `"calls"`},
		"a summary that splits a call":   {edited(t, `"summarised":true,"body":{"role":"tool"`, `"body":{"role":"tool"`), invalid, "messages[2]", "summarised"},
		"a block of negative length":     {edited(t, `{"call":true}`, `{"length":-1},{"length":1}`), invalid, "messages[1]", "opaque"},
		"a call that is still open":      {edited(t, `"status":"denied"`, `"status":""`), invalid, "calls[1]", "status"},
		"a plan":                         {edited(t, `"private":["texts"]`, `"plan":{}`), invalid, "conversations[0]", `"plan"`},
		"a passage of no document":       {edited(t, `{"document":"d1","text"`, `{"document":"d2","text"`), invalid, "passages[1]"},
		"a document with no passages":    {document(`"documents":[{"id":"d","format":"text","added_at":"2026-01-01T00:00:00Z"}]`), invalid, "documents[0]"},
		"a rule that the gate can't use": {edited(t, `"rm .*"`, `"rm ("`), invalid, "grants[1]", "regular expression"},
		"a project outside":              {edited(t, "sites/recipes", "../recipes"), invalid, "projects[0]", "folder"},
		"a hidden part of a command":     {edited(t, "app.py", `app.py\u202e`), invalid, "projects[0]", "cannot be seen"},
		"a skill's file outside":         {edited(t, "leaf.bin", "../leaf.bin"), invalid, "skills[0]"},
		"a flaw after a skill":           {strings.TrimSuffix(sample(t), "}\n") + `,"jobs":[]}`, invalid, "at jobs"},
		"a setting out of range":         {edited(t, "Europe/Berlin", "Europe/Atlantis"), invalid, "at settings", "Atlantis"},
		"an unknown setting":             {edited(t, `"roots"`, `"boots"`), invalid, "at settings", `"boots"`},
		"a key among the settings":       {edited(t, `"model":"tiny"`, `"api_key":"k"`), invalid, "at settings", "key"},
		"a token in an address":          {document(`"settings":{"python":{"jupyter_url":"http://127.0.0.1:9/?token=abc"}}`), invalid, "token"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := h.try(row[0])
			faulttest.Want(t, err, row[1], row[2:]...)
		})
	}
	h.wantEmpty()
}

func TestAFileCutOffAnywhereWritesNothing(t *testing.T) {
	t.Parallel()
	h := newHome(t)
	for _, whole := range []string{strings.TrimSpace(sample(t)), sortedKeys(t, sample(t))} {
		inLetter := strings.Index(whole, "😀") + 2
		for _, end := range append([]int{1, inLetter, len(whole) - 1, len(whole) - 2}, every(len(whole), 151)...) {
			_, err := h.try(whole[:end])
			faulttest.Want(t, err, "import_cut_off", "Nothing was imported")
		}
	}
	_, err := h.Import(t.Context(), io.MultiReader(strings.NewReader(sample(t)), iotest.ErrReader(os.ErrDeadlineExceeded)), export.Options{})
	faulttest.Want(t, err, "import_cut_off")
	h.wantEmpty()
}

func every(length, step int) (ends []int) {
	for end := step; end < length; end += step {
		ends = append(ends, end)
	}
	return ends
}

// endless yields letters, and counts them.
type endless int

func (e *endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = 'a'
	}
	if *e += endless(len(p)); *e > 200<<20 {
		return 0, errors.New("far too much was read")
	}
	return len(p), nil
}

func TestAnEndlessItemIsRefused(t *testing.T) {
	t.Parallel()
	start := strings.NewReader(`{"format":"joey-export","version":1,"memories":[{"text":"`)
	_, err := newHome(t).Import(t.Context(), io.MultiReader(start, new(endless)), export.Options{})
	faulttest.Want(t, err, "import_too_large", "64 MiB")
}

func TestASlowSenderHoldsUpNoWrite(t *testing.T) {
	t.Parallel()
	h, text := newHome(t), sample(t)
	from, to := io.Pipe()
	ended := make(chan error)
	go func() {
		_, err := h.Import(t.Context(), from, export.Options{})
		ended <- err
	}()
	for _, piece := range []string{text[:3000], text[3000:3001]} {
		_, err := io.WriteString(to, piece)
		ok(t, err)
	}
	ok(t, h.Vault.Set(t.Context(), "name", "value"))
	_, err := h.try(text)
	faulttest.Want(t, err, "import_busy")
	_, err = io.WriteString(to, text[3001:])
	ok(t, errors.Join(err, to.Close(), <-ended))
	h.wantRows("SELECT count(*) FROM messages", "6")
}
