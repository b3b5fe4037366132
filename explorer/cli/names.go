package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"schematree/config"
	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/explorer"
	"schematree/explorer/display"
	"schematree/metacache"
)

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
			if dialects.MayHoldSecret(text) {
				err = fmt.Errorf("cannot read the name %s", quote(text))
			}
			return withNext(err, "Write table, schema.table or db.schema.table, with SQL quotes round an unusual part.")
		}
		if database := names[i].Database; database != nil {
			conn.Track(*database)
		}
	}
	resolveAndFill := func(p *page, snapshot *metacache.Snapshot) (err error) {
		found := make([][]*catalog.Object, len(names))
		for i, name := range names {
			name = snapshot.Interpret(policy, name)
			if found[i], err = resolve(ctx, snapshot, policy, name, typed[i]); err != nil {
				return err
			}
			if ref := found[i][0].Ref; policy.Qualifier == catalog.BySchema && len(databasesOf(snapshot, policy, name)) > 1 {
				// The answer itself names no database.
				p.notices = append(p.notices, display.QualifiedName(policy, ref)+" is taken from database "+ref.Database+"; db.schema.table names another's")
			}
			p.drawsOn = slices.Compact(append(p.drawsOn, snapshot.Database(found[i][0].Ref.Database)))
		}
		return fill(p, snapshot, found)
	}
	return respond(ctx, conn, request, resolveAndFill)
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
	if unread := append(unreadObjects(databases), withheldObjects(snapshot, databases, name.Database == nil)...); len(unread) > 0 {
		missing = withNext(fmt.Errorf("no object named %s is known", quote(typed)), "It may be in what is unread:\n  %s", strings.Join(unread, "\n  "))
	}
	next, err := advice(ctx, snapshot, policy, name)
	if err != nil {
		return nil, err
	}
	return nil, withNext(missing, "%s", next)
}

// withheldObjects says why whole objects may be missing from the databases, or with others also from beyond them.
func withheldObjects(snapshot *metacache.Snapshot, databases []*metacache.Database, others bool) []string {
	aspects := []catalog.Aspect{catalog.AspectRelations, catalog.AspectRoutines, catalog.AspectTypes}
	if others && snapshot.MayHide(catalog.DatabaseScope("")) {
		aspects = append(aspects, catalog.AspectDatabases)
	}
	return withheldIn(databases, aspects...)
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
	if withheld := withheldIn(snapshot.Databases, catalog.AspectDatabases); len(withheld) > 0 {
		return withNext(fmt.Errorf("no database named %s is known; %s", quote(typed), next), "%s", withheld[0])
	}
	return fmt.Errorf("there is no database named %s; %s", quote(typed), next)
}
