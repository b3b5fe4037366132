package assist

import (
	"slices"

	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
	"schematree/explorer/sqlscope"
)

// Subject is what a name in the text stands for. It is empty if that is not known.
type Subject struct {
	Name sqltext.Token
	// Objects is one object, or the overloads of a routine.
	Objects []*catalog.Object
	// Column is set where the name is a column of the object.
	Column string
	// CTE is set where the name is a common table expression.
	CTE *sqlscope.CTE

	// derived is the subquery or common table expression that the name stands for.
	derived *sqlscope.FromItem
}

// SubjectAt resolves the name at an offset.
func (s *Schema) SubjectAt(finder *sqlscope.Finder, text string, offset int) Subject {
	name, ok := finder.NameAt(s.Policy, text, offset)
	if !ok {
		return Subject{}
	}
	subject := Subject{Name: name.Token()}
	parts, isLast := name.Parts[:name.Part+1], name.Part == len(name.Parts)-1
	switch {
	case name.Role == sqlscope.Table && isLast:
		return s.withItem(subject, name.FromItem)
	case name.Role == sqlscope.Call && isLast:
		found, _ := s.binder().Objects(parts)
		subject.Objects = slices.DeleteFunc(slices.Clone(found), func(o *catalog.Object) bool { return !o.Ref.Kind.IsRoutine() })
	case name.Role == sqlscope.Value:
		column, isColumn := s.binder().Resolver().Find(name.Scope, parts)
		if items := s.binder().ItemsNamed(name.Scope, parts); len(items) > 0 && (!isLast || !isColumn) {
			return s.withItem(subject, items[0])
		}
		if column.Origin != nil {
			subject.Objects, subject.Column = []*catalog.Object{column.Table}, column.Origin.Name
		}
	}
	return subject
}

func (s *Schema) withItem(subject Subject, item *sqlscope.FromItem) Subject {
	if item.Query != nil {
		subject.CTE, subject.derived = item.CTE, item
	} else if object := s.relation(item.Table); object != nil {
		subject.Objects = []*catalog.Object{object}
	}
	return subject
}

// FindInDDL returns where an object's DDL names it or, if one is given, defines
// its column. Failing that it returns the start.
func (s *Schema) FindInDDL(ddl, object, column string) sqltext.Token {
	tokens := sqltext.Tokenize(s.Policy, ddl)
	names := func(i int, name string) bool {
		return tokens[i].IsName() && s.Policy.Matches(tokens[i].Ident(), name) && !tokens.At(i+1).Is(".")
	}
	var found sqltext.Token
	depth, mentioned := 0, false
	for i, token := range tokens {
		switch {
		case token.Is("("):
			depth++
		case token.Is(")"):
			depth--
		case found.Kind == sqltext.End:
			if names(i, object) {
				found = token
			}
		case !names(i, column):
		case depth == 1 && tokens[i-1].IsAny("(", ","):
			return token
		case !mentioned:
			found, mentioned = token, true
		}
	}
	return found
}
