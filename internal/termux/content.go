package termux

import (
	"context"
	"fmt"
	"regexp"
	"strings"
	"sync"
)

// content runs Android's content command, which exits 0 when it fails.
func content(ctx context.Context, run func(context.Context, ...string) (string, error), args ...string) (string, error) {
	output, err := run(ctx, append([]string{"content"}, args...)...)
	if err == nil && output != "" && !strings.HasPrefix(output, "Row: ") && !strings.HasPrefix(output, "No result found") {
		return "", shellRefusal("content", output)
	}
	return output, err
}

// rows queries a provider. The output has no quoting, so columns of free text must come last.
// The condition is SQL: it may hold only numbers and Joey's own words.
func (p *Phone) rows(ctx context.Context, uri, where string, columns ...string) ([][]string, error) {
	query := func(columns []string) (string, error) {
		args := []string{"query", "--uri", uri, "--projection", strings.Join(columns, ":")}
		if where != "" {
			args = append(args, "--where", where)
		}
		return content(ctx, p.query, args...)
	}
	output, err := query(columns)
	if err != nil || strings.HasPrefix(output, "No result found") {
		return nil, err
	}
	starts := make([]string, 1+strings.Count(output, "\nRow: "))
	for i := range starts {
		starts[i] = fmt.Sprintf("Row: %d ", i)
	}
	rows := splitRows(output, starts, columns)
	if rows == nil && len(starts) > 1 {
		// An invitation's title can have a line that looks like a row. The leading numbers alone show the true ones.
		keys, err := query(columns[:min(max(len(columns)-1, 1), 2)])
		if err != nil {
			return nil, err
		}
		rows = splitRows(output, strings.Split(keys, "\n"), columns)
	}
	if rows == nil {
		return nil, unreadable("content")
	}
	return rows, nil
}

// splitRows cuts output at the lines that begin with these starts. It returns nil if they do not fit.
func splitRows(output string, starts, columns []string) (rows [][]string) {
	shape := regexp.MustCompile(`(?s)^\n?Row: \d+ ` + strings.Join(columns, `=(.*?), `) + `=(.*)$`)
	for i := range starts {
		end := len(output)
		if i+1 < len(starts) {
			end = strings.Index(output, "\n"+starts[i+1])
		}
		values := shape.FindStringSubmatch(output[:max(end, 0)])
		if values == nil {
			return nil
		}
		for i, value := range values {
			if value == "NULL" {
				values[i] = ""
			}
		}
		rows, output = append(rows, values[1:]), output[end:]
	}
	return rows
}

// values are columns to write, each a string or a whole number.
type values []struct {
	column string
	value  any
}

// write inserts or updates. An empty text is left out.
func (p *Phone) write(ctx context.Context, verb, uri string, row values) error {
	args := []string{verb, "--uri", uri}
	bindingsEscape := sync.OnceValues(func() (bool, error) { return p.bindingsEscape(ctx) })
	for _, cell := range row {
		text, isText := cell.value.(string)
		if !isText {
			args = append(args, "--bind", fmt.Sprintf("%s:l:%d", cell.column, cell.value))
			continue
		}
		if strings.ContainsAny(text, `:\`) {
			if escapes, err := bindingsEscape(); err != nil {
				return err
			} else if escapes {
				text = strings.NewReplacer(`\`, `\\`, `:`, `\:`).Replace(text)
			}
		}
		if text != "" {
			args = append(args, "--bind", cell.column+":s:"+text)
		}
	}
	_, err := content(ctx, p.change, args...)
	return err
}

// bindingsEscape reports whether this Android splits a binding at every colon, as newer ones do.
// It finds out on a provider that does not exist.
func (p *Phone) bindingsEscape(ctx context.Context) (bool, error) {
	output, err := p.query(ctx, "content", "insert", "--uri", "content://joey.nothing", "--bind", "a:s:b:c")
	return !strings.Contains(output, "Error while accessing provider"), err
}
