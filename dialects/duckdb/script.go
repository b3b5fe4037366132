package duckdb

import (
	"slices"
	"strings"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
)

// DatabaseSteps implements dialects.Scripter. Macros and defaults may leave out the
// schema that was in use when they were made, so each is on the search path meanwhile.
func (Dialect) DatabaseSteps(schemas []catalog.Schema) dialects.Steps {
	var statements []string
	searchPath, isCreated := []string{mainSchema}, map[string]bool{mainSchema: true}
	for _, schema := range schemas {
		levels := policy.SplitSchema(schema.Name)
		for i := range levels {
			if name := policy.JoinSchema(levels[:i+1]); !isCreated[name] {
				isCreated[name] = true
				statements = append(statements, "CREATE SCHEMA "+policy.QuoteSchema(name))
			}
		}
		// The search path takes no nested schema.
		if len(levels) == 1 && schema.Name != mainSchema {
			searchPath = append(searchPath, policy.QuoteSchema(schema.Name))
		}
	}
	if len(searchPath) == 1 {
		return dialects.Steps{Create: sqltext.Script(statements...)}
	}
	statements = append(statements, "SET search_path = "+sqltext.Literal(strings.Join(searchPath, ",")))
	return dialects.Steps{Create: sqltext.Script(statements...), Finish: sqltext.Script("SET search_path = 'main'")}
}

// Steps implements dialects.Scripter.
func (Dialect) Steps(object catalog.Description) dialects.Steps {
	ref, details := object.Object.Ref, &object.Details
	var needs []dialects.Need
	switch ref.Kind {
	case catalog.Table:
		for _, key := range object.Links.ForeignKeys {
			needs = append(needs, dialects.Need{Name: key.Target, Kinds: relationKinds})
		}
		details.Triggers = slices.Clone(details.Triggers)
		for i := range details.Triggers {
			details.Triggers[i].Definition = withoutDatabase(details.Triggers[i].Definition, &object)
		}
	case catalog.View:
		for _, use := range object.Links.Uses {
			needs = append(needs, dialects.Need{Name: use, Kinds: relationKinds})
		}
		details.Definition = withoutDatabase(details.Definition, &object)
	case catalog.Macro:
		if !keepOwnStatements(&object) {
			return dialects.Steps{}
		}
		details.Definition = withoutDatabase(details.Definition, &object)
	}
	// Growing the slice would take longer than all the rest.
	const bytesPerToken = 4
	tokens := make(sqltext.Tokens, 0, len(details.Definition)/bytesPerToken).Append(policy, details.Definition)
	steps := stepsOf(&object, tokens)
	steps.Needs = slices.Concat(needs, namedIn(tokens, ref))
	return steps
}

var (
	relationKinds = []catalog.Kind{catalog.Table, catalog.View}
	macroKinds    = []catalog.Kind{catalog.Macro}
)

// keepOwnStatements leaves a statement to the first of the overloads that it creates,
// and reports whether the macro has any left.
func keepOwnStatements(macro *catalog.Description) bool {
	text := macro.Details.Definition
	var own []string
	for rest := sqltext.Tokenize(policy, text); len(rest) > 0; {
		end := rest.Index(";")
		if firstSignature(rest[:end], text) == macro.Object.Ref.Signature {
			own = append(own, rest[:end].Source(text))
		}
		rest = rest.From(end + 1)
	}
	macro.Details.Definition = strings.Join(own, ";\n\n")
	return len(own) > 0
}

func firstSignature(statement sqltext.Tokens, text string) string {
	var parameters []string
	list, _ := statement.Group()
	for item := range list.Items() {
		parameters = append(parameters, item[:item.Index(":")].Source(text))
	}
	return strings.Join(parameters, ", ")
}

// namedIn returns the macros that a statement may call, and the relations that a macro may read.
func namedIn(statement sqltext.Tokens, owner catalog.Ref) (needs []dialects.Need) {
	need := func(kinds []catalog.Kind, path []string) {
		qualifier, name := path[:len(path)-1], path[len(path)-1]
		schemas := []string{policy.JoinSchema(qualifier)}
		if len(qualifier) == 0 {
			schemas = []string{owner.Schema, mainSchema}
		}
		for _, schema := range schemas {
			needs = append(needs, dialects.Need{Name: catalog.Relation{Database: owner.Database, Schema: schema, Name: name}, Kinds: kinds})
		}
	}
	tokens := statement.From(headLength(statement))
	for i, token := range tokens {
		// The engine prints a macro's name in lower case, and a keyword or a type in capitals.
		if token.IsName() && tokens.At(i+1).Is("(") && (token.Kind == sqltext.Quoted || catalog.Lower(token.Text) == token.Text) {
			path := []string{token.Ident().Text}
			// What looks like a qualifier may be the first argument: x.twice() is twice(x).
			need(macroKinds, path)
			for j := i; tokens.At(j - 1).Is("."); j -= 2 {
				path = slices.Insert(path, 0, tokens.At(j-2).Ident().Text)
				need(macroKinds, path)
			}
		}
	}
	if owner.Kind != catalog.Macro {
		return needs
	}
	for _, name := range sqltext.Relations(policy, tokens) {
		var path []string
		if name.Database != nil {
			path = append(path, name.Database.Text)
		}
		if name.Schema != nil {
			path = append(path, policy.SplitSchema(name.Schema.Text)...)
		}
		need(relationKinds, append(path, name.Object.Text))
	}
	return needs
}

// withoutDatabase takes the database's name, which is that of its file, off the names in a statement.
func withoutDatabase(statement string, owner *catalog.Description) string {
	database := owner.Object.Ref.Database
	tokens := sqltext.Tokenize(policy, statement)
	tokens = tokens.From(headLength(tokens))
	is := func(i int, name string) bool { return tokens.At(i).IsName() && policy.Matches(tokens[i].Ident(), name) }

	// A schema, a table or an alias may be called the same as the database.
	members, isSchema, isTable := []string{mainSchema}, false, false
	for _, relation := range append([]catalog.Relation{owner.Object.Ref.Relation()}, owner.Links.Uses...) {
		schema := policy.SplitSchema(relation.Schema)[0]
		members, isSchema = append(members, schema), isSchema || policy.Matches(catalog.Exactly(schema), database)
		if relation.Schema == mainSchema {
			members = append(members, relation.Name)
		}
	}
	for i := range tokens {
		isTable = isTable || is(i, database) && !tokens.At(i+1).Is(".")
	}

	var out strings.Builder
	done := 0
	for i, token := range tokens {
		if !is(i, database) || !tokens.At(i+1).Is(".") || tokens.At(i-1).Is(".") {
			continue
		}
		qualifiesMember := tokens.At(i+3).Is(".") && slices.ContainsFunc(members, func(member string) bool { return is(i+2, member) })
		if qualifiesMember || !isSchema && (!isTable || tokens.At(i-1).IsAny("from", "join", "into", "update")) {
			out.WriteString(statement[done:token.Start])
			done = tokens[i+1].End()
		}
	}
	return out.String() + statement[done:]
}
