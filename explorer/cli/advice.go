package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"schematree/config"
	"schematree/dialects/catalog"
	"schematree/explorer/search"
	"schematree/metacache"
)

const mostSuggestions = 3

// advice is the next step for someone whose name means no object.
func advice(ctx context.Context, snapshot *metacache.Snapshot, policy catalog.Policy, name catalog.Name) (string, error) {
	refs, err := meant(ctx, snapshot, policy, name)
	if err != nil {
		return "", err
	}
	if len(refs) > 0 {
		return "Did you mean " + typedNames(snapshot, policy, refs) + "?", nil
	}
	if refs, err = holdersOfPart(ctx, snapshot, policy, name.Object); len(refs) > 0 {
		return "It is an index, a constraint or a trigger; name " + typedNames(snapshot, policy, refs) + " instead.", nil
	}
	return "`schematree search` finds one by part of its name.", err
}

// meant returns the table of a table.column, the best matches of a search, or else the nearest spelling.
func meant(ctx context.Context, snapshot *metacache.Snapshot, policy catalog.Policy, name catalog.Name) ([]catalog.Ref, error) {
	if name.Schema != nil {
		found, err := snapshot.Resolve(policy, "", catalog.Name{Schema: name.Database, Object: *name.Schema})
		if err != nil {
			return nil, err
		}
		if len(found) > 0 && found[0].Ref.Kind.IsRelation() && snapshot.Database(found[0].Ref.Database).Schema(found[0].Ref.Name) == nil {
			return []catalog.Ref{found[0].Ref}, nil
		}
	}
	index, err := search.Build(ctx, snapshot, nil)
	if err != nil {
		return nil, err
	}
	// A name that is no valid query has no matches.
	results, _ := index.Search(ctx, name.Object.Text, 50)
	var refs []catalog.Ref
	for _, match := range results.Matches {
		if match.Column == "" && match.Close && len(refs) < mostSuggestions {
			refs = append(refs, match.Ref)
		}
	}
	if len(refs) > 0 {
		return refs, nil
	}
	return spelledLike(snapshot, name.Object.Text)
}

func spelledLike(snapshot *metacache.Snapshot, word string) ([]catalog.Ref, error) {
	var names []string
	var refs []catalog.Ref
	for _, d := range snapshot.Prefetched() {
		err := d.ScanObjects(func(object *catalog.Object) error {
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
func holdersOfPart(ctx context.Context, snapshot *metacache.Snapshot, policy catalog.Policy, id catalog.Ident) (refs []catalog.Ref, err error) {
	named := func(name string) bool { return policy.Matches(id, name) || name == id.Text }
	for _, d := range snapshot.Prefetched() {
		err = cmp.Or(err, d.Scan(func(o catalog.Description, _ bool) error {
			holds := slices.ContainsFunc(o.Details.Indexes, func(i catalog.Index) bool { return named(i.Name) }) ||
				slices.ContainsFunc(o.Details.Constraints, func(c catalog.Constraint) bool { return named(c.Name) }) ||
				slices.ContainsFunc(o.Details.Triggers, func(t catalog.Trigger) bool { return named(t.Name) }) ||
				slices.ContainsFunc(o.Links.ForeignKeys, func(k catalog.ForeignKey) bool { return named(k.Name) })
			if holds && len(refs) < mostSuggestions {
				refs = append(refs, o.Object.Ref)
			}
			return ctx.Err()
		}))
	}
	return refs, err
}

// typedNames writes refs as names that would resolve.
func typedNames(snapshot *metacache.Snapshot, policy catalog.Policy, refs []catalog.Ref) string {
	names := make([]string, len(refs))
	for i, ref := range refs {
		if names[i] = policy.QualifyRef(ref); ref.Database != snapshot.Current && policy.Qualifier == catalog.BySchema {
			names[i] = policy.Quote(ref.Database) + "." + names[i]
		}
	}
	return strings.Join(names, " or ")
}
