package cli

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"schematree/dialects"
	"schematree/explorer"
	"schematree/explorer/display"
	"schematree/metacache"
)

// lookUp is the request of a command that would rather answer from the cache than fail.
func lookUp() explorer.Request {
	return explorer.Request{Patience: explorer.LookUpPatience}
}

// withCached adds to a request the databases that were opened earlier, since an answer may draw on them.
func withCached(request explorer.Request, conn *explorer.Connection) explorer.Request {
	for _, d := range conn.State().Snapshot.Databases {
		if d.Listed {
			request.Databases = append(request.Databases, d.Name)
		}
	}
	return request
}

// respond prints the page that fill makes of a checked snapshot.
func respond(ctx context.Context, conn *explorer.Connection, request explorer.Request, fill func(*page, *metacache.Snapshot) error) error {
	result := newPage()
	err := answer(ctx, conn, request, func(snapshot *metacache.Snapshot) error {
		result = newPage()
		return fill(result, snapshot)
	})
	return result.printAfter(err)
}

// answer is Connection.Answer, with everything that a person at a terminal should see of it.
func answer(ctx context.Context, conn *explorer.Connection, request explorer.Request, use func(*metacache.Snapshot) error) error {
	var used bool
	report, err := attend(ctx, conn, func(stopProgress func()) (explorer.Report, error) {
		return conn.Answer(ctx, request, func(snapshot *metacache.Snapshot) error {
			stopProgress()
			used = true
			return use(snapshot)
		})
	})
	if !used {
		return pointToOffline(conn, err)
	}
	now := time.Now()
	switch age := cacheAge(report.Snapshot, conn.TTL(), now); {
	case report.Unreached != nil:
		notice("%v\nThis answer is from the cache (%s).", report.Unreached, age)
	case conn.State().Offline && report.Snapshot.Freshness(now, conn.TTL()) != metacache.Fresh:
		notice("this answer is from the cache (%s)", age)
	}
	if report.Unsaved != nil {
		notice("%v", report.Unsaved)
	}
	return err
}

// verify finds any damage to the prefetched databases now, rather than half-way through their use.
func verify(snapshot *metacache.Snapshot) error {
	for _, d := range snapshot.Prefetched() {
		if d.Verify(); d.Damaged() {
			return metacache.ErrDamaged
		}
	}
	return nil
}

// attend runs a read with its progress showing, and once more if it wants a password that can be asked for.
func attend(ctx context.Context, conn *explorer.Connection, read func(stopProgress func()) (explorer.Report, error)) (explorer.Report, error) {
	watched := func() (explorer.Report, error) {
		stop := showProgress(ctx, conn)
		defer stop()
		return read(stop)
	}
	report, err := watched()
	if dialects.ClassOf(err) != dialects.BadPassword || !canAsk() {
		return report, err
	}
	password, askErr := askPassword(ctx, conn.Source())
	if askErr != nil || password == "" {
		return report, cmp.Or(askErr, err)
	}
	conn.SetPassword(password)
	return watched()
}

// pointToOffline adds to the failure of a read that the cache can still answer, if it can.
func pointToOffline(conn *explorer.Connection, err error) error {
	state := conn.State()
	if err == nil || state.Offline || !state.Snapshot.Complete() {
		return err
	}
	return withNext(err, "The cache (%s) still answers under --offline.", cacheAge(state.Snapshot, conn.TTL(), time.Now()))
}

// cacheAge is "checked 3m ago", after the snapshot's freshness if it is not fresh.
func cacheAge(snapshot *metacache.Snapshot, ttl time.Duration, now time.Time) string {
	age := "never checked"
	if checked := snapshot.CheckedAt(); !checked.IsZero() {
		age = "checked " + display.Ago(checked, now)
	}
	if freshness := snapshot.Freshness(now, ttl); freshness != metacache.Fresh {
		return freshness.String() + ", " + age
	}
	return age
}

// unreadObjects names those of the databases whose objects or columns are not all known.
func unreadObjects(databases []*metacache.Database) []string {
	var unread []string
	for _, d := range databases {
		if why := whyIncomplete(d); why != "" {
			unread = append(unread, ofDatabase(d, why))
		}
	}
	return unread
}

// unreadParts is unreadObjects, and also names those whose relationships are not all known.
func unreadParts(databases []*metacache.Database) []string {
	var unread []string
	for _, d := range databases {
		if why := cmp.Or(whyIncomplete(d), display.Slice(d.Slice, time.Now())); why != "" {
			unread = append(unread, ofDatabase(d, why))
		}
	}
	return unread
}

func ofDatabase(d *metacache.Database, why string) string {
	return "database " + display.Line(d.Name) + ": " + why
}

func whyIncomplete(d *metacache.Database) string {
	switch {
	case d.Denied != "":
		return display.Inline(d.Denied)
	case d.Complete():
		return ""
	case !d.Listed:
		return "not read yet"
	}
	var unlisted []string
	for _, schema := range d.Schemas {
		if schema.Loaded != metacache.BothLists {
			unlisted = append(unlisted, schema.Name)
		}
	}
	switch objects, described := d.Size(); {
	case len(unlisted) == 1:
		return "schema " + display.Line(unlisted[0]) + " is not read yet"
	case len(unlisted) > 1:
		return fmt.Sprintf("schema %s and %s are not read yet", display.Line(unlisted[0]), display.Count(len(unlisted)-1, "other"))
	case described < objects:
		return "only the name is read yet of " + display.Count(objects-described, "object")
	default:
		return "its first read has not finished"
	}
}
