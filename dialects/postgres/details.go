package postgres

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"schematree/dialects/catalog"
)

// object is the details of one object while they are being read.
type object struct {
	// Until finish, Columns has a place for every column number, dropped ones too.
	catalog.Details
	id oid
	// printed is as in listed.
	printed uint64
	// secured holds the privileges of the object, then of those columns that have any. A rare kind has none.
	secured []secured
	// attributes runs beside Columns.
	attributes []attribute
	// unusualKeys names the keys whose columns do not say it all.
	unusualKeys []string
	// raced says that a migration came between two steps of the read.
	raced bool
}

// detailsRead is one attempt to describe some objects of one database.
type detailsRead struct {
	database string
	// wanted holds the objects that have not been found yet.
	wanted    map[catalog.Ref]bool
	objects   []*object
	byAddress map[address]*object
	relations map[oid]*object
	domains   map[oid]*object
	types     map[typeKey]*columnType
	// defaults is keyed by an expression's tree.
	defaults map[string]*sharedDefault
	// numbered holds the columns that may own a sequence.
	numbered []columnKey
	owned    []ownedSequence
	texts    []text
	// locked holds the objects whose text would wait behind a lock.
	locked map[oid]bool
}

// Details takes three round trips: it finds the objects, reads their raw rows,
// which wait for no lock, and has the server print their SQL text.
func (r *reader) Details(ctx context.Context, refs []catalog.Ref) ([]catalog.Details, error) {
	details := make([]catalog.Details, 0, len(refs))
	for attempt := 1; len(refs) > 0; attempt++ {
		objects, err := r.describe(ctx, refs)
		if err != nil {
			return nil, r.target.readError(ctx, err)
		}
		refs = nil
		for _, o := range objects {
			if o.raced && attempt < raceAttempts {
				refs = append(refs, o.Ref)
			} else {
				details = append(details, o.finish(r.version))
			}
		}
	}
	return details, nil
}

func (r *reader) describe(ctx context.Context, refs []catalog.Ref) ([]*object, error) {
	d := &detailsRead{
		database: refs[0].Database, wanted: setOf(refs), locked: map[oid]bool{},
		byAddress: make(map[address]*object, len(refs)),
		relations: make(map[oid]*object, len(refs)), domains: map[oid]*object{},
		types: map[typeKey]*columnType{}, defaults: map[string]*sharedDefault{},
	}
	withRows, afterTexts := r.baseline.recheck(refs), r.baseline.recheck(refs)
	find := func(p *pipeline) {
		withRows.queueToken(p)
		d.queueFind(p, refs)
		r.queueRare(p, catalog.Selection{Database: d.database}, rareKindsOf(refs), d.foundRare)
	}
	rows := func(p *pipeline) {
		withRows.queueHashes(p)
		d.queueRows(p)
	}
	if err := r.readTwice(ctx, d.database, probing, find, rows); err != nil || len(d.objects) == 0 {
		return nil, err
	}
	err := r.printTexts(ctx, d, func(p *pipeline) {
		d.queueColumnTypes(p)
		d.queueSequences(p)
	}, afterTexts.queueApart)
	if err != nil {
		return nil, err
	}
	if afterTexts.lacksHashes() {
		// They must follow the text at once: an overload that is dropped in between leaves no trace.
		return r.describe(ctx, refs)
	}
	for _, sequence := range d.owned {
		sequence.describeColumn()
	}
	d.markUnread()
	d.setMarkers(withRows, afterTexts)
	return d.objects, nil
}

func setOf(refs []catalog.Ref) map[catalog.Ref]bool {
	set := make(map[catalog.Ref]bool, len(refs))
	for _, ref := range refs {
		set[ref] = true
	}
	return set
}

func (d *detailsRead) queueFind(p *pipeline, refs []catalog.Ref) {
	if names := nameArrays(refs, inClass); names != nil {
		p.add(query("find_relations"), d.found(d.scanRelation), names...)
	}
	if names := nameArrays(refs, isType); names != nil {
		p.addPrinting(query("find_types"), d.found(d.scanType), names...)
	}
	if names := nameArrays(refs, catalog.Kind.IsRoutine); names != nil {
		p.addPrinting(query("find_routines"), d.found(d.scanRoutine), names...)
	}
}

// found scans what the three searches have in common, and leaves the rest to scan.
func (d *detailsRead) found(scan func(*object, *row)) func(*row) {
	return func(row *row) {
		ref := row.ref(d.database)
		if !d.wanted[ref] {
			return
		}
		delete(d.wanted, ref)
		o := &object{Details: catalog.Details{Ref: ref}, id: row.oid()}
		o.secured, o.Options = []secured{{securable: securableOf(ref.Kind), owner: row.text(), acl: row.acl()}}, row.options()
		d.objects, d.byAddress[addressOf(ref.Kind, o.id)] = append(d.objects, o), o
		scan(o, row)
	}
}

func (d *detailsRead) scanRelation(o *object, row *row) {
	columns, partitioned, partition := row.int(), row.bool(), row.bool()
	if o.Ref.Kind != catalog.Sequence {
		d.addRelation(o.id, o, columns)
	}
	if isView(o.Ref.Kind) {
		d.request(o, viewText, o.id, 0, func(text string) { o.Definition = trimQuery(text) })
	}
	if partitioned {
		d.request(o, partitionKeyText, o.id, 0, func(text string) { o.PartitionKey = text })
	}
	if partition {
		d.request(o, partitionBoundText, o.id, 0, func(text string) { o.PartitionBound = text })
	}
}

func (d *detailsRead) addRelation(id oid, o *object, columns int64) {
	d.relations[id] = o
	o.Columns, o.attributes = make([]catalog.Column, columns), make([]attribute, columns)
}

func (d *detailsRead) scanType(o *object, row *row) {
	if labels := row.texts(); len(labels) > 0 {
		o.Labels = labels
	}
	if fields, count := row.oid(), row.int(); fields != 0 {
		d.addRelation(fields, o, count)
	}
	if category, _ := o.Option(optionCategory); category == categoryDomain {
		d.domains[o.id] = o
	}
}

func (d *detailsRead) scanRoutine(o *object, row *row) {
	o.Returns, o.Definition = row.text(), row.text()
	if o.Definition == "" {
		d.request(o, routineText, o.id, 0, func(text string) { o.Definition = trimQuery(text) })
	}
}

func (d *detailsRead) queueRows(p *pipeline) {
	relations := oidArray(slices.Sorted(maps.Keys(d.relations)))
	if len(d.relations) > 0 {
		p.add(query("columns"), d.ofRelation(d.scanColumn), relations)
		p.add(query("column_comments"), d.ofRelation(scanColumnComment), relations)
		p.add(query("defaults"), d.ofRelation(d.scanDefault), relations)
		p.add(query("parents"), d.ofRelation(scanParent), relations)
		p.add(query("indexes"), d.ofRelation(d.scanIndex), relations)
		p.add(query("triggers"), d.ofRelation(d.scanTrigger), relations)
		p.add(query("policies"), d.ofRelation(d.scanPolicy), relations)
		p.add(query("rules"), d.ofRelation(d.scanRule), relations)
	}
	p.add(query("initial_privileges"), d.atAddress(scanInitialPrivileges))
	p.add(query("extension_ties"), d.atAddress(scanExtensionTie))
	if len(d.relations)+len(d.domains) > 0 {
		p.add(query("constraints"), d.scanConstraint, relations, oidArray(slices.Collect(maps.Keys(d.domains))))
	}
	d.queueLocks(p)
}

// ofRelation scans rows that begin with a relation's oid.
func (d *detailsRead) ofRelation(scan func(*object, *row)) func(*row) {
	return func(row *row) {
		if o := d.relations[row.oid()]; o != nil {
			scan(o, row)
		}
	}
}

// atAddress scans rows that begin with an object's address.
func (d *detailsRead) atAddress(scan func(*object, *row)) func(*row) {
	return func(row *row) {
		at := address{row.oid(), row.oid()}
		if o := d.byAddress[at]; o != nil {
			scan(o, row)
		}
	}
}

func scanInitialPrivileges(o *object, row *row) {
	number := row.int()
	if number == 0 {
		o.secured[0].initial = row.acl()
	} else if o.has(number) {
		o.securedColumn(o.Columns[number-1].Name).initial = row.acl()
	}
}

func scanExtensionTie(o *object, row *row) {
	name := optionDependsOn
	if noun, part := row.text(), row.text(); noun != "" {
		name = optionOf(optionDependsOn+" of "+catalog.OptionName(noun), part)
	}
	o.addOption(name, row.text())
}

func scanParent(o *object, row *row) {
	o.Inherits = append(o.Inherits, row.relation(o.Ref.Database))
}

func (o *object) addOption(name catalog.OptionName, value string) {
	if value != "" {
		o.Options = append(o.Options, catalog.Option{Name: name, Value: value})
	}
}

// addPartOption is addOption for a column, an index or another part.
func (o *object) addPartOption(noun catalog.OptionName, part, value string) {
	if value != "" {
		o.addOption(optionOf(noun, part), value)
	}
}

// masked is what foreign_options.sql gives for a value that may hold a secret.
const masked = "'********'"

func (o *object) finish(version serverVersion) catalog.Details {
	o.Blocked = o.Blocked || o.raced
	o.finishColumns()
	slices.SortFunc(o.secured, func(a, b secured) int { return cmp.Compare(a.column, b.column) })
	for _, s := range o.secured {
		o.Owner, o.Grants = policy.Quote(s.owner), append(o.Grants, s.grants(version)...)
	}
	options, _ := o.Option(optionForeign)
	if strings.Contains(options, masked) || slices.ContainsFunc(o.Columns, func(c catalog.Column) bool { return strings.Contains(c.Extra, masked) }) {
		o.Omitted = "options that may hold a secret"
	}
	// The options of parts arrive in the order of the catalogs' rows.
	slices.SortStableFunc(o.Options, compareOptions)
	slices.SortFunc(o.Constraints, func(a, b catalog.Constraint) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortFunc(o.Indexes, func(a, b catalog.Index) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortFunc(o.Triggers, func(a, b catalog.Trigger) int { return cmp.Compare(a.Name, b.Name) })
	return o.Details
}
