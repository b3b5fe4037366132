package mysql

import (
	"database/sql"
	"slices"
	"strings"

	"schematree/dialects/catalog"
)

// triggerKind is for SHOW CREATE alone: triggers are parts of their tables.
const triggerKind catalog.Kind = "trigger"

// pendingObject is a description that may still wait for the server's own text.
type pendingObject struct {
	catalog.Description
	// dropped and replaced say what DDL did to the object during the read.
	dropped, replaced bool
	// denied says that the server keeps its text or some columns from this user.
	denied bool
	// lacksParts says that columns or constraints are missing until a statement has been answered.
	lacksParts bool
	// writes marks a view that a read-only session may not open.
	writes bool
}

func newPendingObject(object catalog.Object) *pendingObject {
	d := &pendingObject{Description: *catalog.NewDescription(object.Ref)}
	d.Object = object
	return d
}

func (d *pendingObject) finish() *catalog.Description {
	if ref := d.Object.Ref; d.Details.Blocked && d.lacksParts {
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
func (d *pendingObject) ask(s statement) statement {
	s.onError, s.blocked = d.fail, &d.Details.Blocked
	if d.Object.Ref.Kind.IsRelation() {
		s.relation = d.Object.Ref.Name
	}
	return s
}

// askTable asks for a statement without which a table lacks parts, such as its checks.
func (d *pendingObject) askTable(use func(text string)) statement {
	d.lacksParts = true
	return d.ask(showCreate(catalog.Table, d.Object.Ref.Name, func(text string) {
		d.lacksParts = false
		use(text)
	}))
}

func (d *pendingObject) askDefinition() statement {
	return d.ask(showCreate(d.Object.Ref.Kind, d.Object.Ref.Name, func(text string) { d.Details.Definition = text }))
}

// askWhyEmpty tells a broken relation from one that DDL hid for a moment.
func (d *pendingObject) askWhyEmpty() statement {
	return d.ask(statement{sql: "SHOW COLUMNS FROM " + policy.AlwaysQuote(d.Object.Ref.Name), row: func() { d.replaced = true }})
}

// fail records a statement's error. A denial is not one: the object keeps what information_schema gave.
func (d *pendingObject) fail(refused serverError) {
	switch {
	case refused.isGone():
		d.dropped = true
	case refused.isDenial():
		d.denied = true
	case refused.is(readOnlySession):
		d.writes, d.Details.Error = true, "it calls something that writes, which describing it could set off"
	default:
		// With the database's name in it, two copies of one schema would differ.
		d.Details.Error = strings.ReplaceAll(refused.message, "'"+d.Object.Ref.Database+".", "'")
	}
}
