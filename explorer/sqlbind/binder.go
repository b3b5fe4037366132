// Package sqlbind says what the names that sqlscope finds mean in a snapshot.
// Whatever a damaged cache cannot give is simply unknown.
package sqlbind

import (
	"strings"

	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
	"schematree/explorer/sqlscope"
	"schematree/metacache"
)

// Binder remembers the names that it has resolved. It is not safe for concurrent use.
type Binder struct {
	Snapshot *metacache.Snapshot
	Policy   catalog.Policy
	// Resolve finds the objects that a name means where the text stands.
	Resolve func(catalog.Name) ([]*catalog.Object, error)
	// Undescribed, if set, is told of each table whose columns were needed, and are not cached.
	Undescribed func(catalog.Ref)

	resolved map[string][]*catalog.Object
}

// Name gives each part of a dotted name its meaning.
func (b *Binder) Name(parts sqltext.Tokens) (catalog.Name, bool) {
	idents := make([]catalog.Ident, len(parts))
	for i, part := range parts {
		idents[i] = part.Ident()
	}
	name, err := b.Policy.NameOf(idents...)
	return name, err == nil
}

// Objects returns the objects of any but a rare kind that a dotted name means. They are shared.
func (b *Binder) Objects(parts sqltext.Tokens) ([]*catalog.Object, error) {
	var key strings.Builder
	for _, part := range parts {
		key.WriteString(part.Text + ".")
	}
	if found, known := b.resolved[key.String()]; known {
		return found, nil
	}
	name, ok := b.Name(parts)
	if !ok {
		return nil, nil
	}
	found, err := b.Resolve(name)
	if len(found) > 0 && found[0].Ref.Kind.IsRare() {
		found = nil // No query names one where it could name a table or a routine.
	}
	if b.resolved == nil {
		b.resolved = map[string][]*catalog.Object{}
	}
	if err == nil {
		b.resolved[key.String()] = found
	}
	return found, err
}

// Relation returns the table or view that a dotted name means, or nil.
func (b *Binder) Relation(parts sqltext.Tokens) *catalog.Object {
	if found, _ := b.Objects(parts); len(found) > 0 && found[0].Ref.Kind.IsRelation() {
		return found[0]
	}
	return nil
}

// Same reports whether two typed names are one.
func (b *Binder) Same(x, y catalog.Ident) bool {
	return b.Policy.Matches(x, b.Policy.Spelling(y))
}

// IsColumn is Policy.Matches, but some engines that ignore case do so beyond ASCII.
func (b *Binder) IsColumn(id catalog.Ident, name string) bool {
	return b.Policy.Matches(id, name) || b.Policy.Folding == catalog.IgnoreCase && strings.EqualFold(id.Text, name)
}

// ItemsNamed returns the FROM items that a column's qualifier may mean, the nearest first.
func (b *Binder) ItemsNamed(scope *sqlscope.Scope, qualifier sqltext.Tokens) []*sqlscope.FromItem {
	var found []*sqlscope.FromItem
	name := qualifier[len(qualifier)-1].Ident()
	for item := range scope.Visible() {
		if b.Same(name, item.Name) && (len(qualifier) == 1 || !item.Aliased && b.isSameRelation(qualifier, item.Table)) {
			found = append(found, item.FromItem)
		}
	}
	return found
}

func (b *Binder) isSameRelation(x, y sqltext.Tokens) bool {
	first, second := b.Relation(x), b.Relation(y)
	return first != nil && second != nil && first.Ref == second.Ref
}
