package postgres

import (
	"cmp"
	"context"
	"slices"

	"schematree/dialects/catalog"
)

func (r *reader) Links(ctx context.Context, relations []catalog.Ref) ([]catalog.Links, error) {
	tables := nameArrays(relations, func(kind catalog.Kind) bool { return kind == catalog.Table })
	views := nameArrays(relations, isView)
	if len(relations) == 0 {
		return nil, nil
	}
	database := relations[0].Database
	links := make([]catalog.Links, len(relations))
	byRef := make(map[catalog.Ref]*catalog.Links, len(relations))
	for i, ref := range relations {
		links[i].Ref = ref
		byRef[ref] = &links[i]
	}
	of := func(scan func(*catalog.Links, *row)) func(*row) {
		return func(row *row) {
			if l := byRef[row.ref(database)]; l != nil {
				scan(l, row)
			}
		}
	}
	check := r.baseline.recheck(relations)
	err := r.read(ctx, database, probing, func(p *pipeline) {
		check.queueToken(p)
		check.queueHashes(p)
		if tables != nil {
			p.add(query("foreign_keys"), of(scanForeignKey), tables...)
		}
		if views != nil {
			p.add(query("view_uses"), of(func(l *catalog.Links, row *row) { l.Uses = append(l.Uses, row.relation(database)) }), views...)
		}
	})
	if err == nil && check.lacksHashes() {
		// They must come from the snapshot of the keys.
		return r.Links(ctx, relations)
	}
	for i, l := range links {
		links[i].Marker = check.marker(l.Ref)
		slices.SortFunc(l.ForeignKeys, func(a, b catalog.ForeignKey) int { return cmp.Compare(a.Name, b.Name) })
		slices.SortFunc(l.Uses, catalog.CompareRelations)
	}
	return links, r.target.readError(ctx, err)
}

func scanForeignKey(l *catalog.Links, row *row) {
	l.ForeignKeys = append(l.ForeignKeys, catalog.ForeignKey{
		Name: row.text(), Columns: row.texts(), Target: row.relation(l.Ref.Database), TargetColumns: row.texts(),
		OnDelete: action(row.char()), OnUpdate: action(row.char()), OnDeleteColumns: row.texts(),
		Deferrable: row.bool(), Deferred: row.bool(), MatchFull: row.bool(),
		NotValid: row.bool(), NotEnforced: row.bool(), Period: row.bool(), Comment: row.text(),
	})
}

func action(code byte) catalog.Action {
	switch code {
	case 'r':
		return catalog.Restrict
	case 'c':
		return catalog.Cascade
	case 'n':
		return catalog.SetNull
	case 'd':
		return catalog.SetDefault
	default:
		return catalog.NoAction
	}
}
