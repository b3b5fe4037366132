package metacache

import (
	"slices"

	"schematree/dialects/catalog"
	"schematree/metacache/pages"
)

// Stored is a snapshot less its pages: the part that a manifest holds.
type Stored struct {
	Current   string           `cbor:"1,keyasint,omitempty"`
	Databases []StoredDatabase `cbor:"2,keyasint,omitempty"`
	Server    catalog.ServerID `cbor:"3,keyasint,omitempty"`
}

// StoredDatabase is a database's outline, and the payloads that hold the rest.
type StoredDatabase struct {
	Outline Outline       `cbor:"1,keyasint"`
	Objects pages.Payload `cbor:"2,keyasint,omitzero"`
	Details pages.Payload `cbor:"3,keyasint,omitzero"`
	Names   pages.Payload `cbor:"4,keyasint,omitzero"`
	Links   pages.Payload `cbor:"5,keyasint,omitzero"`
	Sizes   pages.Payload `cbor:"6,keyasint,omitzero"`
}

// Payloads lists the payloads that the snapshot needs.
func (s *Stored) Payloads() []pages.Payload {
	var payloads []pages.Payload
	for _, d := range s.Databases {
		payloads = append(payloads, d.Objects, d.Details, d.Names, d.Links, d.Sizes)
	}
	return slices.DeleteFunc(payloads, func(p pages.Payload) bool { return p.Rows == 0 })
}

// Store hands each table to write, which returns the payload that holds it.
func (s *Snapshot) Store(write func(pages.Storable) (pages.Payload, error)) (Stored, error) {
	stored := Stored{Current: s.Current, Server: s.Server}
	for _, d := range s.Databases {
		var payloads [5]pages.Payload
		for i, table := range d.tables() {
			var err error
			if payloads[i], err = write(table); err != nil {
				return Stored{}, err
			}
		}
		stored.Databases = append(stored.Databases, StoredDatabase{d.Outline, payloads[0], payloads[1], payloads[2], payloads[3], payloads[4]})
	}
	return stored, nil
}

// Restore returns a stored snapshot as a successor of s. It reads no payload.
func (s *Snapshot) Restore(stored Stored, open func(pages.Payload) pages.PayloadReader) *Snapshot {
	next := &Snapshot{Listed: true, Current: stored.Current, Server: stored.Server, prefetchAll: s.prefetchAll, caches: s.caches}
	for _, d := range stored.Databases {
		next.Databases = append(next.Databases, &Database{
			Outline: d.Outline,
			caches:  s.caches,
			objects: s.caches.objects.Open(d.Objects, open(d.Objects)),
			details: s.caches.details.Open(d.Details, open(d.Details)),
			names:   s.caches.names.Open(d.Names, open(d.Names)),
			links:   s.caches.links.Open(d.Links, open(d.Links)),
			sizes:   s.caches.sizes.Open(d.Sizes, open(d.Sizes)),
		})
	}
	return next
}

func (d *Database) tables() []pages.Storable {
	return []pages.Storable{d.objects, d.details, d.names, d.links, d.sizes}
}

// Damaged reports whether any part of the database has failed to read.
func (d *Database) Damaged() bool {
	return slices.ContainsFunc(d.tables(), pages.Storable.Damaged)
}

// Verify checks every stored page against its hash, so that Damaged knows.
func (s *Snapshot) Verify() {
	for _, d := range s.Databases {
		for _, table := range d.tables() {
			_, _ = table.Bytes() // The table remembers a failure.
		}
	}
}

// WithoutLostDatabases blanks the databases that are damaged and cannot be
// entered. They can be neither read again nor stored.
func (s *Snapshot) WithoutLostDatabases() *Snapshot {
	return s.withEach(func(d *Database) *Database {
		if d.Denied == "" || !d.Damaged() {
			return d
		}
		blank := d.Blank()
		blank.Denied, blank.Barred = d.Denied, d.Barred
		return blank
	})
}
