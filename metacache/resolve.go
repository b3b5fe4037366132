package metacache

import (
	"cmp"
	"slices"
	"strings"

	"schematree/dialects/catalog"
)

// Interpret decides whether a name begins with a database or with the outermost of nested schemas.
func (s *Snapshot) Interpret(policy catalog.Policy, name catalog.Name) catalog.Name {
	if name.Database != nil && s.ResolveDatabase(policy, *name.Database) == nil {
		return policy.WithoutDatabase(name)
	}
	return name
}

// ResolveDatabase finds the database that a typed name means, or nil.
func (s *Snapshot) ResolveDatabase(policy catalog.Policy, id catalog.Ident) *Database {
	if exact := s.Database(policy.Spelling(id)); exact != nil {
		return exact
	}
	if i := slices.IndexFunc(s.Databases, func(d *Database) bool { return policy.Matches(id, d.Name) }); i >= 0 {
		return s.Databases[i]
	}
	return nil
}

// Resolve finds the objects that a typed name means within the database: usually
// one, but all the overloads of a routine, and relations before other kinds of the
// same name. A name without a schema means its first match, along the search path
// and then by schema name. Failing those it means one of a rare kind, in a schema or else in none.
func (d *Database) Resolve(policy catalog.Policy, name catalog.Name) ([]*catalog.Object, error) {
	found, err := d.Namesakes(policy, name)
	return FirstMatch(found), err
}

// FirstMatch returns the first of some namesakes, with those that a name does not tell from it.
func FirstMatch(namesakes []*catalog.Object) []*catalog.Object {
	return slices.DeleteFunc(slices.Clone(namesakes), func(o *catalog.Object) bool {
		first := namesakes[0].Ref
		return o.Ref.Relation() != first.Relation() || o.Ref.Kind.IsRare() != first.Kind.IsRare() ||
			o.Ref.Kind.IsDatabaseLevel() != first.Kind.IsDatabaseLevel()
	})
}

// Namesakes returns all that a typed name could mean, the likeliest first.
func (d *Database) Namesakes(policy catalog.Policy, name catalog.Name) ([]*catalog.Object, error) {
	found, err := d.objects.Mentioning(nameTag(name.Object.Text), func(o *catalog.Object) bool {
		return policy.Matches(name.Object, o.Ref.Name) &&
			(name.Schema == nil || policy.Matches(*name.Schema, o.Ref.Schema) && !d.IsOwn(o.Ref)) &&
			(name.Signature == nil || (o.Ref.Kind.IsRoutine() || o.Ref.Signature != "") && sameSignature(*name.Signature, o.Ref.Signature))
	})
	spelling := policy.Spelling(name.Object)
	slices.SortStableFunc(found, func(a, b *catalog.Object) int {
		return cmp.Or(
			trueFirst(!a.Ref.Kind.IsRare(), !b.Ref.Kind.IsRare()),
			trueFirst(!d.IsOwn(a.Ref), !d.IsOwn(b.Ref)),
			cmp.Compare(d.placeOnPath(a.Ref.Schema), d.placeOnPath(b.Ref.Schema)),
			catalog.CompareNames(a.Ref.Schema, b.Ref.Schema),
			trueFirst(a.Ref.Name == spelling, b.Ref.Name == spelling),
			trueFirst(a.Ref.Kind.IsRelation(), b.Ref.Kind.IsRelation()),
		)
	})
	return found, err
}

func (d *Database) placeOnPath(schema string) int {
	if place := slices.Index(d.SearchPath, schema); place >= 0 {
		return place
	}
	return len(d.SearchPath)
}

func sameSignature(typed, stored string) bool {
	return strings.EqualFold(strings.ReplaceAll(typed, " ", ""), strings.ReplaceAll(stored, " ", ""))
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	default:
		return 1
	}
}
