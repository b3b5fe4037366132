package explorer

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/metacache"
)

// maxPasses bounds how often a database that keeps changing is read again within one refresh.
const maxPasses = 3

// load brings one database up to date. A first read, a resumed checkpoint, a
// rebuild and an incremental refresh are all the same steps from different starts.
type load struct {
	*draft
	refresh *refresh
	reason  metacache.Reason
	// sliceDue says that all relationships are yet to be asked for.
	sliceDue bool
	// read holds the objects of the last pass.
	read []catalog.Ref
}

func (r *refresh) load(ctx context.Context, line *line, name string) error {
	l := &load{draft: r.draftInPlace(line, name), refresh: r}
	l.progress = func(stage Stage, done, total int) { r.report(Progress{stage, name, done, total}) }
	if err := l.begin(); err != nil {
		return err
	}
	if l.beside == nil {
		l.count(StageSchemas, 0, 0)
		if err := l.fillFirstScreen(ctx); err != nil {
			return err
		}
	}

	start, err := l.database()
	if err != nil {
		return err
	}
	known := start.Stamp
	// Relationships are read under markers, like all else.
	if l.sliceDue = l.sliceIsDue(start); l.sliceDue {
		known = catalog.Stamp{}
	}
	survey, err := l.survey(ctx, known)
	if err != nil {
		return err
	}
	r.reached()
	if survey.Stamp.Marker.Vouches(known.Marker) {
		r.note(metacache.Unchanged, survey.Stamp.Pulse != "" && survey.Stamp.Pulse == start.Stamp.Pulse)
		return l.confirm(ctx, survey.Stamp)
	}

	r.note(cmp.Or(l.reason, metacache.SchemaChanged), false)
	if _, err := l.claim(ctx); err != nil {
		return err
	}
	if err := l.readUntilStill(ctx, metacache.NewMarkerTree(survey)); err != nil {
		return err
	}
	return l.swapIn()
}

// begin chooses what to build on, and where. A database that was never read in
// full fills in before the user's eyes. Any other stays until its successor is whole.
func (l *load) begin() error {
	shown, err := l.database()
	if err != nil {
		return err
	}
	request := l.refresh.request
	now, version := l.now(), l.Dialect().ReaderVersion()
	due := shown.RebuildReason(now, l.options.TTL, version)
	l.reason = l.whyRead(cmp.Or(due, l.previous.RebuildReason(now, l.options.TTL, version)))
	if l.reason == metacache.DamagedCache {
		l.publish(func(s *State) { s.raise(Recovery) })
	}
	fromEmpty := request.Full || due != metacache.Unchanged

	if shown.ReadAt.IsZero() {
		if fromEmpty && shown.Listed {
			return l.update(func(db *metacache.Database) (*metacache.Database, error) { return db.Blank(), nil })
		}
		return nil
	}
	if resumed, ok := l.unfinished.draft(l.name); ok && !request.Full {
		l.beside, l.reason = resumed.beside, resumed.reason
		return nil
	}
	l.beside = new(atomic.Pointer[metacache.Database])
	if l.beside.Store(shown); fromEmpty {
		l.beside.Store(shown.Blank())
		l.unfinished.keepDraft(l.name, rebuild{l.beside, l.reason})
	}
	return nil
}

func (l *load) whyRead(rebuild metacache.Reason) metacache.Reason {
	switch isFirst := l.previous.ReadAt.IsZero(); {
	case l.refresh.request.Full && !isFirst:
		return metacache.AskedFor
	case rebuild != metacache.Unchanged || !isFirst:
		return rebuild
	case l.keeper.damagedAtStart && !l.State().stored.Listed:
		return metacache.DamagedCache
	default:
		return metacache.FirstRead
	}
}

func (l *load) survey(ctx context.Context, known catalog.Stamp) (catalog.Survey, error) {
	l.count(StageCheck, 0, 0)
	return ask(ctx, l.line, func(ctx context.Context, reader dialects.Reader) (catalog.Survey, error) {
		return reader.Survey(ctx, l.name, known)
	})
}

// confirm ends a check that found nothing changed. That alone calls for no commit.
func (l *load) confirm(ctx context.Context, stamp catalog.Stamp) error {
	l.beside = nil
	err := l.tryPublish(func(s *State) error {
		db, err := l.in(s.Snapshot)
		if err = cmp.Or(l.admit(s), err); err == nil {
			s.Snapshot = s.Snapshot.With(db.Confirm(stamp, l.now()))
		}
		return err
	})
	if err != nil {
		return err
	}
	return l.update(func(db *metacache.Database) (*metacache.Database, error) { return db.Deny(""), nil })
}

// readUntilStill reads what differs from a survey, then surveys again, so that
// DDL that commits during the read does not leave a torn schema.
func (l *load) readUntilStill(ctx context.Context, tree *metacache.MarkerTree) error {
	for pass := 1; ; pass++ {
		if err := cmp.Or(l.readOutdated(ctx, tree), l.settle()); err != nil {
			return err
		}
		if tree.Stamp.Marker == 0 {
			break
		}
		db, err := l.database()
		if err != nil {
			return err
		}
		torn, err := db.IsTorn(l.read, tree.Marks)
		if err != nil {
			return err
		}
		known := tree.Stamp
		if torn {
			known = catalog.Stamp{}
		}
		again, err := l.survey(ctx, known)
		if err != nil {
			return err
		}
		if again.Stamp.Marker.Vouches(known.Marker) {
			tree.Stamp = again.Stamp
			break
		}
		if pass == maxPasses {
			tree = metacache.NewMarkerTree(catalog.Survey{Stamp: catalog.Stamp{Marker: 1}})
			break
		}
		tree = metacache.NewMarkerTree(again)
	}
	return l.update(func(db *metacache.Database) (*metacache.Database, error) {
		return db.Finish(l.now()).Vouch(tree, l.now())
	})
}

// readOutdated runs the stages of a read, each for just what the survey does not vouch for.
func (l *load) readOutdated(ctx context.Context, tree *metacache.MarkerTree) error {
	var refs []catalog.Ref
	var sliceWasComplete bool
	err := l.update(func(db *metacache.Database) (_ *metacache.Database, err error) {
		// A checkpoint must not claim relationships that lag behind its markers.
		if sliceWasComplete = db.Slice.Status == metacache.SliceComplete; sliceWasComplete {
			db = db.WithSlice(metacache.SliceMissing, "")
		}
		refs, err = db.Undescribed()
		return db.ReadBy(l.Dialect().ReaderVersion(), l.now()), err
	})
	if err != nil {
		return err
	}
	outdated, err := l.listOutdated(ctx, tree)
	if err != nil {
		return err
	}
	refs = append(refs, outdated...)
	slices.SortFunc(refs, catalog.CompareRefs)
	refs = slices.Compact(refs)
	l.read = refs

	var afterBatch func(context.Context) error
	if l.beside == nil {
		afterBatch = l.checkpoint
	}
	if err := l.describe(ctx, refs, tree.Marks, afterBatch); err != nil {
		return err
	}
	if sliceWasComplete {
		return l.completeSlice(ctx, refs)
	}
	return l.recoverSlice(ctx)
}

func (l *load) listOutdated(ctx context.Context, tree *metacache.MarkerTree) (outdated []catalog.Ref, err error) {
	l.count(StageSchemas, 0, 0)
	schemas := l.allowed(tree.Schemas)
	if tree.Stamp.Marker == 0 {
		if schemas, err = ask(ctx, l.line, l.schemasOf); err != nil {
			return nil, err
		}
	}
	if err := l.update(setSchemas(schemas)); err != nil {
		return nil, err
	}
	for _, next := range []struct {
		stage Stage
		list  metacache.Lists
	}{{StageObjects, metacache.ObjectList}, {StageRoutines, metacache.RoutineList}} {
		l.count(next.stage, 0, 0)
		db, err := l.database()
		if err != nil {
			return nil, err
		}
		listing := l.wholeLists(db.OutdatedSchemas(tree, next.list), next.list)
		listing.Objects = tree.Objects
		refs, err := l.list(ctx, listing, tree.Marks)
		if err != nil {
			return nil, err
		}
		outdated = append(outdated, refs...)
	}
	return outdated, nil
}

// swapIn publishes what was gathered beside the snapshot.
func (l *load) swapIn() error {
	if l.beside == nil {
		return nil
	}
	l.unfinished.dropDraft(l.name)
	return l.publishStep(func(*metacache.Database) (*metacache.Database, error) { return l.beside.Load(), nil })
}
