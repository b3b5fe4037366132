package mysql

import (
	"slices"
	"strings"

	"schematree/dialects/catalog"
)

// pendingObject is a description that may still wait for the server's own text.
type pendingObject struct {
	catalog.Description
	// dropped and replaced say what DDL did to the object during the read.
	dropped, replaced bool
	// denied says that the server keeps its text or some columns from this user.
	denied bool
	// lacksParts says that a lock would leave it without columns, constraints or settings.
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

// ask makes a statement's failure that of this object alone.
func (d *pendingObject) ask(s statement) statement {
	s.onError, s.blocked = d.fail, &d.Details.Blocked
	if d.Object.Ref.Kind.IsRelation() {
		s.relation = d.Object.Ref.Name
	}
	return s
}

// askText asks for the statement of a table or a sequence.
func (d *pendingObject) askText(use func(text string)) statement {
	var text string
	ref := d.Object.Ref
	return d.ask(statement{sql: showCreate(ref.Kind, ref.Name), dest: []any{new(any), &text}, row: func() { use(text) }})
}

// askTable asks for a statement without which a table lacks parts, such as its checks.
func (d *pendingObject) askTable(use func(text string)) statement {
	d.lacksParts = true
	return d.askText(func(text string) {
		d.lacksParts = false
		use(text)
	})
}

func (d *pendingObject) askProgram(defaultCollation string) statement {
	d.lacksParts = true
	return d.ask(showProgram(d.Object.Ref.Kind, d.Object.Ref.Name, defaultCollation, func(p program) {
		d.Details.Definition, d.Details.Owner, d.Details.Options = p.text, p.owner, p.options
	}))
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
