// Package assist answers an editor's questions about SQL text from a snapshot.
// It works in byte offsets and reads no database. Whatever a damaged cache
// cannot give is simply unknown.
package assist

import (
	"slices"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
	"schematree/explorer/lookup"
	"schematree/explorer/sqlbind"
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

	cachedBinder *sqlbind.Binder
}

func (s *Schema) binder() *sqlbind.Binder {
	if s.cachedBinder == nil {
		note := func(ref catalog.Ref) { s.Undescribed = append(s.Undescribed, ref) }
		s.cachedBinder = &sqlbind.Binder{Snapshot: s.Snapshot, Policy: s.Policy, Resolve: s.Resolve, Undescribed: note}
	}
	return s.cachedBinder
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
	return s.binder().Relation(parts)
}

func (s *Schema) isLoose() bool {
	return s.Policy.Syntax.Has(catalog.LooseQualifiers)
}

// same reports whether two typed names are one.
func (s *Schema) same(a, b catalog.Ident) bool {
	return s.binder().Same(a, b)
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
