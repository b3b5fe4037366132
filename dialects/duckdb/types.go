package duckdb

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
)

// typesPerStatement bounds the width of the statement that spells types out.
const typesPerStatement = 200

func (l *loader) readSequences(ctx context.Context) error {
	var (
		schema, step, low, high int64
		name, comment           string
		cycle                   bool
	)
	return l.each(ctx, "sequences", func() {
		owner := l.schemas.byOID[schema]
		definition := fmt.Sprintf("CREATE SEQUENCE %s INCREMENT BY %d MINVALUE %d MAXVALUE %d", owner.qualify(name), step, low, high)
		if cycle {
			definition += " CYCLE"
		}
		l.add(owner.describe(catalog.Sequence, name, "", comment), definition)
	}, &schema, &name, &comment, &step, &low, &high, &cycle)
}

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
	for chunk := range slices.Chunk(types, typesPerStatement) {
		calls := make([]string, len(chunk))
		for i, t := range chunk {
			calls[i] = "system.main.typeof(NULL::" + t.schema.fullName(t.Object.Ref.Name) + ")"
		}
		var spelled list
		if err := l.Each(ctx, "SELECT ["+strings.Join(calls, ", ")+"]", nil, []any{&spelled}, func() {}); err != nil {
			return err
		}
		for i, t := range chunk {
			readMembers(&t.Details, spelled[i])
			l.add(t.Description, "CREATE TYPE "+t.schema.qualify(t.Object.Ref.Name)+" AS "+spelled[i])
		}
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
