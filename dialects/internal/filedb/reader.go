package filedb

import (
	"context"

	"schematree/dialects"
	"schematree/dialects/catalog"
)

type reader struct {
	target *Target
	trace  dialects.Tracer
	// held is right for as long as the file's pulse equals pulse.
	held  *Contents
	pulse string
	// surveyed, after a survey that found a change, answers every call until the
	// next survey. So a read is of one state of the file, whatever happens to it meanwhile.
	surveyed *Contents
}

// current returns the catalog as it is now, and the pulse that vouches for it.
// It returns no contents if they would only repeat what known says.
func (r *reader) current(ctx context.Context, known catalog.DatabaseVersion) (contents *Contents, pulse string, err error) {
	err = r.target.visit(ctx, func(state State) error {
		pulse = state.pulse
		switch {
		case known.Marker != 0 && pulse == known.ChangeToken:
			return nil
		case r.held != nil && pulse == r.pulse:
			contents = r.held
			return nil
		}
		if state, pulse, err = state.settle(ctx); err != nil {
			return err
		}
		contents, err = r.load(ctx, state, known.Marker)
		if contents != nil {
			r.held, r.pulse = contents, pulse
		}
		return err
	})
	return contents, pulse, err
}

func (r *reader) load(ctx context.Context, state State, known catalog.Marker) (*Contents, error) {
	if r.held != nil {
		known = r.held.Marker
	}
	contents, err := r.target.engine.Load(ctx, Visit{state, r.trace}, known)
	switch {
	case err != nil:
		return nil, err
	case contents.Marker.Matches(known):
		return r.held, nil
	default:
		return contents, nil
	}
}

func (r *reader) contents(ctx context.Context, database string) (*Contents, error) {
	if r.surveyed != nil && ctx.Err() == nil {
		return r.surveyed, r.surveyed.check(database)
	}
	contents, _, err := r.current(ctx, catalog.DatabaseVersion{})
	if err != nil {
		return nil, err
	}
	return contents, contents.check(database)
}

func (r *reader) Databases(ctx context.Context) ([]catalog.Database, error) {
	contents, _, err := r.current(ctx, catalog.DatabaseVersion{})
	if err != nil {
		return nil, err
	}
	return []catalog.Database{{Name: contents.Database, Current: true}}, nil
}

func (r *reader) ReadMarkers(ctx context.Context, database string, known catalog.DatabaseVersion) (catalog.Markers, error) {
	r.surveyed = nil
	contents, pulse, err := r.current(ctx, known)
	if err != nil {
		return catalog.Markers{}, err
	}
	survey := catalog.Markers{Version: catalog.DatabaseVersion{ChangeToken: pulse, Marker: known.Marker}}
	if contents == nil {
		return survey, nil
	}
	if err := contents.check(database); err != nil {
		return catalog.Markers{}, err
	}
	contents.mark()
	survey.Version.Marker, survey.Schemas = contents.Marker, contents.schemas()
	survey.Objects = contents.list(catalog.Selection{Database: database})
	if survey.Version.Marker != known.Marker {
		r.surveyed = contents
	}
	return survey, nil
}

func (r *reader) Schemas(ctx context.Context, database string) (catalog.Schemas, error) {
	contents, err := r.contents(ctx, database)
	if err != nil {
		return catalog.Schemas{}, err
	}
	return contents.schemas(), nil
}

func (r *reader) Objects(ctx context.Context, selection catalog.Selection) ([]catalog.Object, error) {
	contents, err := r.contents(ctx, selection.Database)
	if err != nil {
		return nil, err
	}
	return contents.list(selection), nil
}

func (r *reader) Details(ctx context.Context, objects []catalog.Ref) ([]catalog.Details, error) {
	return pick(ctx, r, objects, func(object *catalog.Description) catalog.Details { return cloneDetails(object.Details) })
}

func (r *reader) Links(ctx context.Context, relations []catalog.Ref) ([]catalog.Links, error) {
	return pick(ctx, r, relations, func(object *catalog.Description) catalog.Links { return cloneLinks(object.Links) })
}

func pick[T any](ctx context.Context, r *reader, refs []catalog.Ref, part func(*catalog.Description) T) ([]T, error) {
	if len(refs) == 0 {
		return nil, nil
	}
	contents, err := r.contents(ctx, refs[0].Database)
	if err != nil {
		return nil, err
	}
	contents.mark()
	parts := make([]T, 0, len(refs))
	for _, ref := range refs {
		if object := contents.find(ref); object != nil {
			parts = append(parts, part(object))
		}
	}
	return parts, nil
}

func (r *reader) Preview(ctx context.Context, relation catalog.Ref, columns []catalog.Column) (rows [][]dialects.Cell, err error) {
	if len(columns) == 0 {
		return nil, nil
	}
	err = r.target.visit(ctx, func(state State) error {
		if state, _, err = state.settle(ctx); err != nil {
			return err
		}
		rows, err = r.target.engine.Preview(ctx, Visit{state, r.trace}, relation, columns)
		return err
	})
	return rows, err
}

func (r *reader) Close() error {
	r.held, r.surveyed = nil, nil
	return nil
}
