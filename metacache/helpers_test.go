package metacache_test

import (
	"slices"
	"testing"
	"time"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
	"schematree/metacache"
)

const ttl = 12 * time.Hour

var noon = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func ref(schema string, kind catalog.Kind, name string) catalog.Ref {
	return catalog.Ref{Database: "shop", Schema: schema, Kind: kind, Name: name}
}

var (
	customers = ref("public", catalog.Table, "customers")
	orders    = ref("public", catalog.Table, "orders")
	big       = ref("public", catalog.View, "big")
	total     = ref("public", catalog.Function, "total")
	audits    = ref("ops", catalog.Table, "audits")
	recent    = ref("ops", catalog.View, "recent")
)

func shopObjects() []catalog.Description {
	return []catalog.Description{
		fake.Object(customers, "id"),
		fake.Referring(fake.Object(orders, "id", "customer_id"), "customer_id", customers),
		fake.Object(big, "id"),
		fake.Object(total),
		fake.Referring(fake.Object(audits, "order_id"), "order_id", orders),
		fake.Object(recent, "id"),
	}
}

// listed returns a snapshot of the database "shop" with empty, unloaded schemas.
func listed(schemas ...string) *metacache.Snapshot {
	s := metacache.New(false).SetDatabases([]catalog.Database{{Name: "shop", Current: true}})
	var entries []catalog.Schema
	for _, name := range schemas {
		entries = append(entries, catalog.Schema{Name: name})
	}
	return s.With(must(s.Database("shop").SetSchemas(catalog.Schemas{All: entries, SearchPath: []string{"public"}})))
}

// complete returns a snapshot in which objects were read in full at noon.
func complete(objects ...catalog.Description) *metacache.Snapshot {
	var schemas []string
	var listing []catalog.Object
	var reading metacache.Reading
	var links []catalog.Links
	for _, object := range objects {
		object.Details.Ref, object.Links.Ref = object.Object.Ref, object.Object.Ref
		schemas, listing = append(schemas, object.Object.Ref.Schema), append(listing, object.Object)
		reading.Asked, reading.Found = append(reading.Asked, object.Object.Ref), append(reading.Found, object.Details)
		links = append(links, object.Links)
	}
	slices.Sort(schemas)
	s := listed(slices.Compact(schemas)...)
	d := s.Database("shop")
	d = merge(d, metacache.Listing{Selection: selection(d.SchemaNames()), Objects: listing, Lists: metacache.BothLists})
	d = must(must(d.SetDetails(reading, nil, d)).SetLinks(reading.Asked, links, d))
	return s.With(d.WithCompleteLinks(noon).ReadBy("1", noon).Finish(noon))
}

func selection(schemas []string, kinds ...catalog.Kind) catalog.Selection {
	return catalog.Selection{Database: "shop", Schemas: schemas, Kinds: kinds}
}

func merge(d *metacache.Database, listing metacache.Listing) *metacache.Database {
	merged, _, err := d.MergeObjects(listing, nil)
	return must(merged, err)
}

func objects(refs ...catalog.Ref) (list []catalog.Object) {
	for _, ref := range refs {
		list = append(list, catalog.Object{Ref: ref})
	}
	return list
}

func wantObjects(t *testing.T, d *metacache.Database, want ...catalog.Ref) {
	t.Helper()
	var got []catalog.Ref
	for _, schema := range d.Schemas {
		for _, group := range schema.Groups {
			for _, object := range must(d.Objects(schema.Name, group.Kind)) {
				got = append(got, object.Ref)
			}
		}
	}
	slices.SortFunc(want, catalog.CompareRefs)
	if size, _ := d.Size(); !slices.Equal(got, want) || size != len(want) {
		t.Errorf("%d objects %v, want %v", size, got, want)
	}
}
