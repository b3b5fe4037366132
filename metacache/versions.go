package metacache

import (
	"schematree/dialects/catalog"
	"schematree/metacache/pages"
)

// WhyAnotherVersion says why after is another version of the schema than before, with the
// changes if that is SchemaChanged. It is Unchanged just when the engine's own dumps of the two would be the same.
func WhyAnotherVersion(before, after *Snapshot) (Reason, []Change, error) {
	changes, err := DumpChanges(before, after)
	if err != nil {
		return "", nil, err
	}
	if len(changes) == 0 {
		mayDiffer, err := mayDifferUnread(before, after)
		if err != nil || !mayDiffer {
			return Unchanged, nil, err
		}
	}
	switch {
	case before.Server.Differs(after.Server):
		return AnotherServer, nil, nil
	case len(changes) == 0:
		return MayHaveChanged, nil, nil
	}
	changes = bySameReader(changes, before, after)
	if len(changes) == 0 {
		return ReaderChanged, nil, nil
	}
	changes, err = seenOnBothSides(changes, before, after)
	if len(changes) == 0 {
		return PrivilegesChanged, nil, err
	}
	return SchemaChanged, changes, err
}

// mayDifferUnread reports whether an object may have changed in details that a side has
// not read. Otherwise a table could be altered and then opened, and its new columns would
// pass for those of the version before.
func mayDifferUnread(before, after *Snapshot) (mayDiffer bool, err error) {
	for _, b := range after.Prefetched() {
		a := before.Database(b.Name)
		if a == nil || a == b || a.HasAllDetails() && b.HasAllDetails() {
			continue
		}
		err = pages.Diff(a.objects, b.objects, func(old, current *catalog.Object) error {
			if !mayDiffer && old != nil && current != nil && current.Marker != 0 && old.Marker != current.Marker {
				mayDiffer = a.LacksDetails(old.Ref) || b.LacksDetails(old.Ref)
			}
			return nil
		})
		// With no markers, nothing shows that what was read since is as it was.
		if err == nil && b.Unmarked {
			err = pages.Diff(a.names, b.names, func(old, current *ColumnNames) error {
				mayDiffer = mayDiffer || old == nil && a.LacksDetails(current.Ref)
				return nil
			})
		}
		if mayDiffer || err != nil {
			return mayDiffer, err
		}
	}
	return false, nil
}
