package dialecttest

import (
	"slices"

	"schematree/dialects/catalog"
)

func replay(s *Session) {
	before := s.All()
	refs := []catalog.Ref{
		s.Ref(catalog.Table, "ct_parent"), s.Ref(catalog.Table, "ct_child"), s.Ref(catalog.View, "ct_pairs"), s.Ref(catalog.View, "ct_top"),
	}
	for _, name := range awkward {
		refs = append(refs, s.Ref(catalog.Table, name))
	}
	var scripts []string
	for _, ref := range refs {
		scripts = append(scripts, s.db.Target.Dialect().DDL(s.Describe(ref)))
	}
	for _, ref := range slices.Backward(refs) {
		s.Exec("DROP " + string(ref.Kind) + " " + s.traits.Policy.QualifyRef(ref))
	}
	s.Exec(scripts...)
	Equal(s.t, "objects after a replay", s.All(), before, ignoreEstimates)
}

func oneChange(s *Session) {
	before := s.ReadMarkers(catalog.DatabaseVersion{})
	s.Exec("ALTER TABLE ct_rows ADD COLUMN added INTEGER")
	after := s.ReadMarkers(before.Version)
	if after.Version.Marker == before.Version.Marker || after.Version.ChangeToken != "" && after.Version.ChangeToken == before.Version.ChangeToken {
		s.t.Errorf("the version went from %+v to %+v", before.Version, after.Version)
	}
	table := s.Ref(catalog.Table, "ct_rows")
	Equal(s.t, "moved markers", Moved(before, after), []catalog.Ref{table})
	Equal(s.t, "number of markers", len(after.Objects), len(before.Objects))
	if names := columnNames(s.Describe(table)); !slices.Contains(names, "added") {
		s.t.Errorf("the open reader still sees %v", names)
	}
}

func goneObjects(s *Session) {
	kept := s.Ref(catalog.Table, "ct_child")
	s.Exec("DROP TABLE ct_rows", "DROP VIEW ct_top", "CREATE TABLE ct_top (n INTEGER)")
	refs := []catalog.Ref{
		kept,
		s.Ref(catalog.Table, "CT_PARENT"),
		s.Ref(catalog.Table, "ct_rows"),
		s.Ref(catalog.View, "ct_top"),
		{Database: s.Database, Schema: "ct_absent", Kind: catalog.Table, Name: "ct_parent"},
	}
	slices.SortFunc(refs, catalog.CompareRefs)
	details, err := s.Reader.Details(s.t.Context(), refs)
	s.must(err)
	if len(details) != 1 || details[0].Ref != kept {
		s.t.Errorf("got %+v, want the details of ct_child alone", details)
	}
	links, err := s.Reader.Links(s.t.Context(), refs)
	s.must(err)
	links = slices.DeleteFunc(links, func(l catalog.Links) bool { return l.IsEmpty() })
	if len(links) != 1 || links[0].Ref != kept {
		s.t.Errorf("got %+v, want the links of ct_child alone", links)
	}
}
