package backup_test

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"

	"joey/internal/backup"
	"joey/internal/config"
	"joey/internal/export"
	"joey/internal/secret"
	"joey/internal/server/apitest"
	"joey/internal/skill"
	"joey/internal/store"
	"joey/internal/workspace"
)

var (
	must = apitest.Must
	// taken is when every backup is made, and aside is where its copies go.
	taken = time.Date(2026, 3, 1, 9, 30, 0, 0, time.UTC)
	aside = "restored/2026-03-01-093000/"
)

// phone is a data folder with its backups.
type phone struct {
	*backup.Service
	t      *testing.T
	dir    string
	space  *workspace.Workspace
	vault  *secret.Vault
	limits config.Workspace
}

func newPhone(t *testing.T) *phone {
	p, ctx, redactor := &phone{t: t, dir: t.TempDir(), limits: config.Config{}.WithDefaults().Workspace}, t.Context(), &secret.Redactor{}
	database, err := store.Open(ctx, p.dir)
	must(t, err)
	t.Cleanup(func() { must(t, database.Close()) })
	p.vault, err = secret.Open(ctx, p.dir, database, redactor)
	must(t, err)
	settings, err := config.Open(ctx, p.dir, p.vault)
	must(t, err)
	p.space, err = workspace.New(filepath.Join(p.dir, "workspace"), database)
	must(t, err)
	p.space.Limits = func() config.Workspace { return p.limits }
	p.Service = backup.New(backup.Options{
		Dir: p.dir, Store: database, Workspace: p.space, Now: func() time.Time { return taken }, Working: func() func() { return func() {} },
		Exports: &export.Service{
			Store: database, Config: settings, Vault: p.vault, Skills: skill.New(filepath.Join(p.dir, "skills"), nil),
			Redact: redactor.Redact, Scratch: filepath.Join(p.dir, "importing"), Now: time.Now,
			Tidy: func(context.Context) {}, Imported: func(context.Context) {},
		},
	})
	return p
}

func (p *phone) at(path string) string { return filepath.Join(p.space.Dir, path) }

// with takes paths and contents in turn. A path that ends in a slash is a folder, and content after "->" is a link's target.
func (p *phone) with(pairs ...string) *phone {
	for i := 0; i < len(pairs); i += 2 {
		must(p.t, os.MkdirAll(filepath.Dir(p.space.Dir+"/"+pairs[i]), 0o700))
		if target, isLink := strings.CutPrefix(pairs[i+1], "->"); isLink {
			must(p.t, os.Symlink(target, p.at(pairs[i])))
		} else if !strings.HasSuffix(pairs[i], "/") {
			must(p.t, os.WriteFile(p.at(pairs[i]), []byte(pairs[i+1]), 0o600))
		}
	}
	return p
}

func (p *phone) backup(passphrase string) []byte {
	p.t.Helper()
	var file bytes.Buffer
	summary, err := p.Write(p.t.Context(), &file, passphrase)
	must(p.t, err)
	same(p.t, summary.Size, int64(file.Len()))
	return file.Bytes()
}

func (p *phone) try(file []byte, how backup.Restoring) (*backup.RestoreReport, error) {
	return p.RestoreStream(p.t.Context(), bytes.NewReader(file), -1, how)
}

func (p *phone) restore(file []byte) backup.RestoredFiles {
	p.t.Helper()
	report, err := p.try(file, backup.Restoring{})
	must(p.t, err)
	return report.Files
}

// restoreTwice also checks that the second time changes nothing.
func (p *phone) restoreTwice(file []byte) backup.RestoredFiles {
	p.t.Helper()
	first, before := p.restore(file), p.state()
	second := p.restore(file)
	same(p.t, p.state(), before)
	same(p.t, second.Added, 0)
	return first
}

func (p *phone) describe(line func(*workspace.Node, string) string) map[string]string {
	found := map[string]string{}
	must(p.t, p.space.Walk(p.t.Context(), ".", func(node *workspace.Node) error {
		var content []byte
		if target, err := node.Target(); err == nil {
			content = []byte("->" + target)
		} else if node.Mode.IsRegular() {
			content, _ = os.ReadFile(p.at(node.Path))
		}
		if text := line(node, string(content)); text != "" && node.Path != "." {
			found[node.Path] = text
		}
		return nil
	}))
	return found
}

// files are the content of each file and link.
func (p *phone) files() map[string]string {
	return p.describe(func(_ *workspace.Node, content string) string { return content })
}

// state is all that a backup keeps.
func (p *phone) state() map[string]string {
	return p.describe(func(node *workspace.Node, content string) string {
		mark, err := p.space.Mark(p.t.Context(), node.Path, node.Info)
		must(p.t, err)
		if node.Mode.IsRegular() {
			content += " " + node.Modified.String()
		}
		return fmt.Sprintf("%v %s [%s]", node.Mode, content, mark)
	})
}

func (p *phone) mark(path string) string {
	info, err := p.space.Stat(path)
	must(p.t, err)
	mark, err := p.space.Mark(p.t.Context(), path, info)
	must(p.t, err)
	return mark
}

func same[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := gocmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

// noted lists paths as "path to" or "path why".
func noted(paths backup.NotedPaths) (lines []string) {
	for _, item := range paths.Items {
		lines = append(lines, item.Path+" "+cmp.Or(item.To, string(item.Why)))
	}
	return lines
}

// repack copies a ZIP, with its entries changed by edit. One that is given no name is dropped.
func repack(t *testing.T, file []byte, edit func(name string, mode fs.FileMode, content string) (string, string), more ...string) []byte {
	var out bytes.Buffer
	writer := zip.NewWriter(&out)
	add := func(name, content string) {
		entry, err := writer.CreateHeader(&zip.FileHeader{Name: name})
		must(t, err)
		_, err = io.WriteString(entry, content)
		must(t, err)
	}
	if file != nil {
		reader, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
		must(t, err)
		for _, entry := range reader.File {
			stream, err := entry.Open()
			must(t, err)
			content, err := io.ReadAll(stream)
			must(t, err)
			if name, content := edit(entry.Name, entry.Mode(), string(content)); name != "" {
				add(name, content)
			}
		}
	}
	for i := 0; i < len(more); i += 2 {
		add(more[i], more[i+1])
	}
	must(t, writer.Close())
	return out.Bytes()
}

func asItIs(name string, _ fs.FileMode, content string) (string, string) { return name, content }

// replacing edits one entry.
func replacing(entry, old, next string) func(string, fs.FileMode, string) (string, string) {
	return func(name string, _ fs.FileMode, content string) (string, string) {
		if name == entry {
			content = strings.Replace(content, old, next, 1)
		}
		return name, content
	}
}
