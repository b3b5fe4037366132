package cli

import (
	"strings"
	"time"

	"schematree/dialects/catalog"
	"schematree/explorer/display"
)

func (p *page) portrait(policy catalog.Policy, o *portrait) {
	ref := o.Object.Ref
	p.line(p.styled(bold, display.QualifiedName(policy, ref)) + "  " + p.styled(faint, display.Kind(&o.Object)))
	if o.Object.Comment != "" {
		p.text("", o.Object.Comment)
	}
	if o.Details.Error != "" {
		p.line(p.styled(red, display.Caveat(&o.Details, time.Now())))
	}
	section(p, "", display.Facts(&o.Object, &o.Details), func(fact display.Fact) []string {
		return []string{p.styled(faint, fact.Label), fact.Value}
	})
	section(p, "Columns", display.Columns(&o.Details, o.Links), func(c display.Column) []string {
		return []string{p.styled(yellow, c.Keys.String()), c.Name, c.Type, p.remarks(c.Remarks(), c.Comment)}
	})
	section(p, "Indexes", o.Details.Indexes, func(index catalog.Index) []string { return p.part(display.Index(index)) })
	section(p, "Constraints", o.Details.Constraints, func(c catalog.Constraint) []string { return p.part(display.Constraint(c)) })
	section(p, "Triggers", o.Details.Triggers, func(t catalog.Trigger) []string { return p.part(display.Trigger(t)) })
	p.relationships(o)
	if o.Details.Definition != "" && ref.Kind != catalog.Table {
		p.line("\n" + p.styled(bold, "Definition"))
		p.text("  ", strings.TrimLeft(o.Details.Definition, "\r\n"))
	}
}

func (p *page) relationships(o *portrait) {
	ref := o.Object.Ref
	named := func(other catalog.Ref) []string {
		return []string{display.ShortName(other.Relation(), ref), p.styled(faint, other.Kind.Noun())}
	}
	section(p, "References", o.Links.ForeignKeys, func(key catalog.ForeignKey) []string {
		part := display.ForeignKey(ref, key)
		if why := o.absent[key.Target]; why != "" {
			part.Notes = append(part.Notes, "target "+why)
		}
		return p.part(part)
	})
	section(p, "Referenced by", o.incoming.ReferencedBy, func(r catalog.Reference) []string { return p.part(display.Reference(ref, r)) })
	section(p, "Uses", o.Links.Uses, func(used catalog.Relation) []string {
		if why := o.absent[used]; why != "" {
			return []string{display.ShortName(used, ref), why}
		}
		return []string{display.ShortName(used, ref)}
	})
	section(p, "Used by", o.incoming.UsedBy, named)
	section(p, "Parts", o.children, named)
}

// section writes a table with a row for each item, unless there is none.
func section[T any](p *page, title string, items []T, row func(T) []string) {
	if len(items) == 0 {
		return
	}
	rows := make([][]string, len(items))
	for i, item := range items {
		rows[i] = row(item)
	}
	if p.line(""); title != "" {
		p.line(p.styled(bold, title))
	}
	p.table("  ", rows)
}

func (p *page) part(part display.Part) []string {
	return []string{part.Name, part.Text, p.remarks(part.Remarks(), part.Comment)}
}

func (p *page) remarks(notes, comment string) string {
	if comment == "" {
		return notes
	}
	return strings.TrimLeft(notes+"  "+p.styled(faint, "-- "+comment), " ")
}
