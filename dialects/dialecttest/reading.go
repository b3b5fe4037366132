package dialecttest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp/cmpopts"

	"schematree/dialects/catalog"
)

func emptyDatabase(s *Session) {
	if all := s.Schemas().All; len(all) != 1 || all[0].Name != s.Schema {
		s.t.Errorf("the schemas are %v, want %q alone", all, s.Schema)
	}
	Equal(s.t, "objects", s.All(), nil)
	markers := s.ReadMarkers(catalog.DatabaseVersion{})
	Equal(s.t, "markers", markers.Objects, nil)
	if markers.Version.Marker == 0 {
		s.t.Error("there is no marker")
	}
}

func redactedTarget(s *Session) {
	target := s.db.Target
	again, err := target.Dialect().Parse(target.Redacted())
	s.must(err)
	Equal(s.t, "address", again.Address(), target.Address())
	Equal(s.t, "redacted text", again.Redacted(), target.Redacted())
	Equal(s.t, "reader version", again.Dialect().ReaderVersion(), target.Dialect().ReaderVersion())
}

func declaredKinds(s *Session) {
	var kinds []catalog.Kind
	schemas := s.Schemas().All
	for _, object := range s.Objects(catalog.Selection{}) {
		kinds = append(kinds, object.Ref.Kind)
		if !object.Ref.Kind.IsDatabaseLevel() && !slices.ContainsFunc(schemas, func(schema catalog.Schema) bool { return schema.Name == object.Ref.Schema }) {
			s.t.Errorf("the schema of %+v is not listed", object.Ref)
		}
		if s.traits.System.HasSchema(object.Ref.Schema) {
			s.t.Errorf("%+v is the engine's own", object)
		}
	}
	for _, kind := range s.traits.Kinds {
		// The rare kinds are held against the engine's dump.
		if !kind.IsRare() && !slices.Contains(kinds, kind) {
			s.t.Errorf("no %s is listed", kind)
		}
	}
	Equal(s.t, "undeclared kinds", slices.DeleteFunc(kinds, func(kind catalog.Kind) bool { return slices.Contains(s.traits.Kinds, kind) }), nil)
}

func selections(s *Session) {
	all := s.Objects(catalog.Selection{})
	cases := []catalog.Selection{
		{Schemas: []string{"ct_absent"}},
		{Schemas: []string{"ct_absent", s.Schema}, Kinds: []catalog.Kind{catalog.View, catalog.Table}},
		{Kinds: []catalog.Kind{"ct_absent"}},
		{Name: "CT_CHILD"},
		{Name: "ct_child "},
		{Name: "ct_child", Kinds: []catalog.Kind{catalog.View}},
	}
	for _, schema := range s.Schemas().All {
		cases = append(cases, catalog.Selection{Schemas: []string{schema.Name}})
	}
	for _, kind := range s.traits.Kinds {
		cases = append(cases, catalog.Selection{Kinds: []catalog.Kind{kind}})
	}
	for _, ref := range refsOf(all) {
		cases = append(cases, catalog.Selection{Schemas: []string{ref.Schema}, Kinds: []catalog.Kind{ref.Kind}, Name: ref.Name})
	}
	for _, selection := range cases {
		selection.Database = s.Database
		selected := selection.Filter()
		want := slices.DeleteFunc(slices.Clone(all), func(object catalog.Object) bool { return !selected(object.Ref) })
		Equal(s.t, fmt.Sprintf("%+v", selection), s.Objects(selection), want, ignoreEstimates)
	}
}

func aloneAndTogether(s *Session) {
	for _, together := range s.All() {
		Equal(s.t, together.Object.Ref.Name, s.Describe(together.Object.Ref), together, ignoreEstimates)
	}
}

func markersMatchListing(s *Session) {
	markers := s.ReadMarkers(catalog.DatabaseVersion{})
	refs := refsOf(markers.Objects)
	details, err := s.Reader.Details(s.t.Context(), refs)
	s.must(err)
	links, err := s.Reader.Links(s.t.Context(), slices.DeleteFunc(refs, func(ref catalog.Ref) bool { return !ref.Kind.IsRelation() }))
	s.must(err)
	ofDetails, ofLinks := map[catalog.Ref]catalog.Marker{}, map[catalog.Ref]catalog.Marker{}
	for _, d := range details {
		ofDetails[d.Ref] = d.Marker
	}
	for _, l := range links {
		ofLinks[l.Ref] = l.Marker
	}
	for i, object := range markers.Objects {
		if ref := object.Ref; object.Marker == 0 || ofDetails[ref] != object.Marker || ref.Kind.IsRelation() && ofLinks[ref] != object.Marker {
			s.t.Errorf("%+v has the marker %d, its details %d and its links %d", ref, object.Marker, ofDetails[ref], ofLinks[ref])
		}
		markers.Objects[i].Marker = 0
	}
	Equal(s.t, "objects with markers", markers.Objects, s.Objects(catalog.Selection{}), ignoreEstimates)
	Equal(s.t, "schemas", markers.Schemas, s.Schemas(), inAnyOrder)
}

func unchangedMarkers(s *Session) {
	first := s.ReadMarkers(catalog.DatabaseVersion{})
	other := Open(s.t, s.db)
	Equal(s.t, "markers of another reader", other.ReadMarkers(catalog.DatabaseVersion{}).Objects, first.Objects, ignoreEstimates)
	s.Exec("UPDATE ct_rows SET n = 42")
	for _, known := range []catalog.DatabaseVersion{first.Version, {Marker: first.Version.Marker}, {Marker: first.Version.Marker + 1}} {
		again := other.ReadMarkers(known)
		Equal(s.t, "marker after a change of rows", again.Version.Marker, first.Version.Marker)
		if again.Objects != nil || known.Marker != first.Version.Marker {
			Equal(s.t, "markers after a change of rows", again.Objects, first.Objects, ignoreEstimates)
		}
	}
}

func columns(s *Session) {
	got := s.Describe(s.Ref(catalog.Table, "ct_child")).Details.Columns
	for i, column := range got {
		// PostgreSQL adds a cast.
		got[i].Default, _, _ = strings.Cut(column.Default, "::")
		if column.Type == "" {
			s.t.Errorf("%s has no type", column.Name)
		}
	}
	Equal(s.t, "columns", got, []catalog.Column{
		{Name: "id"},
		{Name: "x", Nullable: true},
		{Name: "y", Nullable: true},
		{Name: "z", Nullable: true, Default: "7"},
		{Name: "blank", Nullable: true, Default: "''"},
		{Name: "word", Nullable: true, Default: "'NULL'"},
		{Name: "boss", Nullable: true},
	}, cmpopts.IgnoreFields(catalog.Column{}, "Type", "Identity", "Collation", "Extra"))
}

func keys(s *Session) {
	parent, child := s.Describe(s.Ref(catalog.Table, "ct_parent")), s.Describe(s.Ref(catalog.Table, "ct_child"))
	Equal(s.t, "primary key", parent.Details.PrimaryKey, []string{"b", "a"})
	Equal(s.t, "keys of the parent", parent.Links.ForeignKeys, nil)
	Equal(s.t, "keys of the child", child.Links.ForeignKeys, []catalog.ForeignKey{
		{Columns: []string{"y", "x"}, Target: parent.Object.Ref.Relation(), TargetColumns: []string{"b", "a"}},
		{Columns: []string{"boss"}, Target: child.Object.Ref.Relation(), TargetColumns: []string{"id"}},
	}, cmpopts.IgnoreFields(catalog.ForeignKey{}, "Name", "OnDelete", "OnUpdate"),
		cmpopts.SortSlices(func(a, b catalog.ForeignKey) bool { return len(a.Columns) < len(b.Columns) }))
	if !slices.ContainsFunc(parent.Details.Constraints, func(c catalog.Constraint) bool {
		return c.Kind == catalog.Unique && slices.Equal(c.Columns, []string{"code"})
	}) {
		s.t.Errorf("UNIQUE (code) is not among %+v", parent.Details.Constraints)
	}
	if !slices.ContainsFunc(child.Details.Constraints, func(c catalog.Constraint) bool {
		return c.Kind == catalog.Check && strings.HasPrefix(c.Definition, "CHECK") && strings.Contains(c.Definition, "< 100")
	}) {
		s.t.Errorf("CHECK (z < 100) is not among %+v", child.Details.Constraints)
	}
	if !slices.ContainsFunc(child.Details.Indexes, func(i catalog.Index) bool {
		return i.Name == "ct_by_z" && i.Unique && !i.Primary && slices.Equal(i.Parts, []catalog.IndexPart{{Column: "z"}, {Column: "id"}})
	}) {
		s.t.Errorf("ct_by_z is not among %+v", child.Details.Indexes)
	}
}

func viewUses(s *Session) {
	pairs, top := s.Describe(s.Ref(catalog.View, "ct_pairs")), s.Describe(s.Ref(catalog.View, "ct_top"))
	Equal(s.t, "uses of a view", pairs.Links.Uses,
		[]catalog.Relation{s.Ref(catalog.Table, "ct_child").Relation(), s.Ref(catalog.Table, "ct_parent").Relation()},
		cmpopts.SortSlices(func(a, b catalog.Relation) bool { return a.Name < b.Name }))
	Equal(s.t, "uses of a view on a view", top.Links.Uses, []catalog.Relation{pairs.Object.Ref.Relation()})
	Equal(s.t, "columns of a view", columnNames(pairs), []string{"id", "code"})
	if !strings.Contains(top.Details.Definition, "ct_pairs") {
		s.t.Errorf("the definition is %q", top.Details.Definition)
	}
}

func awkwardNames(s *Session) {
	for _, name := range awkward {
		table := s.Describe(s.Ref(catalog.Table, name))
		Equal(s.t, "columns", columnNames(table), []string{name, "select"})
		Equal(s.t, "primary key", table.Details.PrimaryKey, []string{name})
		Equal(s.t, "foreign keys", table.Links.ForeignKeys,
			[]catalog.ForeignKey{{Columns: []string{"select"}, Target: table.Object.Ref.Relation(), TargetColumns: []string{name}}},
			cmpopts.IgnoreFields(catalog.ForeignKey{}, "Name", "OnDelete", "OnUpdate"))
		Equal(s.t, "preview", s.Preview(table.Object.Ref), nil)
	}
}

func ownedResults(s *Session) {
	read := func() string {
		object := s.Describe(s.Ref(catalog.Table, "ct_child"))
		text, err := json.Marshal([]any{object.Details, object.Links})
		s.must(err)
		clear(object.Details.Columns)
		clear(object.Details.PrimaryKey)
		for _, index := range object.Details.Indexes {
			clear(index.Parts)
		}
		for _, key := range object.Links.ForeignKeys {
			clear(key.TargetColumns)
		}
		return string(text)
	}
	first := read()
	Equal(s.t, "second read", read(), first)
}

func columnNames(object catalog.Description) (names []string) {
	for _, column := range object.Details.Columns {
		names = append(names, column.Name)
	}
	return names
}
