package postgres_test

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest"
)

func schemasOf(t *testing.T, s *dialecttest.Session) catalog.Schemas {
	t.Helper()
	schemas, err := s.Reader.Schemas(t.Context(), s.Database)
	dialecttest.Must(t, err)
	return schemas
}

func TestRevokedCatalogIsNamedAndTheRestIsRead(t *testing.T) {
	t.Parallel()
	for name, want := range map[string][]catalog.Aspect{
		"pg_database":       {catalog.AspectDatabases},
		"pg_locks":          nil,
		"pg_proc":           {catalog.AspectMarkers, catalog.AspectRoutines},
		"pg_description":    {catalog.AspectComments},
		"pg_foreign_server": {catalog.ForeignServer.Aspect(), catalog.AspectOptions},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			db := newDatabase(t, awkward(t), "CREATE VIEW v AS SELECT 1 AS c").as("GRANT SELECT ON v TO :role")
			s := db.open()
			free := s.ReadMarkers(catalog.DatabaseVersion{})
			s.Exec("REVOKE SELECT ON " + name + " FROM PUBLIC")

			var withheld catalog.Withholdings
			for _, aspect := range want {
				withheld = append(withheld, catalog.Withholding{Aspect: aspect, Cause: "the role may not read " + name})
			}
			dialecttest.Equal(t, "withheld from schemas", schemasOf(t, db.open()).Withheld, withheld)
			markers := db.open().ReadMarkers(catalog.DatabaseVersion{})
			dialecttest.Equal(t, "withheld with the markers", markers.Schemas.Withheld, withheld)
			dialecttest.Equal(t, "has no markers", markers.Version.Marker == 0, withheld.Has(catalog.AspectMarkers))
			// The revoke is itself a new object.
			now := s.ReadMarkers(free.Version)
			dialecttest.Equal(t, "has moved", now.Version.Marker == 0 || len(dialecttest.Moved(free, now)) > 1, withheld != nil)

			databases, err := db.open().Reader.Databases(t.Context())
			dialecttest.Must(t, err)
			if !slices.Contains(databases, catalog.Database{Name: db.name, Current: true}) {
				t.Errorf("the databases are %v", databases)
			}
			_, err = db.preview(t.Context(), db.open().Reader, "v")
			dialecttest.Must(t, err)

			s.Exec("GRANT SELECT ON " + name + " TO PUBLIC")
			dialecttest.Equal(t, "withheld afterwards", s.ReadMarkers(catalog.DatabaseVersion{}).Schemas.Withheld, nil)
		})
	}
}

// catalogsInQueries returns every catalog and system view that a query may read.
func catalogsInQueries(t *testing.T, db database) []string {
	files, err := filepath.Glob("queries/*.sql")
	dialecttest.Must(t, err)
	kinds, err := filepath.Glob("queries/kinds/*.sql")
	dialecttest.Must(t, err)
	var named []string
	for _, file := range append(files, kinds...) {
		named = append(named, regexp.MustCompile(`pg_\w+`).FindAllString(readFile(t, file), -1)...)
	}
	all := strings.Fields(db.session()("SELECT string_agg(relname, ' ') FROM pg_class WHERE relnamespace = 'pg_catalog'::regnamespace AND relkind IN ('r', 'v')"))
	return slices.DeleteFunc(all, func(name string) bool { return !slices.Contains(named, name) })
}

// without takes from descriptions all that may be withheld.
func without(withheld catalog.Withholdings, all []catalog.Description) (known []catalog.Description) {
	for _, o := range all {
		d := &o.Details
		// The test itself changes built-in privileges.
		if withheld.Has(d.Ref.Kind.Aspect()) || d.Ref.Kind == catalog.BuiltInPrivileges {
			continue
		}
		o.Object.Marker, d.Marker, o.Links.Marker = 0, 0, 0
		if withheld.Has(catalog.AspectConstraints) {
			d.Constraints, d.PrimaryKey, o.Links.ForeignKeys = nil, nil, nil
		}
		if withheld.Has(catalog.AspectIndexes) {
			d.Indexes = nil
		}
		if withheld.Has(catalog.AspectTriggers) {
			d.Triggers = nil
		}
		if withheld.Has(catalog.AspectPolicies) {
			d.Policies = nil
		}
		if withheld.Has(catalog.AspectGrants) {
			d.Grants = nil
		}
		if withheld.Has(catalog.AspectMembership) {
			o.Object.Extension = ""
		}
		d.Columns = slices.Clone(d.Columns)
		for i := range d.Columns {
			if withheld.Has(catalog.AspectDefaults) {
				d.Columns[i].Default, d.Columns[i].Generated, d.Columns[i].Extra = "", "", ""
			}
		}
		known = append(known, o)
	}
	return known
}

func TestWhatAnyRevokedCatalogHidesIsAbsentAndSaid(t *testing.T) {
	t.Parallel()
	essential := strings.Fields("pg_class pg_namespace pg_attribute pg_type pg_depend pg_inherits pg_rewrite")
	db := newDatabase(t, showcase(t), `CREATE EXTENSION lo; CREATE TABLE keyed (c int NOT NULL); CREATE UNIQUE INDEX key ON keyed (c);
		ALTER TABLE keyed REPLICA IDENTITY USING INDEX key; CREATE POLICY some_roles ON keyed TO pg_monitor USING (true)`).as()
	free := db.open().All()
	for _, name := range catalogsInQueries(t, db) {
		if slices.Contains(essential, name) {
			continue
		}
		dialecttest.Must(t, db.Exec("REVOKE SELECT ON "+name+" FROM PUBLIC"))
		s := db.open()
		markers := s.ReadMarkers(catalog.DatabaseVersion{})
		withheld := schemasOf(t, db.open()).Withheld
		dialecttest.Equal(t, name+": withheld", markers.Schemas.Withheld, withheld)
		dialecttest.Equal(t, name+": has no markers", markers.Version.Marker == 0, withheld.Has(catalog.AspectMarkers))

		got, want := without(withheld, s.All()), without(withheld, free)
		var ignored []cmp.Option
		if withheld.Has(catalog.AspectComments) {
			ignored = append(ignored, cmp.FilterPath(func(p cmp.Path) bool { return p.Last().String() == ".Comment" }, cmp.Ignore()))
		}
		if withheld.Has(catalog.AspectOptions) && len(got) == len(want) {
			for i := range want {
				isAbsent := func(option catalog.Option) bool { return !slices.Contains(got[i].Details.Options, option) }
				want[i].Details.Options = slices.DeleteFunc(slices.Clone(want[i].Details.Options), isAbsent)
			}
		}
		dialecttest.Equal(t, name+": objects", got, want, ignored...)
		s.Close()
		dialecttest.Must(t, db.Exec("GRANT SELECT ON "+name+" TO PUBLIC"))
	}
}

func TestPrivilegeGainedThroughARoleMovesTheMarkers(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, "CREATE TABLE t (c int); COMMENT ON COLUMN t.c IS 'x'; REVOKE SELECT ON pg_description FROM PUBLIC").
		as("CREATE ROLE :role_readers; GRANT SELECT ON pg_description TO :role_readers")
	s := db.open()
	before := s.ReadMarkers(catalog.DatabaseVersion{})
	// This changes no catalog of the database.
	s.Exec(strings.ReplaceAll("GRANT :role_readers TO :role", ":role", db.name+"_role"))
	dialecttest.Equal(t, "moved", moved(before, s.ReadMarkers(before.Version)), []string{"t"})
	dialecttest.Equal(t, "comment", s.Describe(s.Ref(catalog.Table, "t")).Details.Columns[0].Comment, "x")
}

func TestDetailsReadAfterARevokeLoseTheMarkerFromBeforeIt(t *testing.T) {
	t.Parallel()
	s := newDatabase(t, "CREATE TABLE t (c int); COMMENT ON COLUMN t.c IS 'x'").as().open()
	table := s.ReadMarkers(catalog.DatabaseVersion{}).Objects[0]
	s.Exec("REVOKE SELECT ON pg_description FROM PUBLIC")
	details, err := s.Reader.Details(t.Context(), []catalog.Ref{table.Ref})
	dialecttest.Must(t, err)
	if details[0].Marker == table.Marker {
		t.Errorf("%+v has the marker of the table with its comment", details[0])
	}
}

func TestLockCostsOnlyItsTextWhenLocksCannotBeSeen(t *testing.T) {
	t.Parallel()
	db := newDatabase(t, each(30, "CREATE TABLE t%s (c int CHECK (c > 0))"), "REVOKE SELECT ON pg_locks FROM PUBLIC").as()
	db.session()("BEGIN; LOCK t11")
	var blocked []string
	for _, o := range db.open().All() {
		if o.Details.Blocked {
			blocked = append(blocked, o.Object.Ref.Name)
		}
	}
	dialecttest.Equal(t, "blocked", blocked, []string{"t11"})
}
