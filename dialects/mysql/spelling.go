package mysql

import (
	"context"
	"maps"
	"slices"
	"strings"

	"schematree/dialects/catalog"
)

// spelling is how the catalog spells a relation and its columns.
type spelling struct {
	relation catalog.Relation
	columns  []string
}

// respellTargets gives the targets of links their catalog spelling. InnoDB may
// keep a key's target as it was typed, or in lower case.
func (r *reader) respellTargets(ctx context.Context, database string, objects []*catalog.Description) error {
	spellings := make(map[catalog.Relation]*spelling, len(objects))
	for _, object := range objects {
		if ref := object.Object.Ref; ref.Kind.IsRelation() {
			known := &spelling{ref.Relation(), make([]string, len(object.Details.Columns))}
			for i := range known.columns {
				known.columns[i] = object.Details.Columns[i].Name
			}
			spellings[r.fold(ref.Relation())] = known
		}
	}
	if err := r.readSpellings(ctx, database, objects, spellings); err != nil {
		return err
	}
	for _, object := range objects {
		for i := range object.Links.ForeignKeys {
			key := &object.Links.ForeignKeys[i]
			if target := spellings[r.fold(key.Target)]; target != nil {
				key.Target = target.relation
				respell(key.TargetColumns, target.columns)
			}
		}
	}
	return nil
}

// readSpellings adds the targets that were not read along with the objects.
func (r *reader) readSpellings(ctx context.Context, database string, objects []*catalog.Description, spellings map[catalog.Relation]*spelling) error {
	unread, byDatabase := map[catalog.Relation]bool{}, map[string][]string{}
	for _, object := range objects {
		for _, key := range object.Links.ForeignKeys {
			if target := r.fold(key.Target); spellings[target] == nil && !unread[target] {
				unread[target], byDatabase[target.Database] = true, append(byDatabase[target.Database], key.Target.Name)
			}
		}
	}
	var owner catalog.Relation
	var column string
	add := func() {
		if key := r.fold(owner); unread[key] {
			if spellings[key] == nil {
				spellings[key] = &spelling{relation: owner}
			}
			spellings[key].columns = append(spellings[key].columns, column)
		}
	}
	var statements []statement
	for _, name := range slices.Sorted(maps.Keys(byDatabase)) {
		text := query("spellings") + nameFilter("table_schema", []string{name}) + nameFilter("table_name", byDatabase[name])
		statements = append(statements, statement{sql: text, dest: []any{&owner.Database, &owner.Name, &column}, row: add})
	}
	// A target that is locked keeps the spelling that the key has for it.
	var w warnings
	if err := r.run(ctx, batch{database: database}, w.after(statements...)...); err != nil {
		return err
	}
	return w.failure
}

// fold makes the spellings of one relation equal.
func (r *reader) fold(relation catalog.Relation) catalog.Relation {
	if r.foldsNames {
		relation.Database, relation.Name = strings.ToLower(relation.Database), strings.ToLower(relation.Name)
	}
	return relation
}

func respell(names, spellings []string) {
	for i, name := range names {
		if match := slices.IndexFunc(spellings, func(spelt string) bool { return strings.EqualFold(spelt, name) }); match >= 0 {
			names[i] = spellings[match]
		}
	}
}
