package export

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"joey/internal/store/db"
)

// parts are the lists that come from tables. Each comes after those that it refers to.
var parts = sync.OnceValue(func() []*part {
	return slices.Concat(conversationParts(), memoryParts(), recordParts())
})

// part declares one list of the document. The first five fields are enough for a plain table.
//
// An import gathers the list in the table staged.NAME, which has the item's columns, and in
// place its number in the list, from 1. In the SQL below, item is a row of that table.
type part struct {
	name string
	// item is a struct. Each field is the column that its db tag, or else its json tag, names.
	item  reflect.Type
	table string
	// key are the columns that tell one item from another, if any do.
	key   []string
	order string

	// from takes the table's place in an export.
	from string
	// more gives items that no row holds.
	more func(context.Context, db.DBTX) ([]any, error)

	// working are further columns of the staged table, and index is a column that it is searched by.
	working []string
	index   string
	// flaws are what can be wrong between items. prepare looks for the rest, and fills in the working columns.
	flaws   []flaw
	prepare func(context.Context, *arrival) error
	// skip is true of an item that is not to be added. Unset, that is one whose key the table has.
	// In it :today is the owner's date, :kept_from the time that the retention here reaches back to or NULL, and :outside the option.
	skip string
	// insert takes the place of the plain copy. In it, batch is the next few items, and :base is base's value.
	insert []string
	base   string
	// off is true of an item that arrives switched off.
	off string
}

// flaw is a problem that any item has which meets a condition.
type flaw struct{ where, problem string }

// An item may also tidy itself on its way out or in.
type (
	leaver  interface{ leave() }
	arriver interface{ arrive() error }
)

func (p *part) columns() []string {
	var names []string
	for field := range p.item.Fields() {
		names = append(names, cmp.Or(field.Tag.Get("db"), nameOf(field)))
	}
	return names
}

func (p *part) each(ctx context.Context, q db.DBTX, put func(item any) error) error {
	query := fmt.Sprintf("SELECT %s FROM %s ORDER BY %s", commas(p.columns()), cmp.Or(p.from, p.table), p.order)
	item := reflect.New(p.item)
	send := func(item any) error {
		if tidy, ok := item.(leaver); ok {
			tidy.leave()
		}
		return put(item)
	}
	err := eachRow(ctx, q, query, nil, cells(item), func() error {
		defer item.Elem().SetZero()
		return send(item.Interface())
	})
	if err != nil || p.more == nil {
		return err
	}
	more, err := p.more(ctx, q)
	for _, item := range more {
		if err := send(item); err != nil {
			return err
		}
	}
	return err
}

func (p *part) createSQL() string {
	columns := slices.Concat([]string{"place INTEGER PRIMARY KEY"}, p.columns(), p.working)
	if p.key != nil {
		columns = append(columns, "UNIQUE ("+commas(p.key)+")")
	}
	create := fmt.Sprintf("CREATE TABLE staged.%s (%s)", p.name, commas(columns))
	if p.index != "" {
		create += fmt.Sprintf("; CREATE INDEX staged.%s_index ON %[1]s (%s)", p.name, p.index)
	}
	return create
}

func (p *part) stageSQL() string {
	columns := p.columns()
	return fmt.Sprintf("INSERT OR IGNORE INTO staged.%s (%s) VALUES (?%s)", p.name, commas(columns), strings.Repeat(", ?", len(columns)-1))
}

const inBatch = "place > :after AND place <= :last"

func (p *part) siftSQL() string {
	var same []string
	for _, column := range p.key {
		same = append(same, fmt.Sprintf("here.%s = item.%[1]s", column))
	}
	known := fmt.Sprintf("EXISTS (SELECT 1 FROM main.%s AS here WHERE %s)", p.table, strings.Join(same, " AND "))
	return fmt.Sprintf("DELETE FROM staged.%s AS item WHERE %s AND (%s)", p.name, inBatch, cmp.Or(p.skip, known))
}

func (p *part) insertSQL() []string {
	statements := slices.Clone(p.insert)
	if statements == nil {
		statements = []string{fmt.Sprintf("INSERT INTO main.%s (%s) SELECT %[2]s FROM batch ORDER BY place", p.table, commas(p.columns()))}
	}
	for i, statement := range statements {
		statements[i] = fmt.Sprintf("WITH batch AS NOT MATERIALIZED (SELECT * FROM staged.%s WHERE %s) %s", p.name, inBatch, statement)
	}
	return statements
}

func commas(names []string) string { return strings.Join(names, ", ") }

// eachRow scans each row of a query into the targets, and then calls use.
func eachRow(ctx context.Context, q db.DBTX, query string, args, targets []any, use func() error) error {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return err
		}
		if err := use(); err != nil {
			return err
		}
	}
	return rows.Err()
}
