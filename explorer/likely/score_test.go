package likely_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"schematree/config"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest"
	"schematree/dialects/postgres"
	"schematree/explorer/likely"
	"schematree/explorer/snapshottest"
	"schematree/metacache"
)

func keysOf(snapshot *metacache.Snapshot) *likely.Keys {
	return likely.NewFinder(config.KeyRules{}).In(snapshot, func(config.KeyRules) likely.Stated { return likely.Stated{} })
}

// outline is a key as "orders(user_id) users(id)", with its pairs of columns in a fixed order.
func outline(from catalog.Ref, key catalog.ForeignKey) string {
	name := func(r catalog.Relation) string { return strings.TrimPrefix(r.Schema+"."+r.Name, "public.") }
	columns := slices.Sorted(slices.Values(key.Columns))
	targets := make([]string, len(columns))
	for i, column := range columns {
		targets[i] = key.TargetColumns[slices.Index(key.Columns, column)]
	}
	return fmt.Sprintf("%s(%s) %s(%s)", name(from.Relation()), strings.Join(columns, ","), name(key.Target), strings.Join(targets, ","))
}

// TestScore measures the rules on PostgreSQL databases of the caller's, and logs each disagreement.
func TestScore(t *testing.T) {
	urls := strings.Fields(os.Getenv("SCHEMATREE_SCORE_URLS"))
	if len(urls) == 0 {
		t.Skip("set SCHEMATREE_SCORE_URLS to databases that declare their keys")
	}
	for _, url := range urls {
		snapshot := snapshottest.Read(t, snapshottest.Must(postgres.Dialect{}.Parse(url)))
		db := snapshot.Prefetched()[0]
		var tables []catalog.Ref
		declared, keyed := map[string]bool{}, map[likely.Column]bool{}
		dialecttest.Must(t, db.ScanObjects(func(object *catalog.Object) error {
			if object.Ref.Kind == catalog.Table && object.Parent == nil {
				tables = append(tables, object.Ref)
				for _, key := range snapshottest.Must(snapshot.Links(object.Ref)).ForeignKeys {
					declared[outline(object.Ref, key)] = true
					for _, column := range key.Columns {
						keyed[likely.Column{Table: object.Ref, Name: column}] = true
					}
				}
			}
			return nil
		}))
		keys := keysOf(snapshot.With(snapshottest.Must(db.SetLinks(tables, nil, db))))
		total, guessed, contradicted := len(declared), 0, 0
		for _, table := range tables {
			for _, key := range snapshottest.Must(keys.At(table)).Outgoing {
				guessed++
				switch {
				case declared[outline(table, key.Key)]:
				case keyed[likely.Column{Table: table, Name: key.Key.Columns[0]}]:
					contradicted++
					t.Logf("%s contradicted: %s", db.Name, outline(table, key.Key))
				default:
					t.Logf("%s undeclared: %s", db.Name, outline(table, key.Key))
				}
				delete(declared, outline(table, key.Key))
			}
		}
		for missed := range declared {
			t.Logf("%s missed: %s", db.Name, missed)
		}
		right := total - len(declared)
		t.Logf("%s score: %d tables, %d keys, %d guesses, %d right, %d contradicted, precision %.3f, recall %.3f",
			db.Name, len(tables), total, guessed, right, contradicted, float64(right)/float64(guessed), float64(right)/float64(total))
	}
}
