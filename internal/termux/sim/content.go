package sim

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// request is what the content command was asked.
type request struct {
	verb, uri, where string
	projection       []string
	values           Row
}

// content exits 0 whatever happens.
func content(c *call) reply {
	r, err := parseRequest(c.args, c.SDK >= android11)
	if err != nil {
		return say("usage: adb shell content [subcommand] [options]\n\n[ERROR] %v", err)
	}
	authority, path, _ := strings.Cut(strings.TrimPrefix(r.uri, "content://"), "/")
	var rows []Row
	switch {
	case authority != "com.android.calendar" && authority != "com.android.contacts":
		err = errors.New("java.lang.IllegalStateException: Could not find provider: " + authority)
	case c.fault == NoPermission:
		err = errors.New("java.lang.SecurityException: Permission Denial: opening provider from (null) (uid=2000)")
	default:
		rows, err = c.provide(r, strings.TrimPrefix(authority, "com.android.")+"/"+path)
	}
	switch {
	case err != nil:
		return complain(0, "Error while accessing provider:%s\n%v\n\tat android.os.Parcel.createException(Parcel.java)", authority, err)
	case r.verb != "query":
		return reply{}
	case len(rows) == 0:
		return say("No result found.")
	}
	var table strings.Builder
	for i, row := range rows {
		var cells []string
		for _, column := range r.projection {
			value, set := row[column]
			if !set {
				value = "NULL"
			}
			cells = append(cells, column+"="+value)
		}
		fmt.Fprintf(&table, "Row: %d %s\n", i, strings.Join(cells, ", "))
	}
	return reply{stdout: table.String()}
}

func parseRequest(args []string, escapes bool) (request, error) {
	if len(args)%2 == 0 || !slices.Contains([]string{"query", "insert", "update", "delete"}, args[0]) {
		return request{}, errors.New("unsupported operation")
	}
	r := request{verb: args[0], values: Row{}}
	writes := r.verb == "insert" || r.verb == "update"
	for pair := range slices.Chunk(args[1:], 2) {
		switch {
		case pair[0] == "--uri":
			r.uri = pair[1]
		case pair[0] == "--where" && r.verb != "insert":
			r.where = pair[1]
		case pair[0] == "--projection" && r.verb == "query":
			r.projection = strings.Split(pair[1], ":")
		case pair[0] == "--bind" && writes:
			parts := strings.SplitN(pair[1], ":", 3)
			if escapes {
				parts = splitEscaped(pair[1])
			}
			if len(parts) != 3 || !fits(parts[1], parts[2]) {
				return r, errors.New("Binding not well formed: " + pair[1])
			}
			r.values[parts[0]] = parts[2]
		default:
			return r, errors.New("Unsupported argument: " + pair[0])
		}
	}
	if writes && len(r.values) == 0 {
		return r, errors.New("no bindings")
	}
	return r, nil
}

func fits(kind, value string) bool {
	_, err := strconv.ParseInt(value, 10, map[string]int{"i": 32, "l": 64}[kind])
	return kind == "s" || (kind == "i" || kind == "l") && err == nil
}

// splitEscaped is the newer parser of a binding: every colon splits, unless a backslash is before it.
func splitEscaped(binding string) []string {
	parts, escaped := []string{""}, false
	for _, r := range binding {
		switch {
		case !escaped && r == '\\':
			escaped = true
			continue
		case !escaped && r == ':':
			parts = append(parts, "")
		default:
			parts[len(parts)-1] += string(r)
		}
		escaped = false
	}
	return parts
}

// matching keeps the rows that meet a condition. It knows only comparisons joined by AND.
func matching(rows []Row, where string, columns []string) ([]Row, error) {
	if where == "" {
		return rows, nil
	}
	comparison := regexp.MustCompile(`^(\w+) ?(>?=) ?(?:(\d+)|'([^']*)')$`)
	for condition := range strings.SplitSeq(where, " AND ") {
		terms := comparison.FindStringSubmatch(condition)
		if terms == nil || !slices.Contains(columns, terms[1]) {
			return nil, errors.New("android.database.sqlite.SQLiteException: cannot compile " + condition)
		}
		rows = slices.DeleteFunc(slices.Clone(rows), func(row Row) bool {
			if terms[2] == ">=" {
				return whole(row[terms[1]]) < whole(terms[3])
			}
			return row[terms[1]] != terms[3]+terms[4]
		})
	}
	return rows, nil
}
