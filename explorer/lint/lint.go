// Package lint finds the flaws that a catalog proves. It reads one snapshot, and is
// silent on whatever that lacks: an index that cannot be seen is not a missing one.
package lint

import (
	"cmp"
	"context"
	"hash/maphash"
	"slices"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/metacache"
)

// Linter answers for one snapshot.
type Linter struct {
	Snapshot *metacache.Snapshot
	Policy   catalog.Policy
	Flaws    dialects.FlawRules
	// Coverage is that of today's reader, which an old snapshot may fall short of.
	Coverage catalog.Coverage
}

// Of returns the findings of one object. It decodes little besides the tables that its keys refer to.
func (l Linter) Of(object *catalog.Description) (findings []Finding, err error) {
	r := l.newRun(l.Snapshot.Database(object.Object.Ref.Database))
	r.found = func(_ *subject, finding Finding, _ string) { findings = append(findings, finding) }
	r.examine(object)
	return findings, r.err
}

// All returns the findings of some databases. What several partitions of a table share is reported once.
func (l Linter) All(ctx context.Context, databases []*metacache.Database) (Report, error) {
	c := collector{byRule: map[Rule][]*entry{}, shared: map[partitionFlaw]*repeats{}}
	var report Report
	for _, db := range databases {
		r := l.newRun(db)
		r.found = c.add
		r.noteKeyTypes()
		err := db.Scan(func(object catalog.Description, described bool) error {
			if described && r.examine(&object) && (object.Details.IsPartial() || object.Details.Blocked) {
				report.Partial = append(report.Partial, object.Object.Ref)
			}
			return cmp.Or(r.err, ctx.Err())
		})
		if err != nil {
			return Report{}, err
		}
	}
	report.Groups = c.groups()
	return report, nil
}

// Lacking returns what a database's catalog is not known in full for.
func (l Linter) Lacking(db *metacache.Database) catalog.Withholdings {
	if !db.Listed {
		return nil
	}
	return slices.Concat(l.Snapshot.Hidden(db), db.Coverage.Lacking(l.Coverage))
}

// run is the work on one database.
type run struct {
	Linter
	db    *metacache.Database
	rules []ruleRow
	// found takes each finding, with a text that is the same for its like on another partition.
	found func(on *subject, finding Finding, likeness string)
	// keyTypes saves decoding the details of the tables that keys refer to. A hash holds on to no page.
	keyTypes map[uint64]string
	// err is the first failure to read the snapshot.
	err error
}

func (l Linter) newRun(db *metacache.Database) *run {
	lacking := l.Lacking(db)
	return &run{Linter: l, db: db, rules: slices.DeleteFunc(slices.Clone(rules), func(row ruleRow) bool { return slices.ContainsFunc(row.needs, lacking.Has) })}
}

// subject is the object under examination.
type subject struct {
	*run
	ref     catalog.Ref
	details *catalog.Details
	keys    []catalog.ForeignKey
	// root is the table that it is a partition of, at any depth, or else itself.
	root catalog.Ref
	rule Rule
}

// examine applies the rules to an object, and reports whether it is one that they are for.
func (r *run) examine(object *catalog.Description) bool {
	ref := object.Object.Ref
	if ref.Kind != catalog.Table && ref.Kind != catalog.MaterializedView && ref.Kind != catalog.Type {
		return false
	}
	root := r.rootOf(&object.Object)
	if schema := r.db.Schema(ref.Schema); root == nil || root.Extension != "" || object.Object.Extension != "" || schema != nil && schema.Extension != "" {
		return false
	}
	s := &subject{run: r, ref: ref, details: &object.Details, root: root.Ref}
	// Keys that are left from an earlier read may have been dropped since.
	if r.db.LinksState.Status == metacache.LinksComplete {
		s.keys = object.Links.ForeignKeys
	}
	if !object.Details.IsPartial() {
		for _, row := range r.rules {
			s.rule = row.rule
			row.check(s)
		}
	}
	return true
}

func (s *subject) report(kind catalog.PartKind, part string, columns []string, likeness, message string) {
	if columns == nil {
		columns = []string{} // JSON would have null.
	}
	s.found(s, Finding{s.rule, catalog.Place{Ref: s.ref, PartKind: kind, Part: part}, columns, message}, likeness)
}

func (r *run) note(err error) {
	r.err = cmp.Or(r.err, err)
}

// detailsOf returns nil unless all of an object's parts are known.
func (r *run) detailsOf(ref catalog.Ref) *catalog.Details {
	details, err := r.Snapshot.Details(ref)
	r.note(err)
	if details == nil || details.IsPartial() {
		return nil
	}
	return details
}

type column struct {
	table catalog.Relation
	name  string
}

var seed = maphash.MakeSeed()

// noteKeyTypes notes the types of the columns of all unique keys, which is where foreign keys end.
func (r *run) noteKeyTypes() {
	r.keyTypes = map[uint64]string{}
	r.note(r.db.ScanColumnNames(func(table *metacache.ColumnNames) error {
		for _, place := range slices.Concat(table.UniqueKeys()...) {
			r.keyTypes[maphash.Comparable(seed, column{table.Ref.Relation(), table.Columns[place].Name})] = table.Columns[place].Type
		}
		return nil
	}))
}

func (r *run) typeOf(c column) (declared string, isKnown bool) {
	if declared, isKnown = r.keyTypes[maphash.Comparable(seed, c)]; isKnown {
		return declared, true
	}
	return typeIn(r.detailsOf(c.table.As(catalog.Table)), c.name)
}

func typeIn(table *catalog.Details, name string) (declared string, isKnown bool) {
	if table != nil {
		if c := table.Column(name); c != nil {
			return c.Type, true
		}
	}
	return "", false
}
