package mysql

import (
	"cmp"
	"slices"
	"strings"

	"schematree/dialects/catalog"
)

// routineName tells routines apart: they have no overloads.
type routineName struct {
	kind catalog.Kind
	name string
}

// routine is what information_schema says of a function, procedure, package or event.
type routine struct {
	catalog.Object
	returns    string
	visible    bool
	parameters []parameterRow
}

type parameterRow struct {
	position             int
	mode, name, dataType string
}

func (s *scan) readRoutines() statement {
	row := routine{Object: catalog.Object{Ref: catalog.Ref{Database: s.database}}}
	return statement{
		sql:  query("routines") + nameFilter("routine_name", s.names),
		dest: []any{&row.Ref.Name, &row.Ref.Kind, &row.returns, &row.Comment, &row.visible},
		row: func() {
			if s.wants(row.Ref.Name) {
				s.routineRows[routineName{row.Ref.Kind, row.Ref.Name}] = new(row)
			}
		},
	}
}

// readEvents goes on without them where MariaDB has its scheduler disabled, or their table is damaged.
func (s *scan) readEvents() statement {
	row := routine{Object: catalog.Object{Ref: catalog.Ref{Database: s.database, Kind: catalog.Event}}, visible: true}
	return statement{
		sql:  query("events") + nameFilter("event_name", s.names),
		dest: []any{&row.Ref.Name, &row.Comment},
		row: func() {
			if s.wants(row.Ref.Name) {
				s.routineRows[routineName{row.Ref.Kind, row.Ref.Name}] = new(row)
			}
		},
		blocked: &s.metLock,
		onError: func(refused serverError) { s.eventsRefused = refused.message },
	}
}

func (s *scan) readParameters() statement {
	var owner routineName
	var row parameterRow
	return statement{
		sql:  query("parameters") + nameFilter("specific_name", s.names),
		dest: []any{&owner.name, &owner.kind, &row.position, &row.mode, &row.name, &row.dataType},
		row: func() {
			if r := s.routineRows[owner]; r != nil {
				r.parameters = append(r.parameters, row)
			}
		},
	}
}

func (r *routine) listed() catalog.Object {
	slices.SortFunc(r.parameters, func(a, b parameterRow) int { return cmp.Compare(a.position, b.position) })
	arguments := make([]string, len(r.parameters))
	for i, parameter := range r.parameters {
		arguments[i] = policy.Quote(parameter.name) + " " + parameter.dataType
		if parameter.mode != "IN" {
			arguments[i] = parameter.mode + " " + arguments[i]
		}
	}
	r.Ref.Signature = strings.Join(arguments, ", ")
	return r.Object
}

// describe makes what it can of the rows, and returns the statements that complete it.
func (r *routine) describe(defaultCollation string) (*pendingObject, []statement) {
	d := newPendingObject(r.listed())
	d.Details.Returns = r.returns
	if !r.visible {
		return d, nil
	}
	return d, []statement{d.askProgram(defaultCollation)}
}
