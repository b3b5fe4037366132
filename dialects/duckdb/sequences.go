package duckdb

import (
	"context"
	"fmt"
	"math/big"
	"strconv"

	"schematree/dialects/catalog"
	"schematree/dialects/internal/filedb"
	"schematree/dialects/sqltext"
)

// optionStart is a sequence's first value, unless that is the default.
const optionStart catalog.OptionName = "start"

type sequence struct {
	relation
	step, low, high int64
	cycle           bool
	// value is the first one, or else the last that was drawn.
	value  int64
	isUsed bool
}

func (l *loader) readSequences(ctx context.Context) error {
	var (
		sequences     []sequence
		row           sequence
		schema        int64
		name, comment string
	)
	err := l.each(ctx, "sequences", func() {
		owner := l.schemas.byOID[schema]
		row.relation = relation{owner.describe(catalog.Sequence, name, "", comment), owner}
		sequences = append(sequences, row)
	}, &schema, &name, &comment, &row.step, &row.low, &row.high, &row.cycle, &row.value, &row.isUsed)
	if err != nil {
		return err
	}
	for _, s := range sequences {
		start := s.value
		if s.isUsed {
			start = l.startOfUsed(ctx, s)
		}
		if ctx.Err() != nil {
			return filedb.Interrupted(ctx)
		}
		if start != s.defaultStart() {
			s.Details.Options = []catalog.Option{{Name: optionStart, Value: strconv.FormatInt(start, 10)}}
		}
		definition := fmt.Sprintf("CREATE SEQUENCE %s INCREMENT BY %d MINVALUE %d MAXVALUE %d", s.schema.qualify(s.Object.Ref.Name), s.step, s.low, s.high)
		if s.cycle {
			definition += " CYCLE"
		}
		l.add(s.Description, definition)
	}
	return nil
}

func (s sequence) defaultStart() int64 {
	if s.step < 0 {
		return s.high
	}
	return s.low
}

// startOfUsed counts back from the last value, since the file overwrites the start with the next one.
func (l *loader) startOfUsed(ctx context.Context, s sequence) int64 {
	var draws int64
	call := "SELECT system.main.nextval(" + sqltext.Literal(s.schema.fullName(s.Object.Ref.Name)) + ")"
	if err := l.Each(ctx, query("draws"), []any{call}, []any{&draws}, func() {}); err != nil {
		s.Details.Omitted = "its start"
		return s.defaultStart()
	}
	return s.startBefore(draws)
}

// startBefore returns the first of so many values. A cycle goes on from the default start,
// and so forgets one that is not a whole number of steps from there. After setval the
// result is the start that would have led to the same place, if there is one.
func (s sequence) startBefore(draws int64) int64 {
	step, low, high := big.NewInt(s.step), big.NewInt(s.low), big.NewInt(s.high)
	start := new(big.Int).Mul(step, big.NewInt(1-draws))
	start.Add(start, big.NewInt(s.value))
	switch {
	case start.Cmp(low) >= 0 && start.Cmp(high) <= 0:
		return start.Int64()
	case !s.cycle:
		return s.defaultStart()
	}
	first, lap := big.NewInt(s.defaultStart()), new(big.Int).Sub(high, low)
	lap.Quo(lap, new(big.Int).Abs(step)).Add(lap, big.NewInt(1))
	steps := start.Sub(start, first).Quo(start, step).Mod(start, lap)
	return first.Add(first, steps.Mul(steps, step)).Int64()
}
