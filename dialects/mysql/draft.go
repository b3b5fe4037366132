package mysql

import (
	"cmp"
	"database/sql"
	"slices"
	"strings"

	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
)

// triggerKind is for SHOW CREATE alone: triggers are parts of their tables.
const triggerKind catalog.Kind = "trigger"

// draft is a description that may still wait for the server's own text.
type draft struct {
	catalog.Description
	// gone says that the object was dropped during the read, and torn that it was replaced.
	gone, torn bool
	// denied says that the server keeps its text or some columns from this user.
	denied bool
	// unfinished says that more than text is missing until a statement has been answered.
	unfinished bool
	// writes marks a view that a read-only session may not open.
	writes bool
}

func newDraft(object catalog.Object) *draft {
	return &draft{Description: catalog.Description{Object: object, Details: catalog.Details{Ref: object.Ref}, Links: catalog.Links{Ref: object.Ref}}}
}

func (d *draft) finish() *catalog.Description {
	if ref := d.Object.Ref; d.Details.Blocked && d.unfinished {
		d.Details, d.Links = catalog.Details{Ref: ref, Blocked: true, BlockedWhole: true}, catalog.Links{Ref: ref, Blocked: true}
		return &d.Description
	}
	d.Details.Triggers = slices.DeleteFunc(d.Details.Triggers, func(t catalog.Trigger) bool { return t.Name == "" })
	lacksText := d.Object.Ref.Kind != catalog.Table && d.Details.Definition == "" && !d.Details.Blocked && !d.writes
	if d.denied || lacksText {
		d.Details.Options = append(d.Details.Options, catalog.Option{Name: catalog.Withheld, Value: "this user may not see all of its definition"})
	}
	return &d.Description
}

// draft describes the relation, and returns the statements that complete it.
func (r *relation) draft(mariaDB bool) (d *draft, missing []statement) {
	d = newDraft(r.Object)
	slices.SortFunc(r.columns, func(a, b columnRow) int { return cmp.Compare(a.position, b.position) })
	switch r.Ref.Kind {
	case catalog.Sequence:
		return d, []statement{d.askDefinition()}
	case catalog.View:
		missing = r.describeView(d)
	default:
		missing = r.describeTable(d, mariaDB)
	}
	if len(r.columns) == 0 {
		// This stands unless the server gives another reason.
		d.Details.Error, d.unfinished = "this user may not see its columns", true
		missing = append(missing, d.askWhyEmpty())
	}
	return d, append(missing, r.describeTriggers(d)...)
}

func (r *relation) describeView(d *draft) []statement {
	for _, row := range r.columns {
		d.Details.Columns = append(d.Details.Columns, catalog.Column{Name: row.name, Type: row.dataType, Nullable: row.nullable, Comment: row.comment})
	}
	if r.query == "" {
		return nil
	}
	d.Links.Uses = usesOf(r.query)
	return []statement{d.askDefinition()}
}

// usesOf returns, in order, the relations that a view's query selects from.
func usesOf(query string) (uses []catalog.Relation) {
	for _, name := range sqltext.Relations(policy, sqltext.Tokenize(policy, query)) {
		// The server qualifies every table, so what is left is DUAL or a name from WITH.
		if name.Database != nil {
			uses = append(uses, catalog.Relation{Database: name.Database.Text, Name: name.Object.Text})
		}
	}
	slices.SortFunc(uses, func(a, b catalog.Relation) int { return catalog.CompareRefs(a.As(""), b.As("")) })
	return slices.Compact(uses)
}

// describeTriggers keeps triggers of one event in the order in which they fire.
func (r *relation) describeTriggers(d *draft) (missing []statement) {
	slices.SortFunc(r.triggers, func(a, b triggerRow) int {
		return cmp.Or(cmp.Compare(a.fires, b.fires), cmp.Compare(a.order, b.order), cmp.Compare(a.name, b.name))
	})
	d.Details.Triggers = slices.Grow(d.Details.Triggers, len(r.triggers))
	for i, row := range r.triggers {
		d.Details.Triggers = append(d.Details.Triggers, catalog.Trigger{Name: row.name, Fires: row.fires})
		if trigger := &d.Details.Triggers[i]; row.visible {
			s := showCreate(triggerKind, row.name, func(text string) { trigger.Definition = text })
			s.blocked, s.relation, s.queues = &d.Details.Blocked, r.Ref.Name, true
			s.refused = func(refused refusal) {
				if refused.isGone() {
					trigger.Name = ""
				}
			}
			missing = append(missing, s)
		}
	}
	return missing
}

// showCreate asks for the statement that creates an object of the current database.
func showCreate(kind catalog.Kind, name string, use func(text string)) statement {
	var text sql.NullString
	dest := []any{new(any), &text}
	if kind.IsRoutine() || kind == triggerKind {
		dest = []any{new(any), new(any), &text}
	}
	return statement{sql: "SHOW CREATE " + strings.ToUpper(string(kind)) + " " + policy.AlwaysQuote(name), dest: dest, row: func() {
		// MySQL keeps the semicolon of a body that came in a batch.
		use(strings.TrimSuffix(text.String, ";"))
	}}
}

// ask makes a statement's failure that of this object alone.
func (d *draft) ask(s statement) statement {
	s.refused, s.blocked = d.fail, &d.Details.Blocked
	if d.Object.Ref.Kind.IsRelation() {
		s.relation = d.Object.Ref.Name
	}
	return s
}

// askTable asks for a statement without which a table lacks parts, such as its checks.
func (d *draft) askTable(use func(text string)) statement {
	d.unfinished = true
	return d.ask(showCreate(catalog.Table, d.Object.Ref.Name, func(text string) {
		d.unfinished = false
		use(text)
	}))
}

func (d *draft) askDefinition() statement {
	return d.ask(showCreate(d.Object.Ref.Kind, d.Object.Ref.Name, func(text string) { d.Details.Definition = text }))
}

// askWhyEmpty tells a broken relation from one that DDL hid for a moment.
func (d *draft) askWhyEmpty() statement {
	return d.ask(statement{sql: "SHOW COLUMNS FROM " + policy.AlwaysQuote(d.Object.Ref.Name), row: func() { d.torn = true }})
}

// fail takes a denial for no error: what information_schema gave is then all that there is.
func (d *draft) fail(refused refusal) {
	switch {
	case refused.isGone():
		d.gone = true
	case refused.isDenial():
		d.denied = true
	case refused.is(readOnlySession):
		d.writes, d.Details.Error = true, "it calls something that writes, which describing it could set off"
	default:
		// With the database's name in it, two copies of one schema would differ.
		d.Details.Error = strings.ReplaceAll(refused.message, "'"+d.Object.Ref.Database+".", "'")
	}
}
