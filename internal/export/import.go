package export

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"slices"

	"joey/internal/config"
	"joey/internal/fault"
	"joey/internal/store"
)

// ImportReport counts what an import did, by the names of the document's parts. A count of 0 is left out.
type ImportReport struct {
	Added       map[string]int64 `json:"added"`
	Skipped     map[string]int64 `json:"skipped" doc:"What was here already, or has lapsed"`
	SwitchedOff map[string]int64 `json:"switched_off" doc:"Of those added, what does nothing until the owner switches it on"`
	Held        []string         `json:"held" doc:"The settings that wait for the owner to apply them"`
}

func count(counts map[string]int64, name string, n int64) {
	if n > 0 {
		counts[name] += n
	}
}

// arrival is one document on its way in.
type arrival struct {
	*Service
	options Options
	// trial means that nothing is to be written.
	trial  bool
	db     *store.Aside
	report ImportReport

	// batches has, by part, the place that each run of about batchBytes ends at.
	// SQLite may hold all the rows of one statement in memory.
	batches  map[string][]int64
	settings config.Settings
	secrets  map[string]string
	skills   map[string]stagedSkill
}

const batchBytes = 256 << 10

// Import merges a document in. One that is refused has changed nothing.
//
// Tables change in one transaction. Secrets, settings and skills follow, each whole or not at all,
// and each only adds: after a failure between them, importing again does the rest.
func (s *Service) Import(ctx context.Context, r io.Reader, options Options) (ImportReport, error) {
	return s.take(ctx, r, &arrival{options: options})
}

// Check reports what Import would do with the same options, and changes nothing.
func (s *Service) Check(ctx context.Context, r io.Reader, options Options) (ImportReport, error) {
	return s.take(ctx, r, &arrival{options: options, trial: true})
}

// Recover removes what a killed import left.
func (s *Service) Recover() error { return os.RemoveAll(s.Scratch) }

func (s *Service) take(ctx context.Context, r io.Reader, a *arrival) (_ ImportReport, err error) {
	if !s.importing.TryLock() {
		return ImportReport{}, &fault.Error{Kind: fault.Conflict, Code: "import_busy", Message: "Another import is under way.", Fix: "Wait for it to end."}
	}
	defer s.importing.Unlock()
	if err := errors.Join(s.Recover(), os.Mkdir(s.Scratch, 0o700)); err != nil {
		return ImportReport{}, err
	}
	defer func() { _ = s.Recover() }()
	if a.db, err = s.Store.Stage(ctx, filepath.Join(s.Scratch, "staged.db")); err != nil {
		return ImportReport{}, err
	}
	defer func() { _ = a.db.Close() }()
	defer a.discardSkills()

	a.Service, a.batches, a.secrets, a.skills = s, map[string][]int64{}, map[string]string{}, map[string]stagedSkill{}
	a.report = ImportReport{Added: map[string]int64{}, Skipped: map[string]int64{}, SwitchedOff: map[string]int64{}, Held: []string{}}
	if err := a.stage(ctx, r); err != nil {
		return ImportReport{}, a.db.Explain(err)
	}
	if err := a.merge(ctx); err != nil {
		return ImportReport{}, err
	}
	return a.report, nil
}

// stage gathers and checks the whole document, and drops from it what is here already.
func (a *arrival) stage(ctx context.Context, r io.Reader) error {
	if err := a.exec(ctx, "BEGIN"); err != nil {
		return err
	}
	for _, p := range parts() {
		if err := a.exec(ctx, p.createSQL()); err != nil {
			return err
		}
	}
	if err := a.read(ctx, r); err != nil {
		return err
	}
	for _, p := range parts() {
		if err := a.inspect(ctx, p); err != nil {
			return err
		}
	}
	if err := cmp.Or(a.mark(ctx), a.sift(ctx)); err != nil {
		return err
	}
	return a.exec(ctx, "COMMIT")
}

// mark overrules what a doubted document says of its own items.
func (a *arrival) mark(ctx context.Context) (err error) {
	for _, p := range parts() {
		for column, value := range map[string]any{"outside": a.options.Outside, "waiting": true} {
			if a.options.Outside != "" && slices.Contains(p.columns(), column) {
				err = errors.Join(err, a.exec(ctx, fmt.Sprintf("UPDATE staged.%s SET %s = ?", p.name, column), value))
			}
		}
	}
	return err
}

func (a *arrival) exec(ctx context.Context, statement string, args ...any) error {
	_, err := a.db.ExecContext(ctx, statement, args...)
	return err
}

// stager returns what reads the next item of a part into its staged table.
func (a *arrival) stager(ctx context.Context, p *part) func(*reader) error {
	statement, item, start := p.stageSQL(), reflect.New(p.item), int64(0)
	values := cells(item)
	return func(in *reader) error {
		item.Elem().SetZero()
		if err := in.item(item.Interface()); err != nil {
			return err
		}
		done, err := a.db.ExecContext(ctx, statement, values...)
		if err != nil {
			return err
		}
		if added, _ := done.RowsAffected(); added == 0 {
			return in.flawed(errRepeated)
		}
		ends := a.batches[p.name]
		if ends == nil || in.InputOffset()-start > batchBytes {
			ends, start = append(ends, 0), in.InputOffset()
		}
		ends[len(ends)-1], a.batches[p.name] = in.place, ends
		return nil
	}
}

var errRepeated = errors.New("it repeats an earlier item")

func (a *arrival) inspect(ctx context.Context, p *part) error {
	for _, flaw := range p.flaws {
		var place int64
		query := fmt.Sprintf("SELECT place FROM staged.%s AS item WHERE %s LIMIT 1", p.name, flaw.where)
		if err := a.db.QueryRowContext(ctx, query).Scan(&place); err == nil {
			return itemError(p.name, place, errors.New(flaw.problem))
		} else if !errors.Is(err, sql.ErrNoRows) {
			return err
		}
	}
	if p.prepare == nil {
		return nil
	}
	return p.prepare(ctx, a)
}
