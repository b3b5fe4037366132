package cli

import (
	"cmp"
	"context"
	"slices"
	"time"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/explorer"
	"schematree/explorer/display"
	"schematree/metacache"
)

// lookUp is the request of a command that would rather answer from the cache than fail.
func lookUp() explorer.Request {
	return explorer.Request{FirstReplyTimeout: explorer.LookUpTimeout}
}

// lookUpAmong is lookUp, and also checks those of the databases opened earlier that matter to the answer.
func lookUpAmong(conn *explorer.Connection, matters func(*metacache.Database) bool) explorer.Request {
	for _, d := range conn.State().Snapshot.Databases {
		if d.Listed && matters(d) {
			conn.Track(catalog.Ident{Text: d.Name, Quoted: true})
		}
	}
	return lookUp()
}

// respond prints the page that fill makes of a checked snapshot.
func respond(ctx context.Context, conn *explorer.Connection, request explorer.Request, fill func(*page, *metacache.Snapshot) error) error {
	result := newPage()
	report, err := answer(ctx, conn, request, func(snapshot *metacache.Snapshot) error {
		result = newPage()
		return fill(result, snapshot)
	})
	// A database that is not prefetched has an age of its own.
	now := time.Now()
	for _, d := range result.drawsOn {
		freshness := d.Freshness(now, conn.TTL())
		if d.Listed && !report.Snapshot.Prefetches(d) && needsItsAge(conn, report, freshness) {
			notice("%s", ofDatabase(d, "from the cache ("+ageOf(freshness, d.CheckedAt)+")"))
		}
	}
	return result.printAfter(err)
}

// answer is Connection.WithSnapshot, with everything that a person at a terminal should see of it.
func answer(ctx context.Context, conn *explorer.Connection, request explorer.Request, use func(*metacache.Snapshot) error) (explorer.Report, error) {
	var used bool
	report, err := attend(ctx, conn, func(stopProgress func()) (explorer.Report, error) {
		return conn.WithSnapshot(ctx, request, func(snapshot *metacache.Snapshot) error {
			stopProgress()
			used = true
			return use(snapshot)
		})
	})
	if !used {
		return report, pointToOffline(conn, err)
	}
	freshness := report.Snapshot.Freshness(time.Now(), conn.TTL())
	switch age := ageOf(freshness, report.Snapshot.CheckedAt()); {
	case report.Unreached != nil:
		notice("%v\nThis answer is from the cache (%s).", report.Unreached, age)
	case needsItsAge(conn, report, freshness):
		notice("this answer is from the cache (%s)", age)
	}
	if report.Unsaved != nil {
		notice("%v", report.Unsaved)
	}
	return report, err
}

// needsItsAge is false for what was just checked, and for a fresh cache that the user chose.
func needsItsAge(conn *explorer.Connection, report explorer.Report, freshness metacache.Freshness) bool {
	return report.Unreached != nil || conn.State().Offline && freshness != metacache.Fresh
}

// verify finds any damage to the prefetched databases now, rather than half-way through their use.
func verify(snapshot *metacache.Snapshot) error {
	snapshot.Verify()
	if slices.ContainsFunc(snapshot.Prefetched(), (*metacache.Database).Damaged) {
		return metacache.ErrDamaged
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
	age := ageOf(state.Snapshot.Freshness(time.Now(), conn.TTL()), state.Snapshot.CheckedAt())
	return withNext(err, "The cache (%s) still answers under --offline.", age)
}

// ageOf is "checked 3m ago", after the freshness if that is not fresh.
func ageOf(freshness metacache.Freshness, checkedAt time.Time) string {
	age := "never checked"
	if !checkedAt.IsZero() {
		age = "checked " + display.Ago(checkedAt, time.Now())
	}
	if freshness != metacache.Fresh {
		return freshness.String() + ", " + age
	}
	return age
}
