package termux

import (
	"context"
	"fmt"
	"regexp"
	"strings"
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
	args := []string{"query", "--uri", uri, "--projection", strings.Join(columns, ":")}
	if where != "" {
		args = append(args, "--where", where)
	}
	output, err := content(ctx, p.query, args...)
	if err == nil && output == "" {
		err = unreadable("content")
	}
	shape := regexp.MustCompile(`(?s)^` + strings.Join(columns, `=(.*?), `) + `=(.*)$`)
	var rows [][]string
	for rest, more := strings.CutPrefix(output, "Row: 0 "); more && err == nil; {
		var row string
		row, rest, more = strings.Cut(rest, fmt.Sprintf("\nRow: %d ", len(rows)+1))
		values := shape.FindStringSubmatch(row)
		if values == nil {
			return nil, unreadable("content")
		}
		for i, value := range values {
			if value == "NULL" {
				values[i] = ""
			}
		}
		rows = append(rows, values[1:])
	}
	return rows, err
}

// values are columns to write, each a string or a whole number.
type values []struct {
	column string
	value  any
}

// write inserts or updates. An empty text is left out.
func (p *Phone) write(ctx context.Context, verb, uri string, row values) error {
	args := []string{verb, "--uri", uri}
	for _, cell := range row {
		text, isText := cell.value.(string)
		if !isText {
			args = append(args, "--bind", fmt.Sprintf("%s:l:%d", cell.column, cell.value))
			continue
		}
		if strings.ContainsAny(text, `:\`) && p.bindingsEscape(ctx) {
			text = strings.NewReplacer(`\`, `\\`, `:`, `\:`).Replace(text)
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
func (p *Phone) bindingsEscape(ctx context.Context) bool {
	output, _ := p.query(ctx, "content", "insert", "--uri", "content://joey.nothing", "--bind", "a:s:b:c")
	return !strings.Contains(output, "Error while accessing provider")
}
