package duckdb

import (
	"context"
	"slices"
	"strings"

	"schematree/dialects/catalog"
	"schematree/dialects/internal/filedb"
	"schematree/dialects/sqltext"
)

// optionTwinComment is the comment on the second of a scalar and a table macro that are one object.
const optionTwinComment catalog.OptionName = "comment on the second macro"

// macro is one name with all its overloads, which a single statement creates.
type macro struct {
	oid                   int64
	schema, name, comment string
	table                 bool
	overloads             []overload
}

type overload struct {
	// parameters are SQL, and names are theirs without quotes.
	parameters, names []string
	body              string
}

func (l *loader) readMacros(ctx context.Context) error {
	var (
		macros       []macro
		row          macro
		names, types list
		body         string
	)
	err := l.each(ctx, "macros", func() {
		if len(macros) == 0 || macros[len(macros)-1].oid != row.oid {
			macros = append(macros, row)
		}
		parameters := make([]string, len(names))
		for i, name := range names {
			parameters[i] = strings.TrimSpace(policy.Quote(name) + " " + types[i])
		}
		m := &macros[len(macros)-1]
		m.overloads = append(m.overloads, overload{parameters, names, body})
	}, &row.oid, &row.schema, &row.name, &row.table, &row.comment, &names, &types, &body)
	if err != nil {
		return err
	}
	namesakes := map[string][]*schema{}
	for _, s := range l.schemas.all {
		namesakes[s.ownName] = append(namesakes[s.ownName], s)
	}
	type place struct {
		owner *schema
		name  string
		table bool
	}
	taken := map[place]bool{}
	for _, m := range macros {
		// Macros come with their schema's own name alone, which nested schemas may share.
		for i, owner := range namesakes[m.schema] {
			declared := l.declaredParameters(ctx, owner, m)
			if here := (place{owner, m.name, m.table}); !taken[here] && (declared != nil || i == len(namesakes[m.schema])-1) {
				taken[here] = true
				l.addMacro(owner, m, declared)
				break
			}
		}
		if ctx.Err() != nil {
			return filedb.Interrupted(ctx)
		}
	}
	return nil
}

// declaredParameters returns each overload's parameters with their defaults.
// The engine shows those in one place alone: its answer to a call that fits no overload.
func (l *loader) declaredParameters(ctx context.Context, owner *schema, m macro) []string {
	call := "DESCRIBE SELECT "
	if m.table {
		call += "* FROM "
	}
	var answer string
	probe := l.Session
	probe.Explain = func(ctx context.Context, err error) error {
		answer = err.Error()
		return explain(ctx, err)
	}
	_ = probe.Exec(ctx, call+owner.fullName(m.name)+`("no such parameter" := NULL)`)
	_, candidates, _ := strings.Cut(answer, "Candidate macros:")
	var declared []string
	for _, o := range m.overloads {
		_, next, found := strings.Cut(candidates, "\n\t")
		if !found {
			return nil
		}
		candidates = next[sqltext.Tokenize(policy, next).At(1).End():]
		// The parameters in the answer lack their quotes, so each is stepped over, and only its default is taken.
		parameters := slices.Clone(o.parameters)
		for i, name := range o.names {
			_, candidates, _ = strings.Cut(candidates, name)
			text := "(name" + candidates
			listed, _ := sqltext.Tokenize(policy, text).Group()
			item := slices.Collect(listed.Items())[0]
			if value := item.From(item.Index(":") + 2); len(value) > 0 {
				parameters[i] += " := " + value.Source(text)
			}
			candidates = strings.TrimPrefix(text[item[len(item)-1].End():], ", ")
		}
		declared = append(declared, strings.Join(parameters, ", "))
	}
	return declared
}

func (l *loader) addMacro(owner *schema, m macro, declared []string) {
	as, returns := " AS ", ""
	if m.table {
		as, returns = " AS TABLE ", "TABLE"
	}
	definitions := make([]string, len(m.overloads))
	for i, o := range m.overloads {
		parameters := strings.Join(o.parameters, ", ")
		if declared != nil {
			parameters = declared[i]
		}
		definitions[i] = "(" + parameters + ")" + as + o.body
	}
	statement := "CREATE MACRO " + owner.qualify(m.name) + strings.Join(definitions, ",\n    ")
	for _, o := range m.overloads {
		object := owner.describe(catalog.Macro, m.name, strings.Join(o.parameters, ", "), m.comment)
		if twin := l.macros[object.Object.Ref]; twin != nil {
			// A scalar and a table macro may share a name and parameters, and then are one object.
			twin.Details.Definition += ";\n\n" + statement
			if m.comment != "" {
				twin.Details.Options = []catalog.Option{{Name: optionTwinComment, Value: m.comment}}
			}
			continue
		}
		object.Details.Returns, l.macros[object.Object.Ref] = returns, object
		l.add(object, statement)
	}
}
