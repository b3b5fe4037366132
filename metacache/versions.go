package metacache

import (
	"schematree/dialects/catalog"
	"schematree/metacache/pages"
)

// WhyAnotherVersion says why after is another version of the schema than before, with the
// changes if that is SchemaChanged. It is Unchanged just when complete dumps of the two would be the same.
func WhyAnotherVersion(before, after *Snapshot) (Reason, []Change, error) {
	changes, err := DumpChanges(before, after)
	if err != nil {
		return "", nil, err
	}
	isUnsure, err := mayDifferUnread(before, after)
	switch {
	case err != nil || len(changes) == 0 && !isUnsure:
		return Unchanged, nil, err
	case before.Server.Differs(after.Server):
		return AnotherServer, nil, nil
	}
	differences := len(changes)
	changes = bySameReader(changes, before, after)
	if differences > 0 && len(changes) == 0 {
		return ReaderChanged, nil, nil
	}
	changes, err = seenOnBothSides(changes, before, after)
	switch {
	case len(changes) > 0:
		return SchemaChanged, changes, err
	case differences > 0:
		return PrivilegesChanged, nil, err
	default:
		return MayHaveChanged, nil, err
	}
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
