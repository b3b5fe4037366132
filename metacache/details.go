package metacache

import (
	"cmp"
	"slices"

	"schematree/dialects/catalog"
	"schematree/metacache/pages"
)

// Reading is a reader's answer to a request for details.
type Reading struct {
	Asked []catalog.Ref
	// Found lacks the objects that are gone.
	Found []catalog.Details
}

// FillDetails adds details where they are missing, and replaces none.
func (d *Database) FillDetails(reading Reading) (*Database, error) {
	markers := ObjectMarkers{}
	var missing []catalog.Ref
	for _, ref := range reading.Asked {
		object, details, err := d.lookUp(ref)
		if err != nil {
			return nil, err
		}
		if object != nil && details == nil {
			missing, markers[ref] = append(missing, ref), object.Marker
		}
	}
	return d.SetDetails(Reading{Asked: missing, Found: reading.Found}, markers, d)
}

// SetDetails replaces the details of the objects asked for, and drops those
// objects that are gone. markers holds those of their listings, or is nil. An
// object gets its marker only if its details were read under the same one. One
// whose text was blocked gets none, and keeps the text that it has in previous.
func (d *Database) SetDetails(reading Reading, markers ObjectMarkers, previous *Database) (*Database, error) {
	found := make(map[catalog.Ref]*catalog.Details, len(reading.Found))
	for i := range reading.Found {
		found[reading.Found[i].Ref] = &reading.Found[i]
	}
	var before []*catalog.Object
	var after []catalog.Object
	puts := make([]catalog.Details, 0, len(found))
	names := make([]ColumnNames, 0, len(found))
	for _, ref := range reading.Asked {
		object, err := d.objects.Get(ref)
		if err != nil {
			return nil, err
		}
		details, marker := found[ref], markers[ref]
		switch {
		case object == nil:
			continue
		case details == nil:
			before = append(before, object)
			continue
		case details.Blocked:
			details, marker = previous.withPreviousText(details), 0
		case details.Marker != marker:
			marker = 0
		}
		puts, names = append(puts, *details), append(names, namesOf(details))
		puts[len(puts)-1].Marker = 0
		listed := *object
		listed.Marker = marker
		if details.BlockedWhole {
			previous.copyPreviousListing(&listed)
		}
		if listed != *object {
			before, after = append(before, object), append(after, listed)
		}
	}

	edited, err := d.editObjects(before, after)
	if err != nil || len(puts) == 0 {
		return edited, err
	}
	next := edited.clone()
	next.Unmarked = false
	for i := range puts {
		next.NoneWithheld = next.NoneWithheld && !puts[i].IsWithheld() && puts[i].Omitted == ""
	}
	var errDetails, errNames error
	next.details, errDetails = edited.details.Edit(puts, nil)
	next.names, errNames = edited.names.Edit(names, nil)
	if err := cmp.Or(errDetails, errNames); err != nil {
		return nil, err
	}
	return next, nil
}

// withPreviousText fills blocked text from d's copy of the object, if it can be read.
func (d *Database) withPreviousText(blocked *catalog.Details) *catalog.Details {
	old, _ := d.details.Get(blocked.Ref)
	if old == nil {
		return blocked
	}
	filled := blocked.WithTextOf(old)
	filled.TextFrom = d.CheckedAt
	if old.Blocked {
		filled.TextFrom = old.TextFrom
	}
	return &filled
}

// copyPreviousListing gives a wholly blocked object the comment and estimate of d's copy, if that can be read.
func (d *Database) copyPreviousListing(blocked *catalog.Object) {
	if old, _ := d.objects.Get(blocked.Ref); old != nil {
		blocked.Comment, blocked.Rows = old.Comment, old.Rows
	}
}

func (d *Database) lookUp(ref catalog.Ref) (*catalog.Object, *catalog.Details, error) {
	object, err := d.objects.Get(ref)
	if object == nil {
		return nil, nil, err
	}
	details, err := d.details.Get(ref)
	return object, details, err
}

// LacksDetails reports whether ref is listed without details. It is false if a
// page is damaged, which takes a rebuild rather than a read of details.
func (d *Database) LacksDetails(ref catalog.Ref) bool {
	object, details, err := d.lookUp(ref)
	return object != nil && details == nil && err == nil
}

// HasDetails reports whether the details of ref are held and can be read.
func (d *Database) HasDetails(ref catalog.Ref) bool {
	details, _ := d.details.Get(ref)
	return details != nil
}

// WithDetailsOf fills in the details that d lacks and other has, unless their markers show them outdated.
func (d *Database) WithDetailsOf(other *Database) (*Database, error) {
	if d.HasAllDetails() {
		return d, nil
	}
	var reading Reading
	// What cannot be read of other is read from the database when it is next asked for.
	_ = pages.Join(other.names, d.names, func(theirs, ours *ColumnNames) error {
		if theirs == nil || ours != nil {
			return nil
		}
		object, details, err := other.lookUp(theirs.Ref)
		current, _ := d.objects.Get(theirs.Ref)
		if details != nil && current != nil && (object.Marker == 0 || object.Marker == current.Marker) {
			reading.Asked, reading.Found = append(reading.Asked, theirs.Ref), append(reading.Found, *details)
			reading.Found[len(reading.Found)-1].Marker = object.Marker
		}
		return err
	})
	return d.FillDetails(reading)
}

// WithDetailsOf is Database.WithDetailsOf for each database, if both snapshots are of one server.
func (s *Snapshot) WithDetailsOf(other *Snapshot) *Snapshot {
	return s.withEach(func(d *Database) *Database {
		theirs := other.Database(d.Name)
		if theirs == nil || s.Server.Differs(other.Server) {
			return d
		}
		// Damage is met again, and mended, when the database is next used.
		filled, _ := d.WithDetailsOf(theirs)
		return cmp.Or(filled, d)
	})
}

// Undescribed returns, in order, the listed objects that have no details.
func (d *Database) Undescribed() ([]catalog.Ref, error) {
	if d.HasAllDetails() {
		return nil, nil
	}
	var missing []catalog.Ref
	err := pages.Join(d.objects, d.names, func(object *catalog.Object, names *ColumnNames) error {
		if object != nil && names == nil {
			missing = append(missing, object.Ref)
		}
		return nil
	})
	return missing, err
}

// Lacking returns those of refs that are listed but have no details that were read under their markers.
func (d *Database) Lacking(refs []catalog.Ref, markers ObjectMarkers) ([]catalog.Ref, error) {
	var failure error
	lacking := slices.DeleteFunc(slices.Clone(refs), func(ref catalog.Ref) bool {
		object, details, err := d.lookUp(ref)
		failure = cmp.Or(failure, err)
		return object == nil || details != nil && markers[ref].Matches(object.Marker)
	})
	return lacking, failure
}
