package search

import (
	"context"

	"schematree/dialects/catalog"
	"schematree/metacache"
)

// objects is the listing of one database, in the snapshot's order.
type objects struct {
	list                                 []object
	groups                               []group
	names, comments, schemas, signatures dictionary
}

type object struct {
	name, comment, signature textID
	group                    uint32
}

// group is what many objects have in common, so that a query ranks it once.
type group struct {
	// qualifier is the schema, or the database where the schema has no name. It is empty where there is no schema.
	qualifier, schema textID
	kind              catalog.Kind
	partition, member bool
}

func indexObjects(ctx context.Context, d *metacache.Database) (*objects, error) {
	listed, _ := d.Size()
	o := &objects{list: make([]object, 0, min(listed, maxPresized))}
	names, comments, schemas, signatures := newInterner(), newInterner(), newInterner(), newInterner()
	groups := map[group]uint32{}
	err := d.ScanObjects(func(listing *catalog.Object) error {
		ref := &listing.Ref
		g := group{
			qualifier: schemas.id(qualifierOf(*ref)), schema: schemas.id(ref.Schema), kind: ref.Kind,
			partition: listing.Parent != nil, member: listing.Extension != "",
		}
		o.list = append(o.list, object{
			name: names.id(ref.Name), comment: comments.id(listing.Comment), signature: signatures.id(ref.Signature),
			group: placeIn(&o.groups, groups, g),
		})
		return ctx.Err()
	})
	o.names, o.comments, o.schemas, o.signatures = names.dictionary(), comments.dictionary(), schemas.dictionary(), signatures.dictionary()
	return o, err
}

// maxPresized keeps a stored count from deciding how much is allocated.
const maxPresized = 1 << 18

// placeIn returns the place of value in list, to which it is added if it is new.
func placeIn[V comparable](list *[]V, places map[V]uint32, value V) uint32 {
	place, known := places[value]
	if !known {
		place = uint32(len(*list))
		places[value], *list = place, append(*list, value)
	}
	return place
}

func qualifierOf(ref catalog.Ref) string {
	if ref.Schema == "" && !ref.Kind.IsDatabaseLevel() {
		return ref.Database
	}
	return ref.Schema
}

func (o *objects) ref(database string, place uint32) catalog.Ref {
	object := &o.list[place]
	group := &o.groups[object.group]
	return catalog.Ref{
		Database: database, Schema: o.schemas.text(group.schema).spelled, Kind: group.kind,
		Name: o.names.text(object.name).spelled, Signature: o.signatures.text(object.signature).spelled,
	}
}

func (o *objects) name(place uint32) text {
	return o.names.text(o.list[place].name)
}

// advanceTo moves place on to an object, for a scan of another layer that goes in the same order.
func (o *objects) advanceTo(place *uint32, ref catalog.Ref) error {
	for ; int(*place) < len(o.list); *place++ {
		if o.name(*place).spelled == ref.Name && o.ref(ref.Database, *place) == ref {
			return nil
		}
	}
	return metacache.ErrDamaged
}
