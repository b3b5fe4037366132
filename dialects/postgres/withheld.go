package postgres

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"schematree/dialects/catalog"
)

// optionalCatalogs are those that a read can do without, and what it then lacks.
// Markers go where a change to the catalog would show in text that is still read.
var optionalCatalogs = withRareCatalogs(map[string][]catalog.Aspect{
	"pg_locks":             nil,
	"pg_database":          {catalog.AspectDatabases},
	"pg_description":       {catalog.AspectComments},
	"pg_foreign_server":    {catalog.AspectOptions},
	"pg_foreign_table":     {catalog.AspectOptions},
	"pg_policy":            {catalog.AspectPolicies},
	"pg_tablespace":        {catalog.AspectOptions},
	"pg_extension":         {catalog.AspectMembership, catalog.AspectOptions},
	"pg_shdepend":          {catalog.AspectMarkers},
	"pg_trigger":           {catalog.AspectTriggers, catalog.AspectOptions},
	"pg_am":                {catalog.AspectIndexes, catalog.AspectOptions},
	"pg_attrdef":           {catalog.AspectDefaults, catalog.AspectOptions},
	"pg_sequence":          {catalog.AspectDefaults, catalog.AspectOptions, catalog.AspectMarkers},
	"pg_constraint":        {catalog.AspectConstraints, catalog.AspectIndexes, catalog.AspectMarkers},
	"pg_index":             {catalog.AspectConstraints, catalog.AspectIndexes, catalog.AspectOptions, catalog.AspectMarkers},
	"pg_opclass":           {catalog.AspectConstraints, catalog.AspectIndexes, catalog.AspectTypes, catalog.AspectMarkers},
	"pg_proc":              {catalog.AspectRoutines, catalog.AspectMarkers},
	"pg_aggregate":         {catalog.AspectRoutines, catalog.AspectMarkers},
	"pg_operator":          {catalog.AspectRoutines, catalog.AspectMarkers},
	"pg_enum":              {catalog.AspectTypes, catalog.AspectMarkers},
	"pg_range":             {catalog.AspectTypes, catalog.AspectMarkers},
	"pg_cast":              {catalog.AspectMarkers},
	"pg_roles":             {catalog.AspectMarkers},
	"pg_collation":         {catalog.AspectMarkers},
	"pg_language":          {catalog.AspectMarkers},
	"pg_opfamily":          {catalog.AspectMarkers},
	"pg_partitioned_table": {catalog.AspectMarkers},
	"pg_ts_config":         {catalog.AspectMarkers},
	"pg_ts_dict":           {catalog.AspectMarkers},
})

func withRareCatalogs(aspects map[string][]catalog.Aspect) map[string][]catalog.Aspect {
	for _, rare := range rareKinds {
		for _, name := range rare.catalogs {
			aspects[name] = append(aspects[name], rare.kind.Aspect())
		}
	}
	return aspects
}

// queuePrivileges learns which catalogs the role may not read. It holds from the next pipeline on.
func (r *reader) queuePrivileges(p *pipeline, database string) {
	p.add(query("privileges"), func(row *row) {
		// A pooler makes up the process that it names at the login.
		r.isDirect = row.int() == int64(r.conn.PID())
		unreadable := row.texts()
		if slices.Equal(unreadable, r.unreadable[database]) {
			return
		}
		// What is read from now on is not what the baseline's markers stand for.
		r.unreadable[database], r.baseline = unreadable, nil
	}, textArray(slices.Sorted(maps.Keys(optionalCatalogs))))
}

func (r *reader) withheld(database string) (withheld catalog.Withholdings) {
	lacking := map[catalog.Aspect][]string{}
	for _, name := range r.unreadable[database] {
		for _, aspect := range optionalCatalogs[name] {
			// The databases are listed in one of them only.
			if aspect != catalog.AspectDatabases || database == r.home {
				lacking[aspect] = append(lacking[aspect], name)
			}
		}
	}
	for aspect, names := range lacking {
		withheld = append(withheld, catalog.Withholding{Aspect: aspect, Cause: "the role may not read " + strings.Join(names, ", ")})
	}
	if cause := r.lacksMarkers[database]; cause != "" && !withheld.Has(catalog.AspectMarkers) {
		withheld = append(withheld, catalog.Withholding{Aspect: catalog.AspectMarkers, Cause: cause})
	}
	slices.SortFunc(withheld, func(a, b catalog.Withholding) int { return cmp.Compare(a.Aspect, b.Aspect) })
	return withheld
}

// isWithheld reports whether objects of a kind are left out, as they could be read only in part.
func (r *reader) isWithheld(ref catalog.Ref) bool {
	return slices.ContainsFunc(r.unreadable[ref.Database], func(name string) bool {
		return slices.Contains(optionalCatalogs[name], ref.Kind.Aspect())
	})
}

// queryStart matches up to where a query can take another common table expression.
var queryStart = regexp.MustCompile(`^(` + declare + `)?(?:(WITH RECURSIVE |WITH )|SELECT\s)`)

// withoutCatalogs hides catalogs from a query, behind empty tables of the same names and columns.
func withoutCatalogs(sql string, catalogs []string) string {
	if len(catalogs) == 0 {
		return sql
	}
	var empty []string
	for _, name := range catalogs {
		if strings.Contains(sql, name) {
			sql = strings.ReplaceAll(sql, "FROM pg_catalog."+name+" ", "FROM "+name+" ")
			empty = append(empty, name+" AS NOT MATERIALIZED (SELECT (NULL::pg_catalog."+name+").*, NULL::pg_catalog.oid AS tableoid, "+
				"NULL::pg_catalog.xid AS xmin, NULL::pg_catalog.tid AS ctid WHERE false)")
		}
	}
	start := queryStart.FindStringSubmatch(sql)
	if start == nil || empty == nil {
		return sql
	}
	cursor, with := start[1], start[2]
	if with == "" {
		return cursor + "WITH " + strings.Join(empty, ", ") + "\n" + sql[len(cursor):]
	}
	return cursor + with + strings.Join(empty, ", ") + ",\n" + sql[len(cursor+with):]
}
