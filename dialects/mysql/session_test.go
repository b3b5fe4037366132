package mysql

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest"
)

// migrate starts DDL that waits behind a transaction that has read the table "busy".
func migrate(t *testing.T, s *dialecttest.Session, ddl string) (finish func()) {
	server := shared.Get(t)
	holder, err := server.Connect(s.Database)
	must(t, err)
	t.Cleanup(func() { _ = holder.Close() })
	_, err = holder.Exec("BEGIN; SELECT * FROM busy")
	must(t, err)
	done := make(chan error, 1)
	go func() { done <- server.Exec(s.Database, ddl) }()
	for waiting := 0; waiting == 0; time.Sleep(5 * time.Millisecond) {
		must(t, holder.QueryRow("SELECT count(*) FROM information_schema.processlist WHERE db = DATABASE() AND state LIKE 'Waiting for table%'").Scan(&waiting))
	}
	return func() {
		must(t, holder.Close())
		must(t, <-done)
	}
}

func TestReadsDoNotQueueBehindAWaitingMigration(t *testing.T) {
	t.Parallel()
	s := open(t, "CREATE TABLE busy (n INT CHECK (n > 0)); CREATE VIEW over_it AS SELECT n FROM busy; CREATE TRIGGER g BEFORE INSERT ON busy FOR EACH ROW SET @a = 1")
	before := s.All()
	defer migrate(t, s, "ALTER TABLE busy ADD m INT")()
	during := s.All()
	// MySQL shows no trigger of a table that DDL is waiting for.
	dialecttest.Equal(t, "blocked", during[0].Details.Blocked, !shared.Get(t).MariaDB)
	during[0].Details, _ = catalog.Comparable(&during[0].Details, &before[0].Details)
	dialecttest.Equal(t, "objects", during, before)
	_, err := dialecttest.Preview(t.Context(), s.Reader, before[0].Object.Ref, before[0].Details.Columns)
	wantClass(t, err, dialects.TimedOut)
}

func TestALockedTableIsNeverDroppedOrEmpty(t *testing.T) {
	t.Parallel()
	s := open(t, "CREATE TABLE a (n INT PRIMARY KEY) COMMENT 'kept'; CREATE VIEW v AS SELECT n FROM a")
	before := s.ReadMarkers(catalog.DatabaseVersion{})
	finish := lockAll(t, s, "a")
	dialecttest.Equal(t, "objects", len(s.ReadMarkers(before.Version).Objects), len(before.Objects))
	during := table(s, "a")
	dialecttest.Equal(t, "unread", during.Details.IsUnread() && during.Links.Blocked, true)
	finish()
	dialecttest.Equal(t, "version afterwards", s.ReadMarkers(before.Version).Version, before.Version)
}

func TestAPreviewCannotWriteOrRunOn(t *testing.T) {
	t.Parallel()
	s := open(t, digits, "CREATE VIEW slow AS "+endless,
		"CREATE FUNCTION wipe() RETURNS INT BEGIN DELETE FROM digits; RETURN 1; END", "CREATE VIEW trap AS SELECT wipe() AS n")
	preview := func(ctx context.Context, view string) error {
		_, err := dialecttest.Preview(ctx, s.Reader, s.Ref(catalog.View, view), []catalog.Column{{Name: "n"}})
		return err
	}
	wantClass(t, preview(t.Context(), "trap"), dialects.Failed)
	wantClass(t, preview(t.Context(), "slow"), dialects.TimedOut)
	dialecttest.Equal(t, "rows", len(s.Preview(s.Ref(catalog.Table, "digits"))), dialecttest.PreviewRows)

	ctx, cancel := context.WithTimeout(t.Context(), 500*time.Millisecond)
	defer cancel()
	wantClass(t, preview(ctx, "slow"), dialects.TimedOut)
	s.Exec("SET lock_wait_timeout = 1; DROP VIEW slow")
}

func TestWhatReadMarkersReadServesTheNextCallsOnce(t *testing.T) {
	t.Parallel()
	s := open(t, "CREATE TABLE t (a INT)")
	version := s.ReadMarkers(catalog.DatabaseVersion{}).Version
	s.Statements()
	refs := []catalog.Ref{s.Ref(catalog.Table, "t")}
	_, errDetails := s.Reader.Details(t.Context(), refs)
	_, errLinks := s.Reader.Links(t.Context(), refs)
	must(t, errors.Join(errDetails, errLinks))
	dialecttest.Equal(t, "statements", s.Statements(), nil)
	s.Exec("ALTER TABLE t ADD b INT")
	dialecttest.Equal(t, "columns of a second read", len(s.All()[0].Details.Columns), 2)

	version = s.ReadMarkers(version).Version
	s.Exec("ALTER TABLE t ADD c INT")
	dialecttest.Equal(t, "columns of one object", len(table(s, "t").Details.Columns), 3)

	s.ReadMarkers(s.ReadMarkers(version).Version)
	s.Exec("ALTER TABLE t ADD d INT")
	dialecttest.Equal(t, "columns after a check that found nothing", len(s.All()[0].Details.Columns), 4)
}

func TestRowsMoveNoMarkerAndRoundTripsStayFew(t *testing.T) {
	t.Parallel()
	s := open(t)
	for i := range 30 {
		s.Exec(fmt.Sprintf("CREATE TABLE t%d (id INT AUTO_INCREMENT PRIMARY KEY, n INT CHECK (n > 0))", i))
	}
	before := s.ReadMarkers(catalog.DatabaseVersion{}).Version
	s.Exec("INSERT INTO t0 (n) VALUES (1), (2); ANALYZE TABLE t0")
	s.Statements()
	dialecttest.Equal(t, "version", s.ReadMarkers(before).Version, before)
	dialecttest.Equal(t, "round trips", len(s.Statements()), 2)
}
