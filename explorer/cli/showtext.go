package cli

import (
	"strings"
	"time"

	"schematree/dialects/catalog"
	"schematree/explorer/display"
	"schematree/explorer/lint"
	"schematree/explorer/lookup"
	"schematree/explorer/usage"
)

func (p *page) report(policy catalog.Policy, o *lookup.ObjectReport) {
	ref := o.Object.Ref
	kind := strings.TrimSpace(display.Kind(o.Estimate.Size) + " " + display.EstimateAge(o.Estimate, time.Now()))
	p.line(p.styled(bold, display.QualifiedName(policy, ref)) + "  " + p.styled(faint, kind))
	if o.Object.Comment != "" {
		p.text("", o.Object.Comment)
	}
	if !o.IsDescribed {
		p.line(p.styled(yellow, display.OnlyNameRead))
	}
	if o.Details.Error != "" {
		p.line(p.styled(red, display.Caveat(&o.Details, time.Now())))
	}
	if o.Details.Omitted != "" {
		p.line(p.styled(faint, display.Omitted(&o.Details)))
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
	section(p, strings.TrimSpace(p.styled(bold, "Policies")+"  "+p.styled(yellow, display.PoliciesCaveat(&o.Details))), o.Details.Policies,
		func(policy catalog.RowPolicy) []string { return p.part(display.Policy(policy)) })
	section(p, "Rules", o.Details.Rules, func(rule catalog.Rule) []string { return p.part(display.Rule(rule)) })
	p.relationships(o)
	section(p, o.HoldersTitle, o.Holders, func(use usage.Use) []string { return []string{use.Title(ref)} })
	section(p, "Findings", o.Findings, func(f lint.Finding) []string { return []string{p.styled(yellow, string(f.Rule)), f.Message} })
	p.access(o.Access)
	if o.Details.Definition != "" && ref.Kind != catalog.Table {
		p.line("\n" + p.styled(bold, "Definition"))
		p.text("  ", strings.TrimLeft(o.Details.Definition, "\r\n"))
	}
	for _, members := range o.Members {
		section(p, members[0].Ref.Kind.Heading(), members, func(member *catalog.Object) []string {
			return []string{display.QualifiedName(policy, member.Ref)}
		})
	}
}

func (p *page) access(access lookup.Access) {
	section(p, "Access", access.Roles, func(role display.Fact) []string { return []string{role.Label, role.Value} })
	if access.Unknown == "" {
		return
	}
	if len(access.Roles) == 0 {
		p.line("\n" + p.styled(bold, "Access"))
	}
	p.line("  " + p.styled(faint, access.Unknown))
}

func (p *page) relationships(o *lookup.ObjectReport) {
	ref, links := o.Object.Ref, &o.Relationships
	named := func(other catalog.Ref) []string {
		return []string{display.ShortName(other.Relation(), ref), p.styled(faint, other.Kind.Noun())}
	}
	section(p, "References", links.References, func(link lookup.Link) []string {
		part := display.ForeignKey(ref, *link.Key)
		if why := link.Absence(); why != "" {
			part.Notes = append(part.Notes, "target "+why)
		}
		return p.part(part)
	})
	section(p, "Referenced by", links.ReferencedBy, func(link lookup.Link) []string { return p.part(display.Reference(ref, link.Reference())) })
	section(p, "Likely references", o.Likely.References, func(link lookup.Link) []string {
		return []string{display.ForeignKey(ref, *link.Key).Text, p.styled(faint, display.Inferred(link.Reason))}
	})
	section(p, "Likely referenced by", o.Likely.ReferencedBy, func(link lookup.Link) []string {
		return []string{display.Reference(ref, link.Reference()).Text, p.styled(faint, display.Inferred(link.Reason))}
	})
	section(p, "Uses", links.Uses, func(link lookup.Link) []string { return []string{display.ShortName(link.Target, ref), link.Absence()} })
	section(p, "Used by", links.UsedBy, func(link lookup.Link) []string { return named(link.Ref()) })
	section(p, "Parts", o.Children, named)
	section(p, o.InheritedByTitle, o.InheritedBy, named)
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
	p.line("")
	if title != "" {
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
