package lookup

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"schematree/config"
	"schematree/dialects/catalog"
	"schematree/explorer/display"
	"schematree/explorer/search"
)

const mostSuggestions = 3

// NotFoundError is a name that means no known object.
type NotFoundError struct {
	Typed string
	// Gaps are where it may yet be.
	Gaps Gaps
	// Suggestions are names that resolve, and that may have been meant.
	Suggestions []string
	// Holders, if there are no Suggestions, are the objects that have an index, a constraint or a trigger of that name.
	Holders []string
}

func (e *NotFoundError) Error() string {
	text := "there is no object named " + display.Typed(e.Typed)
	if len(e.Gaps) > 0 {
		text = fmt.Sprintf("no object named %s is known\nIt may be in what is unread:\n  %s", display.Typed(e.Typed), strings.Join(e.Gaps.Lines(), "\n  "))
	}
	switch {
	case len(e.Suggestions) > 0:
		return text + "\nDid you mean " + strings.Join(e.Suggestions, " or ") + "?"
	case len(e.Holders) > 0:
		return text + "\nIt is an index, a constraint or a trigger; name " + strings.Join(e.Holders, " or ") + " instead."
	default:
		return text
	}
}

func (c Catalog) suggest(ctx context.Context, name catalog.Name, missing *NotFoundError) error {
	refs, err := c.suggestions(ctx, name)
	if len(refs) > 0 || err != nil {
		missing.Suggestions = c.asTyped(refs)
		return err
	}
	refs, err = c.holdersOfPart(ctx, name.Object)
	missing.Holders = c.asTyped(refs)
	return err
}

// suggestions returns the table of a table.column, the best matches of a search, or else the nearest spelling.
func (c Catalog) suggestions(ctx context.Context, name catalog.Name) ([]catalog.Ref, error) {
	if name.Schema != nil {
		found, err := c.Resolve(catalog.Name{Schema: name.Database, Object: *name.Schema})
		if err != nil {
			return nil, err
		}
		if len(found) > 0 && found[0].Ref.Kind.IsRelation() && c.Snapshot.Database(found[0].Ref.Database).Schema(found[0].Ref.Name) == nil {
			return []catalog.Ref{found[0].Ref}, nil
		}
	}
	index, err := search.Build(ctx, c.Snapshot, nil)
	if err != nil {
		return nil, err
	}
	// A name that is no valid query has no matches.
	results, _ := index.Search(ctx, name.Object.Text, 50)
	var refs []catalog.Ref
	for _, match := range results.Matches {
		if match.Column == "" && match.PartKind == "" && match.Close && results.Corrected == "" && len(refs) < mostSuggestions {
			refs = append(refs, match.Ref)
		}
	}
	if len(refs) > 0 {
		return refs, nil
	}
	return c.spelledLike(name.Object.Text)
}

func (c Catalog) spelledLike(word string) ([]catalog.Ref, error) {
	var names []string
	var refs []catalog.Ref
	for _, db := range c.Snapshot.Prefetched() {
		err := db.ScanObjects(func(object *catalog.Object) error {
			names, refs = append(names, object.Ref.Name), append(refs, object.Ref)
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	if nearest := config.Nearest(word, names); nearest != "" {
		return []catalog.Ref{refs[slices.Index(names, nearest)]}, nil
	}
	return nil, nil
}

// holdersOfPart finds what has an index, a constraint or a trigger of that name, as the engine's errors give those.
func (c Catalog) holdersOfPart(ctx context.Context, id catalog.Ident) (refs []catalog.Ref, err error) {
	named := func(name string) bool { return c.Policy.Matches(id, name) || name == id.Text }
	for _, db := range c.Snapshot.Prefetched() {
		err := db.Scan(func(o catalog.Description, _ bool) error {
			holds := slices.ContainsFunc(o.Details.Indexes, func(i catalog.Index) bool { return named(i.Name) }) ||
				slices.ContainsFunc(o.Details.Constraints, func(c catalog.Constraint) bool { return named(c.Name) }) ||
				slices.ContainsFunc(o.Details.Triggers, func(t catalog.Trigger) bool { return named(t.Name) }) ||
				slices.ContainsFunc(o.Links.ForeignKeys, func(k catalog.ForeignKey) bool { return named(k.Name) })
			if holds && len(refs) < mostSuggestions {
				refs = append(refs, o.Object.Ref)
			}
			return ctx.Err()
		})
		if err != nil {
			return nil, err
		}
	}
	return refs, nil
}

// asTyped writes refs as names that would resolve.
func (c Catalog) asTyped(refs []catalog.Ref) (names []string) {
	for _, ref := range refs {
		name := c.Policy.QualifyRef(ref)
		if ref.Database != c.Snapshot.Current && c.Policy.Qualifier == catalog.BySchema {
			name = c.Policy.Quote(ref.Database) + "." + name
		}
		names = append(names, name)
	}
	return names
}

// NamesBeginning returns up to most names, bare or qualified, that begin as
// typed and need no quotes. A damaged cache offers fewer.
func (c Catalog) NamesBeginning(typed string, most int) []string {
	var names []string
	for _, db := range c.Snapshot.Prefetched() {
		_ = db.ScanObjects(func(object *catalog.Object) error {
			for _, name := range []string{c.Policy.Quote(object.Ref.Name), c.Policy.Qualify(object.Ref.Relation())} {
				if strings.HasPrefix(name, typed) && !strings.ContainsAny(name, c.Policy.Quotes) && len(names) < most {
					names = append(names, name)
					break
				}
			}
			return nil
		})
	}
	slices.Sort(names)
	return slices.Compact(names)
}
