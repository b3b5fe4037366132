package assist

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"schematree/dialects/catalog"
	"schematree/explorer/display"
	"schematree/explorer/lookup"
)

const (
	cteNoun = "common table expression"
	// maxListed bounds each list of a card. The DDL has the rest.
	maxListed = 60
)

// Card describes one thing in lines that are safe to show.
type Card struct {
	Name string
	// Kind holds no catalog text.
	Kind  string
	Lines []string
}

// Cards returns a card for a subject, or one for each overload.
func (s *Schema) Cards(subject Subject) []Card {
	if subject.derived != nil {
		var rows []string
		for _, column := range s.binder().Resolver().Of(subject.derived).Columns {
			if row := display.Line(column.Name); column.Origin != nil {
				rows = append(rows, row+"\t"+display.Line(column.Origin.Type))
			} else if row != "" {
				rows = append(rows, row+"\t")
			}
		}
		return []Card{{display.Line(subject.Name.Ident().Text), s.noun(subject.derived), table(rows)}}
	}
	var cards []Card
	for _, object := range subject.Objects {
		card := Card{Name: display.QualifiedName(s.Policy, object.Ref), Kind: s.kindOf(object)}
		switch report, _ := s.Describe(object.Ref); {
		case report == nil || !report.IsDescribed:
			s.Undescribed = append(s.Undescribed, object.Ref)
			card.Lines = paragraphs(comment(object.Comment), []string{"Its details are not cached yet."})
		case subject.Column != "":
			card = Card{card.Name + "." + display.Line(subject.Column), "column", columnLines(report, subject.Column)}
		default:
			card.Lines = objectLines(report)
		}
		cards = append(cards, card)
	}
	return cards
}

func (s *Schema) kindOf(object *catalog.Object) string {
	estimate, _ := s.Snapshot.Estimate(object)
	return display.Kind(estimate.Size)
}

func objectLines(object *lookup.ObjectReport) []string {
	var columns, facts []string
	for _, column := range display.Columns(&object.Details, object.Links) {
		columns = append(columns, strings.Join([]string{column.Name, column.Type, column.Keys.String(), column.Remarks()}, "\t"))
	}
	for _, fact := range display.Facts(&object.Object, &object.Details) {
		facts = append(facts, fact.Label+"\t"+fact.Value)
	}
	return paragraphs(comment(object.Object.Comment), table(columns), table(facts), references(object, ""), object.Gaps.Of(lookup.Blocked, lookup.Undescribable).Whys())
}

func columnLines(object *lookup.ObjectReport, name string) []string {
	i := object.Details.ColumnIndex(name)
	column := display.Columns(&object.Details, object.Links)[i]
	definition := slices.DeleteFunc([]string{column.Type, column.Keys.String(), column.Remarks()}, func(part string) bool { return part == "" })
	return paragraphs(comment(strings.Join(definition, "  ")), comment(object.Details.Columns[i].Comment), references(object, name))
}

// references lists the keys from and to a table, or with a column's name those that end at it.
func references(object *lookup.ObjectReport, column string) []string {
	ref, links := object.Object.Ref, &object.Relationships
	var outgoing, referring, uses, usedBy []string
	for _, link := range links.ReferencedBy {
		if column == "" || slices.Contains(link.Key.TargetColumns, column) {
			referring = append(referring, keyRow(display.Reference(ref, link.Reference())))
		}
	}
	if column == "" {
		for _, link := range links.References {
			outgoing = append(outgoing, keyRow(display.ForeignKey(ref, *link.Key)))
		}
		for _, link := range links.Uses {
			uses = append(uses, "  "+display.ShortName(link.Target, ref))
		}
		for _, link := range links.UsedBy {
			usedBy = append(usedBy, "  "+display.ShortName(link.Target, ref))
		}
	}
	return paragraphs(section("References", outgoing), section("Referenced by", referring), section("Uses", uses), section("Used by", usedBy),
		object.Gaps.Of(lookup.LinksUnread).Whys())
}

func keyRow(key display.Part) string {
	return "  " + key.Text + "\t" + key.Remarks()
}

func section(heading string, rows []string) []string {
	if len(rows) == 0 {
		return nil
	}
	return append([]string{heading}, table(rows)...)
}

func comment(text string) []string {
	if text == "" {
		return nil
	}
	return display.Lines(text)
}

// table aligns the first rows at their tabs.
func table(rows []string) []string {
	var aligned strings.Builder
	w := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', tabwriter.DiscardEmptyColumns)
	for _, row := range rows[:min(len(rows), maxListed)] {
		fmt.Fprintln(w, strings.ReplaceAll(row, "\t", "\v"))
	}
	if len(rows) > maxListed {
		fmt.Fprintf(w, "… and %d more\n", len(rows)-maxListed)
	}
	// A strings.Builder cannot fail.
	_ = w.Flush()
	var lines []string
	for line := range strings.Lines(aligned.String()) {
		lines = append(lines, strings.TrimRight(line, " \n"))
	}
	return lines
}

// paragraphs puts an empty line between the parts that have any lines.
func paragraphs(parts ...[]string) []string {
	var lines []string
	for _, part := range parts {
		if len(lines) > 0 && len(part) > 0 {
			lines = append(lines, "")
		}
		lines = append(lines, part...)
	}
	return lines
}
