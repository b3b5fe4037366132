package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/explorer"
	"schematree/metacache"
)

// dumpFormat changes only if a reader of older dumps could misread new ones.
const dumpFormat = 1

func (a *app) dumpCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "dump TARGET",
		Short: "Print the catalog as JSON",
		Long: `Print the catalog as JSON. The same schema always gives the same bytes, with a
line for each column, key and index, so a dump can be committed and compared.`,
		Example: `  schematree dump demo > schema.json
  schematree dump --offline demo`,
		RunE: a.onTarget(func(cmd *cobra.Command, conn *explorer.Connection, _ []string) error {
			_, err := answer(cmd.Context(), conn, explorer.Request{AllDetails: true}, func(snapshot *metacache.Snapshot) error {
				return dump(cmd.Context(), os.Stdout, conn.Dialect().Traits(), snapshot)
			})
			return err
		}),
	}
}

// The records of a dump, each without its list of the next.
type (
	catalogRecord struct {
		Format int    `json:"format"`
		Engine string `json:"engine"`
	}
	namespaceRecord struct {
		Name    string `json:"name"`
		Comment string `json:"comment,omitempty"`
		Unread  bool   `json:"unread,omitempty"`
		// Withheld is only ever set for a database.
		Withheld catalog.Withholdings `json:"withheld,omitempty"`
	}
	objectRecord struct {
		Kind      catalog.Kind      `json:"kind"`
		Name      string            `json:"name"`
		Signature *string           `json:"signature,omitempty"`
		Comment   string            `json:"comment,omitempty"`
		Parent    *catalog.Relation `json:"parent,omitempty"`
		Unread    bool              `json:"unread,omitempty"`
		*catalog.Details
		*catalog.Links
	}
)

func recordOf(d *catalog.Description, described bool) objectRecord {
	ref := d.Object.Ref
	record := objectRecord{
		Kind: ref.Kind, Name: ref.Name, Comment: d.Object.Comment, Parent: d.Object.Parent,
		Unread: !described, Details: &d.Details, Links: &d.Links,
	}
	if ref.Kind.IsRoutine() {
		record.Signature = &ref.Signature
	}
	return record
}

// dump streams the prefetched databases. If it returns ErrDamaged, it has written nothing.
func dump(ctx context.Context, out io.Writer, traits dialects.Traits, snapshot *metacache.Snapshot) error {
	databases := slices.DeleteFunc(slices.Clone(snapshot.Databases), func(d *metacache.Database) bool { return !snapshot.Prefetches(d) })
	if err := verify(snapshot); err != nil {
		return err
	}
	w := dumper{dumpWriter: newDumpWriter(out), policy: traits.Policy, unread: append(unreadParts(databases), hiddenIn(snapshot)...)}
	w.open(catalogRecord{dumpFormat, traits.Name}, "databases")
	for _, d := range databases {
		if err := w.database(ctx, d, snapshot.Hidden(d)); errors.Is(err, metacache.ErrDamaged) {
			return errors.New("the cache was damaged while the dump was being written; run it again")
		} else if err != nil {
			return err
		}
	}
	w.close()
	if err := w.finish(); err != nil || len(w.unread) == 0 {
		return err
	}
	return partialError(w.unread)
}

type dumper struct {
	*dumpWriter
	policy catalog.Policy
	unread []string
}

func (w *dumper) database(ctx context.Context, d *metacache.Database, withheld catalog.Withholdings) error {
	// What is remembered of a database that now denies entry cannot be checked.
	unread := d.Denied != "" || !d.Listed
	w.open(namespaceRecord{Name: d.Name, Unread: unread, Withheld: withheld}, "schemas")
	defer w.close()
	if unread || len(d.Schemas) == 0 {
		return nil
	}

	// Objects come in the order of their schemas, some of which have none.
	schemas := d.Schemas
	w.openSchema(schemas[0])
	defer w.close()
	advanceTo := func(name string) {
		for schemas[0].Name != name && len(schemas) > 1 {
			schemas = schemas[1:]
			w.close()
			w.openSchema(schemas[0])
		}
	}
	defer advanceTo(schemas[len(schemas)-1].Name)
	return d.Scan(func(object catalog.Description, described bool) error {
		advanceTo(object.Object.Ref.Schema)
		if object.Details.Blocked {
			w.unread = append(w.unread, blockedText(w.policy, &object))
		}
		if object.Details.IsWithheld() {
			w.unread = append(w.unread, partlyWithheld(w.policy, object.Object.Ref))
		}
		w.record(recordOf(&object, described))
		return cmp.Or(w.failure(), ctx.Err())
	})
}

func (w *dumper) openSchema(schema metacache.Schema) {
	w.open(namespaceRecord{Name: schema.Name, Comment: schema.Comment, Unread: schema.Loaded != metacache.BothLists}, "objects")
}
