package duckdb

import (
	"context"
	"strings"

	"schematree/dialects/catalog"
	"schematree/dialects/internal/filedb"
	"schematree/dialects/sqltext"
)

// bindViews brings the columns of views up to date, which the file keeps as
// they were at creation. A view that does not bind keeps those.
func (l *loader) bindViews(ctx context.Context) error {
	for _, view := range l.relations {
		if view.Object.Ref.Kind != catalog.View {
			continue
		}
		err := l.Exec(ctx, "DESCRIBE "+view.schema.fullName(view.Object.Ref.Name))
		if ctx.Err() != nil {
			return filedb.Interrupted(ctx)
		}
		if err != nil && isBroken(err.Error()) {
			view.Details.Error = err.Error()
		}
	}
	return nil
}

// isBroken tells a fault of the view from a file, an extension or another
// database that its owner has at hand and we have not.
func isBroken(message string) bool {
	return (strings.HasPrefix(message, "Catalog Error") || strings.HasPrefix(message, "Binder Error")) &&
		!strings.Contains(message, " extension") &&
		!strings.Contains(message, `Catalog "`) && !strings.Contains(message, `schema "`)
}

func (l *loader) resolveUses(view relation) {
	tokens := sqltext.Tokenize(policy, view.Details.Definition)
	for _, name := range sqltext.Relations(policy, tokens.From(tokens.Index("as")+1)) {
		if use, ok := l.resolve(view.schema, name); ok {
			view.Links.Uses = append(view.Links.Uses, use)
		}
	}
}

// resolve finds what a view in home means by a name. It reports false for the engine's own relations and for files.
func (l *loader) resolve(home *schema, name catalog.Name) (catalog.Relation, bool) {
	root := l.schemas.root
	isOwnDatabase := func(id *catalog.Ident) bool { return id != nil && policy.Matches(*id, l.Database) }
	search := []*schema{home, root.child(mainSchema)}
	missing := home.relation(name.Object.Text)
	switch {
	case name.Schema == nil:
	case name.Database != nil && !isOwnDatabase(name.Database):
		search = []*schema{root.below(policy.WithoutDatabase(name).Schema.Text)}
		missing.Database, missing.Schema = name.Database.Text, name.Schema.Text
	case name.Database != nil, !isOwnDatabase(name.Schema):
		search, missing.Schema = []*schema{root.below(name.Schema.Text)}, name.Schema.Text
	default:
		search = append([]*schema{root.below(name.Schema.Text)}, search...)
	}
	for _, candidate := range search {
		if found := candidate.find(name.Object.Text); found != nil {
			return found.Object.Ref.Relation(), true
		}
	}
	builtIn := system.HasSchema(missing.Schema) || name.Database != nil && system.HasSchema(missing.Database) || system.HasTable(missing.Name)
	return missing, !builtIn && !strings.ContainsAny(missing.Name, "./")
}
