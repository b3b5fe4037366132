// Package assist answers an editor's questions about SQL text from a snapshot.
// It works in byte offsets and reads no database. Whatever a damaged cache
// cannot give is simply unknown.
package assist

import (
	"slices"
	"strings"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
	"schematree/explorer/lookup"
	"schematree/explorer/lsp/sqlscope"
	"schematree/metacache"
)

// Schema is what the names of one request are resolved against. It is not safe for concurrent use.
type Schema struct {
	lookup.Catalog
	System dialects.SystemNames
	// Filtered says that the user's settings keep some schemas out of the snapshot.
	Filtered bool

	// Undescribed gathers the objects whose details were needed, and are not cached.
	Undescribed []catalog.Ref

	resolved map[string][]*catalog.Object
}

func (s *Schema) name(parts sqltext.Tokens) (catalog.Name, bool) {
	idents := make([]catalog.Ident, len(parts))
	for i, part := range parts {
		idents[i] = part.Ident()
	}
	name, err := s.Policy.NameOf(idents...)
	return name, err == nil
}

// resolve returns the objects of any kind that a dotted name means. They are shared.
func (s *Schema) resolve(parts sqltext.Tokens) ([]*catalog.Object, error) {
	var key strings.Builder
	for _, part := range parts {
		key.WriteString(part.Text + ".")
	}
	if found, known := s.resolved[key.String()]; known {
		return found, nil
	}
	found, err := s.lookUp(parts)
	if s.resolved == nil {
		s.resolved = map[string][]*catalog.Object{}
	}
	if err == nil {
		s.resolved[key.String()] = found
	}
	return found, err
}

func (s *Schema) lookUp(parts sqltext.Tokens) ([]*catalog.Object, error) {
	name, ok := s.name(parts)
	if !ok {
		return nil, nil
	}
	return s.Resolve(name)
}

// Definition is lookup's, and notes an object whose details are not cached.
func (s *Schema) Definition(ref catalog.Ref) (*lookup.Definition, error) {
	definition, err := s.Catalog.Definition(ref)
	if definition != nil && !definition.IsDescribed {
		s.Undescribed = append(s.Undescribed, ref)
	}
	return definition, err
}

// relation returns the table or view that a dotted name means, or nil.
func (s *Schema) relation(parts sqltext.Tokens) *catalog.Object {
	if found, _ := s.resolve(parts); len(found) > 0 && found[0].Ref.Kind.IsRelation() {
		return found[0]
	}
	return nil
}

func (s *Schema) isLoose() bool {
	return s.Policy.Syntax.Has(catalog.LooseQualifiers)
}

// same reports whether two typed names are one.
func (s *Schema) same(a, b catalog.Ident) bool {
	return s.Policy.Matches(a, s.Policy.Spelling(b))
}

// isColumn is Policy.Matches, but some engines that ignore case do so beyond ASCII.
func (s *Schema) isColumn(id catalog.Ident, name string) bool {
	return s.Policy.Matches(id, name) || s.Policy.Folding == catalog.IgnoreCase && strings.EqualFold(id.Text, name)
}

// schemaIn finds the schema that a typed name means, or nil.
func (s *Schema) schemaIn(db *metacache.Database, id catalog.Ident) *metacache.Schema {
	if exact := db.Schema(s.Policy.Spelling(id)); exact != nil {
		return exact
	}
	if i := slices.IndexFunc(db.Schemas, func(known metacache.Schema) bool { return s.Policy.Matches(id, known.Name) }); i >= 0 {
		return &db.Schemas[i]
	}
	return nil
}

// itemsNamed returns the FROM items that a column's qualifier may mean, the nearest first.
func (s *Schema) itemsNamed(scope *sqlscope.Scope, qualifier sqltext.Tokens) []*sqlscope.FromItem {
	var found []*sqlscope.FromItem
	name := qualifier[len(qualifier)-1].Ident()
	for item := range scope.Visible() {
		if s.same(name, item.Name) && (len(qualifier) == 1 || !item.Aliased && s.isSameRelation(qualifier, item.Table)) {
			found = append(found, item.FromItem)
		}
	}
	return found
}

func (s *Schema) isSameRelation(a, b sqltext.Tokens) bool {
	first, second := s.relation(a), s.relation(b)
	return first != nil && second != nil && first.Ref == second.Ref
}
