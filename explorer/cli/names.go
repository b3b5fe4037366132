package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"schematree/config"
	"schematree/dialects/catalog"
	"schematree/explorer"
	"schematree/explorer/search"
	"schematree/metacache"
)

const mostSuggestions = 3

// errUnchecked sends a look-up round again, for a database that it did not know to check.
var errUnchecked = errors.New("the database named has not been checked")

// respondAbout is respond for a look-up of typed names. For each, fill gets the objects that it means.
func respondAbout(ctx context.Context, conn *explorer.Connection, typed []string, fill func(*page, *metacache.Snapshot, [][]*catalog.Object) error) error {
	policy := conn.Dialect().Traits().Policy
	// Keys come from other databases where those qualify tables, and an unfinished slice would leave the answer partial.
	request := lookUpAmong(conn, func(d *metacache.Database) bool {
		return policy.Qualifier == catalog.ByDatabase || d.Slice.Status != metacache.SliceComplete
	})
	names := make([]catalog.Name, len(typed))
	for i, text := range typed {
		var err error
		if names[i], err = policy.ParseName(text); err != nil {
			if mayHoldSecret(text) {
				err = fmt.Errorf("cannot read the name %s", quote(text))
			}
			return withNext(err, "Write table, schema.table or db.schema.table, with SQL quotes round an unusual part.")
		}
		if database := names[i].Database; database != nil {
			request.Databases = append(request.Databases, policy.Spelling(*database))
		}
	}
	resolveAndFill := func(p *page, snapshot *metacache.Snapshot) (err error) {
		found := make([][]*catalog.Object, len(names))
		for i, name := range names {
			// Where case is ignored, only the list of databases gives the exact spelling.
			if d := databasesOf(snapshot, policy, name); name.Database != nil && len(d) == 1 && !slices.Contains(request.Databases, d[0].Name) {
				request.Databases = append(request.Databases, d[0].Name)
				return errUnchecked
			}
			if found[i], err = resolve(ctx, snapshot, policy, name, typed[i]); err != nil {
				return err
			}
			p.drawsOn = slices.Compact(append(p.drawsOn, snapshot.Database(found[i][0].Ref.Database)))
		}
		return fill(p, snapshot, found)
	}
	for {
		if err := respond(ctx, conn, request, resolveAndFill); !errors.Is(err, errUnchecked) {
			return err
		}
	}
}

// databasesOf returns where a name is looked for, which does not depend on what else happens to be cached.
func databasesOf(snapshot *metacache.Snapshot, policy catalog.Policy, name catalog.Name) []*metacache.Database {
	if name.Database == nil {
		return snapshot.Prefetched()
	}
	if d := snapshot.ResolveDatabase(policy, *name.Database); d != nil {
		return []*metacache.Database{d}
	}
	return nil
}

func resolve(ctx context.Context, snapshot *metacache.Snapshot, policy catalog.Policy, name catalog.Name, typed string) ([]*catalog.Object, error) {
	databases := databasesOf(snapshot, policy, name)
	if name.Database != nil && len(databases) == 0 {
		return nil, noSuchDatabase(snapshot, name.Database.Text)
	}
	for _, d := range databases {
		if found, err := snapshot.Resolve(policy, d.Name, name); len(found) > 0 || err != nil {
			return found, err
		}
	}
	missing := fmt.Errorf("there is no object named %s", quote(typed))
	if unread := unreadObjects(databases); len(unread) > 0 {
		missing = withNext(fmt.Errorf("no object named %s is known", quote(typed)), "It may be in what is unread:\n  %s", strings.Join(unread, "\n  "))
	}
	alike, err := suggestions(ctx, snapshot, policy, name.Object.Text)
	if err == nil && len(alike) == 0 && name.Schema != nil {
		// It may be table.column.
		alike, err = suggestions(ctx, snapshot, policy, name.Schema.Text)
	}
	switch {
	case err != nil:
		return nil, err
	case len(alike) > 0:
		return nil, withNext(missing, "Did you mean %s?", strings.Join(alike, " or "))
	default:
		return nil, withNext(missing, "`schematree search` finds one by part of its name.")
	}
}

func noSuchDatabase(snapshot *metacache.Snapshot, typed string) error {
	names := make([]string, len(snapshot.Databases))
	for i, d := range snapshot.Databases {
		names[i] = d.Name
	}
	next := "check the first part of the name"
	if nearest := config.Nearest(typed, names); nearest != "" {
		next = "did you mean " + nearest + "?"
	}
	return fmt.Errorf("there is no database named %s; %s", quote(typed), next)
}

// suggestions returns names that would resolve: the best matches of a search, or else the nearest spelling.
func suggestions(ctx context.Context, snapshot *metacache.Snapshot, policy catalog.Policy, word string) ([]string, error) {
	index, err := search.Build(ctx, snapshot, nil)
	if err != nil {
		return nil, err
	}
	// A name that is no valid query has no matches.
	results, _ := index.Search(ctx, word, 50)
	var refs []catalog.Ref
	for _, match := range results.Matches {
		if match.Column == "" && !match.InComment && len(refs) < mostSuggestions {
			refs = append(refs, match.Ref)
		}
	}
	if len(refs) == 0 {
		if refs, err = spelledLike(snapshot, word); err != nil {
			return nil, err
		}
	}
	alike := make([]string, len(refs))
	for i, ref := range refs {
		if alike[i] = policy.QualifyRef(ref); ref.Database != snapshot.Current && policy.Qualifier == catalog.BySchema {
			alike[i] = policy.Quote(ref.Database) + "." + alike[i]
		}
	}
	return alike, nil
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
