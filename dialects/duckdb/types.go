package duckdb

import (
	"context"

	"schematree/dialects/catalog"
	"schematree/dialects/internal/filedb"
	"schematree/dialects/sqltext"
)

// readTypes has the engine print a value's type, since no catalog function says what a type stands for.
func (l *loader) readTypes(ctx context.Context) error {
	var (
		schema        int64
		name, comment string
		types         []relation
	)
	err := l.each(ctx, "types", func() {
		owner := l.schemas.byOID[schema]
		types = append(types, relation{owner.describe(catalog.Type, name, "", comment), owner})
	}, &schema, &name, &comment)
	if err != nil {
		return err
	}
	for _, t := range types {
		name := t.Object.Ref.Name
		var spelled string
		err := l.Each(ctx, "SELECT system.main.typeof(NULL::"+t.schema.fullName(name)+")", nil, []any{&spelled}, func() {})
		if ctx.Err() != nil {
			return filedb.Interrupted(ctx)
		}
		if err != nil {
			t.Details.Error = err.Error()
		}
		readMembers(&t.Details, spelled)
		l.add(t.Description, "CREATE TYPE "+t.schema.qualify(name)+" AS "+spelled)
	}
	return nil
}

// readMembers takes an enum's labels, or the fields of a struct or union, from the type's text.
func readMembers(details *catalog.Details, text string) {
	tokens := sqltext.Tokenize(policy, text)
	members, rest := tokens.Group()
	if len(rest) > 0 {
		return
	}
	for member := range members.Items() {
		switch name := member.At(0).Ident().Text; {
		case tokens[0].Is("enum"):
			details.Labels = append(details.Labels, name)
		case tokens[0].IsAny("struct", "union"):
			details.Columns = append(details.Columns, catalog.Column{Name: name, Type: member.From(1).Source(text), Nullable: true})
		}
	}
}
