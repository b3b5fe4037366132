package explorer

import (
	"context"

	"schematree/dialects/catalog"
	"schematree/metacache"
)

// completeSlice reads the relationships of refs, which are all that the slice lacks.
func (l *load) completeSlice(ctx context.Context, refs []catalog.Ref) error {
	ok, err := l.link(ctx, refs)
	if err != nil {
		return err
	}
	if !ok {
		l.unfinished.sliceFailed(l.name, l.now())
		return nil
	}
	return l.update(func(db *metacache.Database) (*metacache.Database, error) { return db.WithCompleteSlice(l.now()), nil })
}

// recoverSlice reads all relationships, if they are not complete and it is their turn.
func (l *load) recoverSlice(ctx context.Context) error {
	db, err := l.database()
	if err != nil || !l.sliceDue {
		return err
	}
	l.sliceDue = false
	if _, err := l.claim(ctx); err != nil {
		return err
	}
	relations, err := db.Relations()
	if err != nil {
		return err
	}
	l.read = append(l.read, relations...)
	return l.completeSlice(ctx, relations)
}

func (l *load) sliceIsDue(db *metacache.Database) bool {
	switch status := db.Slice.Status; {
	case status == metacache.SliceComplete:
		return false
	case l.refresh.request.Asked || status == metacache.SliceMissing && db.ReadAt.IsZero():
		return true
	default:
		return status.IsRetried() && l.unfinished.takeSliceRetry(l.name, l.now())
	}
}
