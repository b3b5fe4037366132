package cli

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/snapshot"
	"schematree/explorer"
	"schematree/explorer/lint"
	"schematree/explorer/lookup"
	"schematree/explorer/usage"
)

func (a *app) showCommand() *cobra.Command {
	var ddl bool
	var kind kindFlag
	cmd := &cobra.Command{
		Use:   "show TARGET NAME",
		Short: "Describe one object, with its references both ways",
		Long: `Describe one object, with its references both ways.

NAME is table, schema.table, db.schema.table or db..table, folded and quoted as
in the engine's SQL. A routine's name shows every overload; name(integer) shows one.
--kind picks among namesakes, such as an extension and its type.`,
		Example: `  schematree show demo orders
  schematree show demo orders --ddl`,
		RunE: a.onTarget(func(cmd *cobra.Command, conn *explorer.Connection, names []string) error {
			purpose := lookup.ToRead
			if ddl {
				purpose = lookup.ToCreate
			}
			reports, p, err := answer(cmd.Context(), conn, func() ([]*lookup.ObjectReport, lookup.Basis, error) {
				return lookup.Describe(cmd.Context(), conn, names[0], catalog.Kind(kind), purpose)
			})
			if err != nil {
				return err
			}
			p.mustBeComplete = ddl
			if mistakes := reports[0].Likely.Mistakes; mistakes != nil {
				p.notices = append(p.notices, mistakes.Error())
			}
			return p.printAfter(a.printReports(p, conn.Dialect(), reports, ddl))
		}),
	}
	cmd.Flags().BoolVar(&ddl, "ddl", false, "print the statements that create it")
	cmd.Flags().Var(&kind, "kind", "show the object of this kind, such as extension")
	return cmd
}

// kindFlag is a kind of object, with spaces or underscores between its words.
type kindFlag catalog.Kind

func (k *kindFlag) String() string { return string(*k) }
func (k *kindFlag) Type() string   { return "kind" }

func (k *kindFlag) Set(typed string) error {
	kind := catalog.Kind(strings.ReplaceAll(catalog.Lower(typed), " ", "_"))
	if !slices.Contains(catalog.ShippedKinds(), kind) {
		return errors.New("no such kind")
	}
	*k = kindFlag(kind)
	return nil
}

type reportRecord struct {
	Database string `json:"database"`
	Schema   string `json:"schema"`
	snapshot.Record
	Rows         int64             `json:"estimated_rows,omitempty"`
	Bytes        int64             `json:"estimated_bytes,omitempty"`
	EstimatedAt  time.Time         `json:"estimated_at,omitzero"`
	ReferencedBy []referenceRecord `json:"referenced_by,omitempty"`
	// Likely keys are kept apart, so that no script takes one for declared.
	LikelyKeys         []referenceRecord `json:"likely_keys,omitempty"`
	LikelyReferencedBy []referenceRecord `json:"likely_referenced_by,omitempty"`
	UsedBy             []catalog.Ref     `json:"used_by,omitempty"`
	Children           []catalog.Ref     `json:"children,omitempty"`
	InheritedBy        []catalog.Ref     `json:"inherited_by,omitempty"`
	Members            []catalog.Ref     `json:"members,omitempty"`
	Holders            []usage.Use       `json:"holders,omitempty"`
	Findings           []lint.Finding    `json:"findings,omitempty"`
	DDL                string            `json:"ddl,omitempty"`
}

type referenceRecord struct {
	From catalog.Ref `json:"from"`
	catalog.ForeignKey
	Reason string `json:"reason,omitempty"`
}

func recordOf(o *lookup.ObjectReport, ddl string) reportRecord {
	record := reportRecord{
		Database: o.Object.Ref.Database, Schema: o.Object.Ref.Schema, Record: snapshot.RecordOf(&o.Description, o.IsDescribed),
		Rows: o.Estimate.Rows, Bytes: o.Estimate.Bytes, Children: o.Children, InheritedBy: o.InheritedBy, Holders: o.Holders, Findings: o.Findings, DDL: ddl,
	}
	if record.Rows+record.Bytes > 0 {
		record.EstimatedAt = o.Estimate.At.UTC().Truncate(time.Second)
	}
	for _, member := range slices.Concat(o.Members...) {
		record.Members = append(record.Members, member.Ref)
	}
	for _, link := range o.Relationships.ReferencedBy {
		record.ReferencedBy = append(record.ReferencedBy, referenceRecord{From: link.Ref(), ForeignKey: *link.Key})
	}
	for _, link := range o.Likely.References {
		record.LikelyKeys = append(record.LikelyKeys, referenceRecord{o.Object.Ref, *link.Key, link.Reason})
	}
	for _, link := range o.Likely.ReferencedBy {
		record.LikelyReferencedBy = append(record.LikelyReferencedBy, referenceRecord{link.Ref(), *link.Key, link.Reason})
	}
	for _, link := range o.Relationships.UsedBy {
		record.UsedBy = append(record.UsedBy, link.Ref())
	}
	return record
}

func (a *app) printReports(p *page, dialect dialects.Dialect, reports []*lookup.ObjectReport, ddl bool) error {
	var records []reportRecord
	for _, o := range reports {
		var statements string
		// Without its details, an object's statements would be wrong rather than short.
		if ddl && o.IsDescribed {
			statements = dialect.DDL(o.Description)
		}
		if p.Len() > 0 {
			p.line("")
		}
		switch {
		case a.json:
			records = append(records, recordOf(o, statements))
		case !ddl:
			p.report(dialect.Traits().Policy, o)
		case o.IsDescribed:
			p.code(statements)
		}
	}
	if a.json {
		return p.json(records)
	}
	return nil
}
