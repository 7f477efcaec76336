package export

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"joey/internal/fault"
	"joey/internal/store/db"
)

// inBatches runs the statements on each batch of a part, and counts the rows that they change.
func (a *arrival) inBatches(ctx context.Context, p *part, base int64, statements ...string) (changed int64, _ error) {
	now, days := a.Now(), a.Config.Get().Memory.RetentionDays
	today := sql.Named("today", now.Format(time.DateOnly))
	keptFrom := sql.Named("kept_from", sql.NullInt64{Int64: now.AddDate(0, 0, -days).UnixMilli(), Valid: days > 0})
	outside, after := sql.Named("outside", a.options.Outside), int64(0)
	for _, last := range a.batches[p.name] {
		for _, statement := range statements {
			done, err := a.db.ExecContext(ctx, statement, sql.Named("after", after), sql.Named("last", last), sql.Named("base", base), today, keptFrom, outside)
			if err != nil {
				return 0, err
			}
			rows, _ := done.RowsAffected()
			changed += rows
		}
		after = last
	}
	return changed, ctx.Err()
}

func (a *arrival) sift(ctx context.Context) error {
	for _, p := range parts() {
		skipped, err := a.inBatches(ctx, p, 0, p.siftSQL())
		if err != nil {
			return err
		}
		count(a.report.Skipped, p.name, skipped)
	}
	return nil
}

func (a *arrival) merge(ctx context.Context) error {
	apply, hold, err := a.sortSettings(ctx)
	if err != nil {
		return err
	}
	if a.trial {
		return errors.Join(a.tally(ctx), a.addSecrets(ctx), a.applySettings(ctx, apply), a.addSkills())
	}
	if err := a.db.Merge(ctx, func(ctx context.Context, tx db.DBTX) error {
		// Something may have been added here since the first sifting.
		if err := a.sift(ctx); err != nil {
			return err
		}
		for _, p := range parts() {
			if err := a.insert(ctx, p); err != nil {
				return err
			}
		}
		return errors.Join(holdSettings(ctx, db.New(tx), hold), a.tally(ctx))
	}); err != nil {
		return err
	}

	ctx = context.WithoutCancel(ctx)
	defer a.Imported(ctx)
	if err := errors.Join(a.addSecrets(ctx), a.applySettings(ctx, apply), a.addSkills()); err != nil {
		return &fault.Error{
			Code:    "import_unfinished",
			Message: "The conversations and memories are in, but not every setting, key or skill. " + fault.From(err).Message,
			Fix:     "Put that right and import the file again, which adds only the rest.",
			Cause:   err,
		}
	}
	return nil
}

func (a *arrival) insert(ctx context.Context, p *part) (err error) {
	var base int64
	if p.base != "" {
		err = a.db.QueryRowContext(ctx, p.base).Scan(&base)
	}
	if err == nil {
		_, err = a.inBatches(ctx, p, base, p.insertSQL()...)
	}
	return err
}

// tally counts what sifting has left.
func (a *arrival) tally(ctx context.Context) error {
	for _, p := range parts() {
		counted := func(counts map[string]int64, where string) error {
			var n int64
			err := a.db.QueryRowContext(ctx, "SELECT count(*) FROM staged."+p.name+where).Scan(&n)
			count(counts, p.name, n)
			return err
		}
		err := counted(a.report.Added, "")
		if err == nil && p.off != "" {
			err = counted(a.report.SwitchedOff, " WHERE "+p.off)
		}
		if err != nil {
			return err
		}
	}
	return a.tallyModels(ctx)
}
