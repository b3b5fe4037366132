package postgres

import (
	"slices"
	"strings"

	"schematree/dialects/catalog"
)

// The bits of pg_index.indoption.
const (
	descending = 1 << iota
	nullsFirst
)

// scanIndex asks for a definition only where the index's fields do not say it
// all. Printing one costs more than reading all the rows of its table.
func (d *detailsRead) scanIndex(o *object, row *row) {
	id, at := row.oid(), len(o.Indexes)
	index := catalog.Index{
		Name: row.text(), Method: row.text(), Unique: row.bool(), Primary: row.bool(),
		Invalid: !row.bool(), Implied: row.bool(), Comment: row.text(),
	}
	numbers, orders, collations := row.ints(), row.ints(), row.ints()
	partial, plain := row.bool(), row.bool()
	if unusual := row.inner(); unusual != nil {
		if unusual.bool() {
			o.addOption(optionClusteredOn, policy.Quote(index.Name))
		}
		for _, name := range []catalog.OptionName{optionIndexTablespace, optionIndexParent, optionIndexStatistics} {
			o.addPartOption(name, index.Name, unusual.text())
		}
	}
	keys := min(len(numbers), len(orders), len(collations))
	for i, number := range numbers[:keys] {
		part := catalog.IndexPart{Descending: orders[i]&descending != 0}
		if o.has(number) {
			part.Column = o.Columns[number-1].Name
			plain = plain && oid(collations[i]) == o.attributes[number-1].collation && part.Descending == (orders[i]&nullsFirst != 0)
		} else {
			plain = false
			d.request(o, indexText, id, int64(i+1), func(text string) { o.Indexes[at].Parts[i].Expression = text })
		}
		index.Parts = append(index.Parts, part)
	}
	index.Include = o.columnNames(numbers[keys:])
	if partial {
		d.request(o, predicateText, id, 0, func(text string) { o.Indexes[at].Predicate = text })
	}
	if partial || !plain {
		d.request(o, indexText, id, 0, func(text string) { o.Indexes[at].Definition = text })
	}
	if index.Implied && (!plain || index.Include != nil) {
		o.unusualKeys = append(o.unusualKeys, index.Name)
	}
	o.Indexes = append(o.Indexes, index)
}

func (d *detailsRead) scanConstraint(row *row) {
	o, domain := d.relations[row.oid()], d.domains[row.oid()]
	if o == nil {
		o = domain
		if o == nil {
			return
		}
	}
	id, at := row.oid(), len(o.Constraints)
	constraint := catalog.Constraint{
		Name: row.text(), Kind: constraintKind(row.char()), Columns: o.columnNames(row.ints()),
		Inherited: !row.bool(), Comment: row.text(),
	}
	deliver := func(text string) { o.Constraints[at].Definition = text }
	if isKey(constraint.Kind) {
		if deferrable := row.bool(); deferrable || slices.Contains(o.unusualKeys, constraint.Name) {
			d.request(o, keyText, id, 0, deliver)
		}
	} else {
		d.request(o, constraintText, id, 0, deliver)
	}
	if constraint.Kind == catalog.PrimaryKey {
		o.PrimaryKey = slices.Clone(constraint.Columns)
	}
	o.Constraints = append(o.Constraints, constraint)
}

func constraintKind(code byte) catalog.ConstraintKind {
	switch code {
	case 'p':
		return catalog.PrimaryKey
	case 'u':
		return catalog.Unique
	case 'n':
		return catalog.NotNull
	case 'x':
		return catalog.Exclusion
	default:
		return catalog.Check
	}
}

func isKey(kind catalog.ConstraintKind) bool {
	return kind == catalog.PrimaryKey || kind == catalog.Unique
}

func (d *detailsRead) scanTrigger(o *object, row *row) {
	id, at := row.oid(), len(o.Triggers)
	o.Triggers = append(o.Triggers, catalog.Trigger{
		Name: row.text(), Fires: fires(row.int()), Disabled: row.bool(), Inherited: row.bool(), Comment: row.text(),
	})
	o.addPartOption(optionTrigger, o.Triggers[at].Name, row.text())
	d.request(o, triggerText, id, 0, func(text string) { o.Triggers[at].Definition = text })
}

func (d *detailsRead) scanPolicy(o *object, row *row) {
	id, at := row.oid(), len(o.Policies)
	found := catalog.RowPolicy{Name: row.text(), Command: row.text(), Restrictive: row.bool(), Comment: row.text()}
	for _, role := range row.texts() {
		found.Roles = append(found.Roles, policy.Quote(role))
	}
	o.Policies = append(o.Policies, found)
	if hasUsing := row.bool(); hasUsing {
		d.request(o, policyText, id, 0, func(text string) { o.Policies[at].Using = text })
	}
	if hasCheck := row.bool(); hasCheck {
		d.request(o, policyText, id, 1, func(text string) { o.Policies[at].Check = text })
	}
}

func (d *detailsRead) scanRule(o *object, row *row) {
	id, at := row.oid(), len(o.Rules)
	o.Rules = append(o.Rules, catalog.Rule{Name: row.text(), Fires: catalog.RuleFires(row.text(), row.bool()), Disabled: row.bool(), Comment: row.text()})
	o.addPartOption(optionRule, o.Rules[at].Name, row.text())
	d.request(o, ruleText, id, 0, func(text string) { o.Rules[at].Definition = trimQuery(text) })
}

// fires spells out the bits of pg_trigger.tgtype.
func fires(bits int64) string {
	const before, firstEvent, instead = 1 << 1, 1 << 2, 1 << 6
	var events []string
	for i, event := range []string{"insert", "delete", "update", "truncate"} {
		if bits&(firstEvent<<i) != 0 {
			events = append(events, event)
		}
	}
	timing := "after "
	switch {
	case bits&before != 0:
		timing = "before "
	case bits&instead != 0:
		timing = "instead of "
	}
	return timing + strings.Join(events, " or ")
}
