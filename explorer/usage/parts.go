package usage

import (
	"slices"
	"strings"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/explorer/display"
	"schematree/explorer/sqlscope"
)

// part is one place in an object where a use may stand.
type part struct {
	kind catalog.PartKind
	name string
	role dialects.Role
	// columns are those of its own table that it lists, and texts is its SQL.
	columns []string
	texts   []string
	// summary stands for a line of SQL where there is none.
	summary string
	// isInherited marks a copy of a part of the parent table, which stands for it.
	isInherited bool
}

// partsOf lists an object's parts, but for its foreign keys.
func partsOf(object *catalog.Object, d *catalog.Details, options map[catalog.OptionName]dialects.Role) (parts []part) {
	add := func(p part, texts ...string) {
		p.texts = slices.DeleteFunc(texts, func(text string) bool { return text == "" })
		if len(p.texts)+len(p.columns) > 0 || p.summary != "" {
			parts = append(parts, p)
		}
	}
	switch kind := d.Ref.Kind; {
	case kind.IsView():
		add(part{role: dialects.InQuery}, d.Definition)
	case kind.IsRoutine(), kind == catalog.Event, kind == catalog.Package, kind == catalog.PackageBody:
		add(part{role: dialects.InBody}, d.Definition)
	case kind != catalog.Table:
		add(part{role: dialects.InDefinition}, d.Definition)
	}
	for _, option := range d.Options {
		if role, mayName := options[option.Name]; mayName {
			add(part{role: role}, option.Value)
		}
	}
	add(part{kind: catalog.PartPartitionKey, role: dialects.InPartitionKey}, d.PartitionKey)
	for _, c := range d.Columns {
		add(part{kind: catalog.PartColumn, name: c.Name, role: dialects.AsType, isInherited: c.Inherited}, c.Type)
		add(part{kind: catalog.PartDefault, name: c.Name, role: dialects.InDefault}, c.Default)
		add(part{kind: catalog.PartGenerated, name: c.Name, role: dialects.InGenerated, isInherited: c.Inherited}, c.Generated)
	}
	for _, c := range d.Constraints {
		p := part{kind: catalog.PartKind(c.Kind), name: c.Name, role: dialects.InKey, columns: c.Columns, summary: display.Constraint(c).Text, isInherited: c.Inherited}
		switch c.Kind {
		case catalog.Check:
			p.role = dialects.InCheck
		case catalog.Exclusion:
			p.role = dialects.InExclusion
		}
		add(p, c.Definition)
	}
	for _, index := range d.Indexes {
		p, texts := indexPart(index)
		isConstraint := slices.ContainsFunc(d.Constraints, func(c catalog.Constraint) bool { return c.Name == index.Name })
		if p.isInherited = index.Implied && object.Parent != nil; !index.Implied || !isConstraint && len(texts) > 0 {
			add(p, texts...)
		}
	}
	for _, t := range d.Triggers {
		add(part{kind: catalog.PartTrigger, name: t.Name, role: dialects.InTrigger, summary: display.Trigger(t).Text, isInherited: t.Inherited}, t.Definition)
	}
	for _, p := range d.Policies {
		add(part{kind: catalog.PartPolicy, name: p.Name, role: dialects.InPolicy, summary: display.Policy(p).Text}, p.Using, p.Check)
	}
	for _, r := range d.Rules {
		add(part{kind: catalog.PartRule, name: r.Name, role: dialects.InRule, summary: display.Rule(r).Text}, r.Definition)
	}
	for _, g := range d.Grants {
		if g.Column != "" {
			add(part{kind: catalog.PartGrant, name: g.To, role: dialects.InGrant, columns: []string{g.Column}, summary: display.Grant(g).Text})
		}
	}
	return parts
}

func indexPart(index catalog.Index) (p part, texts []string) {
	worded := display.Index(index)
	p = part{kind: catalog.PartIndex, name: index.Name, role: dialects.InIndex, columns: slices.Clone(index.Include), summary: strings.TrimSpace(worded.Text + " " + worded.Remarks())}
	for _, key := range index.Parts {
		if key.Column != "" {
			p.columns = append(p.columns, key.Column)
		} else {
			texts = append(texts, key.Expression)
		}
	}
	if index.Predicate != "" {
		texts = append(texts, index.Predicate)
	}
	return p, texts
}

func keyPart(from catalog.Ref, key catalog.ForeignKey, role dialects.Role, columns []string) part {
	return part{kind: catalog.PartForeignKey, name: key.Name, role: role, columns: columns, summary: display.ForeignKey(from, key).Text}
}

// read analyses one of the texts of a part of an object.
func (p part) read(policy catalog.Policy, of catalog.Ref, text string) *sqlscope.Definition {
	switch p.role {
	case dialects.InQuery, dialects.InBody, dialects.InDefinition, dialects.InTrigger, dialects.InRule:
		return sqlscope.ReadDefinition(policy, text)
	case dialects.AsType:
		return sqlscope.ReadType(policy, text)
	case dialects.AsOwner:
		return sqlscope.ReadColumnName(policy, text)
	default:
		return sqlscope.ReadExpression(policy, text, of.Name)
	}
}
