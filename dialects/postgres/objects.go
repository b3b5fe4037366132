package postgres

import (
	"context"
	"slices"

	"schematree/dialects/catalog"
)

// kindOf translates pg_class.relkind, with the letters that the queries add for types and routines.
func kindOf(code byte) catalog.Kind {
	switch code {
	case 'v':
		return catalog.View
	case 'm':
		return catalog.MaterializedView
	case 'f':
		return catalog.ForeignTable
	case 'S':
		return catalog.Sequence
	case 'c', 'T':
		return catalog.Type
	case 'F':
		return catalog.Function
	case 'P':
		return catalog.Procedure
	default:
		return catalog.Table
	}
}

// ref reads a schema, a kind, a name and a signature.
func (r *row) ref(database string) catalog.Ref {
	return catalog.Ref{Database: database, Schema: r.text(), Kind: kindOf(r.char()), Name: r.text(), Signature: r.text()}
}

// listed is an object with its place in the catalogs.
type listed struct {
	catalog.Object
	id oid
	// fields is the relation that holds a composite type's fields.
	fields oid
}

func (r *reader) Objects(ctx context.Context, selection catalog.Selection) ([]catalog.Object, error) {
	var objects []catalog.Object
	err := r.read(ctx, selection.Database, scanning, func(p *pipeline) {
		p.list(selection, func(found listed) { objects = append(objects, found.Object) })
	})
	return objects, r.target.readError(ctx, err)
}

// list queues the queries that find the selected objects.
func (p *pipeline) list(selection catalog.Selection, yield func(listed)) {
	selected := selection.Filter()
	scan := func(row *row) {
		var found listed
		found.Ref, found.id, found.fields = row.ref(selection.Database), row.oid(), row.oid()
		found.Comment, found.Rows = row.text(), row.int()
		if parent := row.texts(); len(parent) == 2 {
			found.Parent = &catalog.Relation{Database: selection.Database, Schema: parent[0], Name: parent[1]}
		}
		if selected(found.Ref) {
			yield(found)
		}
	}
	wants := func(is func(catalog.Kind) bool) bool {
		return len(selection.Kinds) == 0 || slices.ContainsFunc(selection.Kinds, is)
	}
	var schemas []byte
	if len(selection.Schemas) > 0 {
		schemas = textArray(selection.Schemas)
	}
	name := optional(selection.Name)
	if wants(inClass) || wants(isType) {
		p.add(query("list_relations"), scan, schemas, name)
	}
	if wants(isType) {
		p.add(query("list_types"), scan, schemas, name)
	}
	if wants(catalog.Kind.IsRoutine) {
		p.addPrinting(query("list_routines"), scan, schemas, name)
	}
}

// inClass reports whether pg_class holds objects of this kind.
func inClass(kind catalog.Kind) bool {
	return kind.IsRelation() || kind == catalog.Sequence
}

func isType(kind catalog.Kind) bool {
	return kind == catalog.Type
}

func isView(kind catalog.Kind) bool {
	return kind == catalog.View || kind == catalog.MaterializedView
}

// nameArrays are the two arguments by which a query finds the objects of some
// kinds: their schemas and their names. It returns nil if there are none.
func nameArrays(refs []catalog.Ref, wanted func(catalog.Kind) bool) [][]byte {
	var schemas, names []string
	for _, ref := range refs {
		if wanted(ref.Kind) {
			schemas, names = append(schemas, ref.Schema), append(names, ref.Name)
		}
	}
	if names == nil {
		return nil
	}
	return [][]byte{textArray(schemas), textArray(names)}
}

// relation reads a schema and a name.
func (r *row) relation(database string) catalog.Relation {
	return catalog.Relation{Database: database, Schema: r.text(), Name: r.text()}
}
