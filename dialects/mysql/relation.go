package mysql

import (
	"cmp"
	"slices"

	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
)

// describe makes what it can of the rows, and returns the statements that complete it.
func (r *relation) describe(s *scan) (d *pendingObject, missing []statement) {
	d = newPendingObject(r.Object)
	d.Details.Grants = s.tableGrants[s.grants.fold(r.Ref.Name)].grants(allOnTables)
	slices.SortFunc(r.columns, func(a, b columnRow) int { return cmp.Compare(a.position, b.position) })
	switch r.Ref.Kind {
	case catalog.Sequence:
		return d, []statement{d.askText(func(text string) { d.Details.Definition = text })}
	case catalog.View:
		missing = r.describeView(d, s.collation)
	default:
		missing = r.describeTable(d, s)
	}
	if len(r.columns) == 0 {
		// This stands unless the server gives another reason.
		d.Details.Error, d.lacksParts = "this user may not see its columns", true
		missing = append(missing, d.askWhyEmpty())
	}
	return d, append(missing, r.describeTriggers(d, s.collation)...)
}

func (r *relation) describeView(d *pendingObject, defaultCollation string) []statement {
	for _, row := range r.columns {
		d.Details.Columns = append(d.Details.Columns, catalog.Column{Name: row.name, Type: row.dataType, Nullable: row.nullable, Comment: row.comment})
	}
	if r.query == "" {
		return nil
	}
	d.Links.Uses = usesOf(r.query)
	return []statement{d.askProgram(defaultCollation)}
}

// usesOf returns, in order, the relations that a view's query selects from.
func usesOf(query string) (uses []catalog.Relation) {
	for _, name := range sqltext.Relations(policy, sqltext.Tokenize(policy, query)) {
		// The server qualifies every table, so what is left is DUAL or a name from WITH.
		if name.Database != nil {
			uses = append(uses, catalog.Relation{Database: name.Database.Text, Name: name.Object.Text})
		}
	}
	slices.SortFunc(uses, catalog.CompareRelations)
	return slices.Compact(uses)
}

// describeTriggers keeps triggers of one event in the order in which they fire.
func (r *relation) describeTriggers(d *pendingObject, defaultCollation string) (missing []statement) {
	slices.SortFunc(r.triggers, func(a, b triggerRow) int {
		return cmp.Or(cmp.Compare(a.fires, b.fires), cmp.Compare(a.order, b.order), cmp.Compare(a.name, b.name))
	})
	d.Details.Triggers = slices.Grow(d.Details.Triggers, len(r.triggers))
	for i, row := range r.triggers {
		d.Details.Triggers = append(d.Details.Triggers, catalog.Trigger{Name: row.name, Fires: row.fires})
		if trigger := &d.Details.Triggers[i]; row.visible {
			s := showProgram(triggerKind, row.name, defaultCollation, func(p program) {
				trigger.Definition, trigger.Owner, trigger.Options = p.text, p.owner, p.options
			})
			s.blocked, s.relation, s.queues = &d.Details.Blocked, r.Ref.Name, true
			s.onError = func(refused serverError) {
				if refused.isGone() {
					trigger.Name = ""
				}
			}
			missing = append(missing, s)
		}
	}
	return missing
}
