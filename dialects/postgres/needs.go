package postgres

import (
	"cmp"
	"slices"
	"strings"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
)

// The kinds that a name may mean, by where it stands.
var (
	relationKinds = []catalog.Kind{catalog.Table, catalog.ForeignTable, catalog.View, catalog.MaterializedView, catalog.Sequence}
	typeKinds     = append([]catalog.Kind{catalog.Type}, relationKinds...)
	routineKinds  = []catalog.Kind{catalog.Function, catalog.Procedure}
	collationKind = []catalog.Kind{catalog.Collation}
)

// needs finds in an object's text the names that its first statements rely on. The server
// prints that text regularly: a name is qualified unless it is in public or the server's own.
type needs struct {
	database   string
	found      []dialects.Need
	deferrable bool
	// tokens is used again for each text.
	tokens sqltext.Tokens
}

func hasDeferrable(found []dialects.Need) bool {
	return slices.ContainsFunc(found, func(need dialects.Need) bool { return need.Deferrable })
}

func (s *script) needs() []dialects.Need {
	n := needs{database: s.Ref.Database}
	var types []string
	for _, c := range s.Columns {
		if !slices.Contains(types, c.Type) {
			types = append(types, c.Type)
			n.inNames(c.Type, typeKinds)
		}
		n.inNames(c.Collation, collationKind)
		n.inExpression(c.Generated)
	}
	for _, name := range []catalog.OptionName{optionOfType, optionBaseType, optionCollation, optionServer, optionAccessMethod, optionRequires} {
		n.inNames(s.option(name), allKinds)
	}
	for _, parent := range s.Inherits {
		n.add(parent, relationKinds)
	}
	if parent := s.object.Object.Parent; parent != nil {
		n.add(*parent, relationKinds)
	}
	n.inExpression(s.PartitionKey)
	n.inExpression(s.PartitionBound)

	switch kind := s.Ref.Kind; {
	case kind == catalog.Extension || kind == catalog.DefaultPrivileges:
		n.inSchemaClause(s.Definition)
	case kind.IsRare() || s.option(optionCategory) == categoryAggregate:
		// An operator family may have its class's name, and a dictionary that of a configuration.
		earlier := creationOrder[:max(slices.Index(creationOrder, kind), 0)]
		n.inNames(s.Definition, slices.Concat(earlier, typeKinds, routineKinds))
	case kind.IsRoutine():
		header, body := cutParsedBody(s.Definition)
		n.inHeader(header)
		n.deferrable = true
		n.inBody(body)
	case isView(kind):
		n.deferrable = kind == catalog.View
		n.inExpression(s.Definition)
		for _, used := range s.object.Links.Uses {
			n.add(used, relationKinds)
		}
		if s.selectsFromItself() {
			n.add(s.Ref.Relation(), relationKinds)
		}
	case kind == catalog.Sequence && s.option(optionIdentity) != "":
		// Its table creates it.
		n.inNames(s.option(optionOwnedBy), []catalog.Kind{catalog.Table, catalog.ForeignTable})
	case isType(kind):
		n.deferrable = true
		n.inNames(s.option(optionSettings), allKinds)
		n.inExpression(s.option(optionDefault))
	case kind.IsRelation():
		n.inTable(s.Details)
	}
	return n.found
}

// selectsFromItself reports what CREATE OR REPLACE VIEW allows, and the catalog does not record.
func (s *script) selectsFromItself() bool {
	if !strings.Contains(s.Definition, s.Ref.Name) {
		return false
	}
	return slices.ContainsFunc(sqltext.Relations(policy, sqltext.Tokenize(policy, s.Definition)), func(name catalog.Name) bool {
		schema := cmp.Or(name.Schema, &catalog.Ident{Text: publicSchema})
		return policy.Matches(name.Object, s.Ref.Name) && policy.Matches(*schema, s.Ref.Schema)
	})
}

func (n *needs) inTable(table *catalog.Details) {
	for _, c := range table.Constraints {
		n.deferrable = c.Kind == catalog.Check
		n.inExpression(c.Definition)
	}
	n.deferrable = true
	for _, c := range table.Columns {
		n.inExpression(c.Default)
	}
}

func (n *needs) add(name catalog.Relation, kinds []catalog.Kind) {
	name.Database = n.database
	n.found = append(n.found, dialects.Need{Name: name, Kinds: kinds, Deferrable: n.deferrable})
}

// eachName adds the names of a text, each with the kinds that its surroundings allow, if any.
func (n *needs) eachName(text string, kindsOf func(before, after sqltext.Token) []catalog.Kind) {
	if text == "" {
		return
	}
	n.tokens = n.tokens[:0].Append(policy, text)
	var literals, relations []string
	for i := 0; i < len(n.tokens); i++ {
		token, before := n.tokens[i], n.tokens.At(i-1)
		switch {
		case token.Kind != sqltext.String || !n.tokens.At(i+1).Is("::"):
		case n.tokens.At(i + 2).Is("regclass"):
			relations = append(relations, token.Ident().Text)
		case isNamingType(n.tokens.At(i + 2)):
			literals = append(literals, token.Ident().Text)
		}
		if !token.IsName() {
			continue
		}
		name := catalog.Relation{Schema: publicSchema, Name: policy.Spelling(token.Ident())}
		isQualified := n.tokens.At(i+1).Is(".") && n.tokens.At(i+2).IsName()
		if isQualified {
			i += 2
			name = catalog.Relation{Schema: name.Name, Name: policy.Spelling(n.tokens[i].Ident())}
		}
		kinds := kindsOf(before, n.tokens.At(i+1))
		if len(kinds) == 0 {
			continue
		}
		n.add(name, kinds)
		if !isQualified && slices.Contains(kinds, catalog.Language) {
			// It may belong to no schema.
			n.add(catalog.Relation{Name: name.Name}, kinds)
		}
	}
	for _, names := range literals {
		n.inNames(names, allKinds)
	}
	for _, name := range relations {
		first := len(n.found)
		n.inNames(name, typeKinds)
		for i := first; i < len(n.found); i++ {
			n.found[i].MayBeIndex = !strings.HasPrefix(name, "pg_")
		}
	}
}

// isNamingType reports whether a constant of this type is a name, as that of regtype is.
func isNamingType(typ sqltext.Token) bool {
	return typ.IsAny("regtype", "regproc", "regprocedure", "regconfig", "regdictionary", "regcollation")
}

func (n *needs) inNames(text string, kinds []catalog.Kind) {
	n.eachName(text, func(_, _ sqltext.Token) []catalog.Kind { return kinds })
}

// expressionKinds passes over the names of columns.
func expressionKinds(before, after sqltext.Token) []catalog.Kind {
	switch {
	case before.Is("::"):
		return typeKinds
	case before.Is("COLLATE"):
		return collationKind
	case after.Is("("):
		return routineKinds
	default:
		return nil
	}
}

func (n *needs) inExpression(text string) {
	n.eachName(text, expressionKinds)
}

// inBody takes any name for a relation's, as the catalog does not say which ones a body reads.
func (n *needs) inBody(text string) {
	n.eachName(text, func(before, after sqltext.Token) []catalog.Kind {
		return slices.Concat(expressionKinds(before, after), relationKinds)
	})
}

// inHeader finds a routine's types, defaults, language and support function.
func (n *needs) inHeader(text string) {
	n.eachName(text, func(before, after sqltext.Token) []catalog.Kind {
		isParameter := before.IsAny("(", ",", "IN", "OUT", "INOUT", "VARIADIC") && after.IsName() && !after.Is("DEFAULT")
		switch {
		case isParameter || before.IsAny("FUNCTION", "PROCEDURE"):
			return nil
		case before.Is("LANGUAGE"):
			return []catalog.Kind{catalog.Language}
		case before.Is("SUPPORT"):
			return routineKinds
		default:
			return slices.Concat(expressionKinds(before, after), typeKinds)
		}
	})
}

// inSchemaClause finds where an extension or default privileges are installed.
func (n *needs) inSchemaClause(text string) {
	tokens := sqltext.Tokenize(policy, text)
	if last := len(tokens) - 1; tokens.At(last - 1).Is("SCHEMA") {
		n.add(catalog.Relation{Schema: policy.Spelling(tokens[last].Ident())}, nil)
	}
}
