package lint

import (
	"cmp"
	"slices"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/explorer/display"
)

func (s *subject) reportKey(key *catalog.ForeignKey, message string) {
	var likeness string
	if s.root != s.ref {
		likeness = display.ForeignKey(s.root, *key).Text
	}
	s.report(catalog.PartForeignKey, key.Name, key.Columns, likeness, message)
}

func (s *subject) mismatchedKeys() {
	if s.Flaws.KeyType == nil {
		return
	}
	for i := range s.keys {
		key := &s.keys[i]
		for n := range min(len(key.Columns), len(key.TargetColumns)) {
			ours, hasOurs := typeIn(s.details, key.Columns[n])
			theirs, hasTheirs := s.typeOf(column{key.Target, key.TargetColumns[n]})
			if hasOurs && hasTheirs && ours != theirs && mismatch(s.keyType(ours), s.keyType(theirs)) {
				s.reportKey(key, display.Line(key.Columns[n]+" is "+ours+", but "+display.ShortName(key.Target, s.ref)+"."+key.TargetColumns[n]+" is "+theirs))
				break
			}
		}
	}
}

// keyType goes with any type if the details of a domain on the way are not known.
func (s *subject) keyType(declared string) dialects.KeyType {
	isKnown := true
	key := s.Flaws.KeyType(declared, func(schema, name string) *catalog.Details {
		ref := catalog.Ref{Database: s.ref.Database, Schema: schema, Kind: catalog.Type, Name: name}
		holder := s.db.Schema(schema)
		isKnown = isKnown && holder != nil && holder.HasLoaded(catalog.Type) && !s.db.LacksDetails(ref)
		return s.detailsOf(ref)
	})
	if !isKnown {
		return dialects.KeyType{}
	}
	return key
}

func mismatch(ours, theirs dialects.KeyType) bool {
	return ours.Family != "" && theirs.Family != "" && (ours.Family != theirs.Family || 0 < ours.Length && ours.Length < theirs.Length)
}

func (s *subject) duplicateKeys() {
	for i := range s.keys {
		key := &s.keys[i]
		at := slices.IndexFunc(s.keys[:i], func(earlier catalog.ForeignKey) bool { return pairsAlike(key, &earlier) })
		if at < 0 {
			continue
		}
		earlier := &s.keys[at]
		message := cmp.Or(display.Line(key.Name), "a key") + " repeats " + cmp.Or(display.Line(earlier.Name), "another") + ": " + display.ForeignKey(s.ref, *key).Text
		if !slices.Equal(display.KeyNotes(*key), display.KeyNotes(*earlier)) {
			message += ", with other clauses"
		}
		s.reportKey(key, message)
	}
}

// pairsAlike reports whether two keys pair the same columns, in any order.
func pairsAlike(a, b *catalog.ForeignKey) bool {
	if a.Target != b.Target || len(a.Columns) != len(b.Columns) || len(a.TargetColumns) != len(a.Columns) || len(b.TargetColumns) != len(b.Columns) {
		return false
	}
	for i, name := range a.Columns {
		if j := slices.Index(b.Columns, name); j < 0 || a.TargetColumns[i] != b.TargetColumns[j] {
			return false
		}
	}
	return containsAll(a.Columns, b.Columns)
}

func containsAll(all, some []string) bool {
	return !slices.ContainsFunc(some, func(name string) bool { return !slices.Contains(all, name) })
}
