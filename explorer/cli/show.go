package cli

import (
	"cmp"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/explorer"
	"schematree/explorer/display"
	"schematree/explorer/dump"
	"schematree/metacache"
)

func (a *app) showCommand() *cobra.Command {
	var ddl bool
	cmd := &cobra.Command{
		Use:   "show TARGET NAME",
		Short: "Describe one object, with its references both ways",
		Long: `Describe one object, with its references both ways.

NAME is table, schema.table, db.schema.table or db..table, folded and quoted as
in the engine's SQL. A routine's name shows every overload; name(integer) shows one.`,
		Example: `  schematree show demo orders
  schematree show demo orders --ddl`,
		RunE: a.onTarget(func(cmd *cobra.Command, conn *explorer.Connection, names []string) error {
			return respondAbout(cmd.Context(), conn, names, func(p *page, snapshot *metacache.Snapshot, found [][]*catalog.Object) error {
				policy, portraits := conn.Dialect().Traits().Policy, make([]*portrait, len(found[0]))
				for i, object := range found[0] {
					var err error
					if portraits[i], err = portray(snapshot, object); err != nil {
						return err
					}
					p.unread = append(p.unread, portraits[i].unread(policy, ddl)...)
				}
				// Statements are taken to be whole, so what they may lack makes the result partial.
				if withheld := withheldFrom(policy, portraits, ddl); ddl {
					p.unread = append(p.unread, withheld...)
				} else {
					p.notices = append(p.notices, withheld...)
				}
				if o := portraits[0]; ddl && o.Details.Error != "" {
					p.notices = append(p.notices, display.QualifiedName(policy, o.Object.Ref)+": "+display.Caveat(&o.Details, time.Now()))
				}
				return a.printPortraits(p, conn.Dialect(), portraits, ddl)
			})
		}),
	}
	cmd.Flags().BoolVar(&ddl, "ddl", false, "print the statements that create it")
	return cmd
}

// portrait is one object with all that touches it.
type portrait struct {
	catalog.Description
	described bool
	database  *metacache.Database
	incoming  metacache.Incoming
	children  []catalog.Ref
	// absent says why a target of its links is not in the loaded catalog.
	absent map[catalog.Relation]string
}

func portray(snapshot *metacache.Snapshot, object *catalog.Object) (*portrait, error) {
	ref := object.Ref
	details, detailsErr := snapshot.Details(ref)
	links, linksErr := snapshot.Links(ref)
	incoming, incomingErr := snapshot.Incoming(ref)
	children, childrenErr := snapshot.Children(ref)
	if err := cmp.Or(detailsErr, linksErr, incomingErr, childrenErr); err != nil {
		return nil, err
	}
	o := &portrait{
		Description: catalog.Description{Object: *object, Details: *cmp.Or(details, &catalog.Details{Ref: ref}), Links: links},
		described:   details != nil, database: snapshot.Database(ref.Database), incoming: incoming, absent: map[catalog.Relation]string{},
	}
	for _, child := range children {
		o.children = append(o.children, child.Ref)
	}
	targets := slices.Clone(links.Uses)
	for _, key := range links.ForeignKeys {
		targets = append(targets, key.Target)
	}
	for _, target := range targets {
		found, err := snapshot.Relation(target)
		if err != nil {
			return nil, err
		}
		if d := snapshot.Database(target.Database); found == nil {
			o.absent[target] = display.Absence(d != nil && !d.Listed)
		}
	}
	return o, nil
}

// unread names what the portrait lacks, or under ddl what its statements do.
func (o *portrait) unread(policy catalog.Policy, ddl bool) []string {
	var unread []string
	name := display.QualifiedName(policy, o.Object.Ref)
	switch {
	case o.database.Denied != "":
		unread = unreadObjects([]*metacache.Database{o.database})
	case !o.described:
		unread = append(unread, name+": only its name is read yet")
	case o.Details.Blocked:
		unread = append(unread, blockedText(policy, &o.Description))
	}
	slice := o.incoming.Slice
	if ddl {
		slice = o.database.Slice
	}
	if why := display.Slice(slice, time.Now()); why != "" && o.Object.Ref.Kind.IsRelation() {
		unread = append(unread, name+": "+why)
	}
	return unread
}

// withheldFrom says what the role may not see of one object or of a routine's overloads.
func withheldFrom(policy catalog.Policy, portraits []*portrait, ddl bool) []string {
	d, kind := portraits[0].database, portraits[0].Object.Ref.Kind
	aspects := kind.PartAspects()
	if kind.IsRelation() && !ddl {
		// Hidden tables may refer to it.
		aspects = append(aspects, catalog.AspectRelations)
	}
	lines := withheldOf(d, d.Withheld.Only(aspects...))
	for _, o := range portraits {
		if o.Details.IsWithheld() {
			lines = append(lines, partlyWithheld(policy, o.Object.Ref))
		}
	}
	return lines
}

type portraitRecord struct {
	Database string `json:"database"`
	Schema   string `json:"schema"`
	dump.Record
	Rows         int64             `json:"estimated_rows,omitempty"`
	ReferencedBy []referenceRecord `json:"referenced_by,omitempty"`
	UsedBy       []catalog.Ref     `json:"used_by,omitempty"`
	Children     []catalog.Ref     `json:"children,omitempty"`
	DDL          string            `json:"ddl,omitempty"`
}

type referenceRecord struct {
	From catalog.Ref `json:"from"`
	catalog.ForeignKey
}

func (o *portrait) record(ddl string) portraitRecord {
	record := portraitRecord{
		Database: o.Object.Ref.Database, Schema: o.Object.Ref.Schema, Record: dump.RecordOf(&o.Description, o.described),
		Rows: o.Object.Rows, UsedBy: o.incoming.UsedBy, Children: o.children, DDL: ddl,
	}
	for _, reference := range o.incoming.ReferencedBy {
		record.ReferencedBy = append(record.ReferencedBy, referenceRecord{reference.From, reference.Key})
	}
	return record
}

func (a *app) printPortraits(p *page, dialect dialects.Dialect, portraits []*portrait, ddl bool) error {
	var records []portraitRecord
	for _, o := range portraits {
		var statements string
		// Without its details, an object's statements would be wrong rather than short.
		if ddl && o.described {
			statements = dialect.DDL(o.Description)
		}
		if p.Len() > 0 {
			p.line("")
		}
		switch {
		case a.json:
			records = append(records, o.record(statements))
		case !ddl:
			p.portrait(dialect.Traits().Policy, o)
		case o.described:
			p.source(statements)
		}
	}
	if a.json {
		return p.json(records)
	}
	return nil
}
