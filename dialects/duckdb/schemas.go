package duckdb

import (
	"context"
	"slices"

	"schematree/dialects/catalog"
	"schematree/dialects/internal/sqlrows"
)

// schema is one schema while a file is read.
type schema struct {
	// Schema's name is, for a nested schema, its whole path.
	catalog.Schema
	database string
	ownName  string
	parent   *schema
	// relations and children are keyed by lower-case names.
	relations map[string]*catalog.Description
	children  map[string]*schema
}

// schemaSet is every schema of a database.
type schemaSet struct {
	// root stands for the database: its children are the outermost schemas.
	root  *schema
	all   []*schema
	byOID map[int64]*schema
}

func readSchemas(ctx context.Context, session sqlrows.Session) (*schemaSet, error) {
	newSchema := func(name, comment string) *schema {
		return &schema{
			Schema: catalog.Schema{Name: name, Comment: comment}, database: session.Database, ownName: name,
			relations: map[string]*catalog.Description{}, children: map[string]*schema{},
		}
	}
	set := &schemaSet{root: newSchema("", "")}
	set.byOID = map[int64]*schema{0: set.root}
	var (
		oid, parent   int64
		name, comment string
		parents       []int64
	)
	err := session.Each(ctx, query("schemas"), []any{session.Database}, []any{&oid, &parent, &name, &comment}, func() {
		set.byOID[oid] = newSchema(name, comment)
		set.all, parents = append(set.all, set.byOID[oid]), append(parents, parent)
	})
	if err != nil {
		return nil, err
	}
	for i, s := range set.all {
		s.parent = set.byOID[parents[i]]
		s.parent.children[catalog.Lower(s.ownName)] = s
	}
	for _, s := range set.all {
		s.Name = policy.JoinSchema(s.path())
	}
	return set, nil
}

func (set *schemaSet) named(name string) *schema {
	if i := slices.IndexFunc(set.all, func(s *schema) bool { return s.Name == name }); i >= 0 {
		return set.all[i]
	}
	return nil
}

// path is the names of the schema's levels, the outermost first.
func (s *schema) path() []string {
	var parts []string
	for ; s.parent != nil; s = s.parent {
		parts = append(parts, s.ownName)
	}
	slices.Reverse(parts)
	return parts
}

// qualify names an object as SQL, for use within its database.
func (s *schema) qualify(name string) string {
	return policy.Qualify(catalog.Relation{Schema: s.Name, Name: name})
}

// fullName names an object beyond doubt: a schema may be called the same as its database.
func (s *schema) fullName(name string) string {
	return policy.AlwaysQuote(s.database) + "." + s.qualify(name)
}

func (s *schema) relation(name string) catalog.Relation {
	return catalog.Relation{Database: s.database, Schema: s.Name, Name: name}
}

// find returns a table or view, or nil. A nil schema has none.
func (s *schema) find(name string) *catalog.Description {
	if s == nil {
		return nil
	}
	return s.relations[catalog.Lower(name)]
}

// child returns a schema directly within s, or nil. A nil schema has none.
func (s *schema) child(name string) *schema {
	if s == nil {
		return nil
	}
	return s.children[catalog.Lower(name)]
}

// below returns the schema at a joined name within s, or nil.
func (s *schema) below(name string) *schema {
	for _, level := range policy.SplitSchema(name) {
		s = s.child(level)
	}
	return s
}

func (s *schema) describe(kind catalog.Kind, name, signature, comment string) *catalog.Description {
	ref := s.relation(name).As(kind)
	ref.Signature = signature
	object := catalog.NewDescription(ref)
	object.Object.Comment = comment
	return object
}
