package cli

import (
	"cmp"
	"fmt"
	"time"

	"schematree/dialects/catalog"
	"schematree/explorer/display"
	"schematree/metacache"
)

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

// withheldIn says which of the aspects the role may not see all of.
func withheldIn(databases []*metacache.Database, aspects ...catalog.Aspect) (lines []string) {
	for _, d := range databases {
		lines = append(lines, withheldOf(d, d.Withheld.Only(aspects...))...)
	}
	return lines
}

// hiddenIn says all that the role may not see of the prefetched databases.
func hiddenIn(snapshot *metacache.Snapshot) (lines []string) {
	for _, d := range snapshot.Prefetched() {
		lines = append(lines, withheldOf(d, snapshot.Hidden(d))...)
	}
	return lines
}

func withheldOf(d *metacache.Database, withheld catalog.Withholdings) []string {
	lines := display.Withheld(withheld)
	for i, why := range lines {
		lines[i] = ofDatabase(d, why)
	}
	return lines
}

func partlyWithheld(policy catalog.Policy, ref catalog.Ref) string {
	return display.QualifiedName(policy, ref) + ": " + display.PartlyWithheld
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

// blockedIn names the objects of which a lock kept some text from being read.
func blockedIn(policy catalog.Policy, snapshot *metacache.Snapshot, d *metacache.Database) (blocked []string, err error) {
	// Blocked text leaves its object without a marker, and so the database without a stamp.
	if d.Stamp.Marker != 0 {
		return nil, nil
	}
	err = d.ScanObjects(func(object *catalog.Object) error {
		if object.Marker != 0 {
			return nil
		}
		described, err := snapshot.Describe(object.Ref)
		if described != nil && described.Details.Blocked {
			blocked = append(blocked, blockedText(policy, described))
		}
		return err
	})
	return blocked, err
}

func blockedText(policy catalog.Policy, object *catalog.Description) string {
	return display.QualifiedName(policy, object.Object.Ref) + ": " + display.Caveat(&object.Details, time.Now())
}
