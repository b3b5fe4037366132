package duckdb

import (
	"slices"

	"schematree/dialects"
	"schematree/dialects/catalog"
)

// dropEffect rests on the engine tracking what tables, indexes and triggers use, but not views and macros.
func dropEffect(d dialects.Dependency) dialects.Effect {
	switch d.Role {
	case dialects.InQuery, dialects.InBody, dialects.InSignature:
		return dialects.Breaks
	case dialects.InTriggerEvent:
		return dialects.Mentions
	case dialects.InKey, dialects.InForeignKey:
		if !involvesLaterColumn(d) {
			return dialects.Unaffected
		}
	case dialects.InCheck:
		if d.IsOwn && len(d.Columns) == 1 {
			return dialects.Dropped
		}
	}
	// A table with an index, or that a key or a trigger refers to, loses no column at all.
	return dialects.Blocks
}

// involvesLaterColumn reports whether a key has the column or one after it, which the key's index knows by position.
func involvesLaterColumn(d dialects.Dependency) bool {
	columns := d.On.Columns
	at := slices.IndexFunc(columns, func(c catalog.Column) bool { return c.Name == d.Column })
	return slices.ContainsFunc(columns[max(at, 0):], func(c catalog.Column) bool { return slices.Contains(d.Columns, c.Name) })
}
