package mysql

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest"
	"schematree/dialects/dialecttest/servers"
)

func previewView(ctx context.Context, s *dialecttest.Session, view string) error {
	_, err := dialecttest.Preview(ctx, s.Reader, s.Ref(catalog.View, view), []catalog.Column{{Name: "n"}})
	return err
}

func wantCause(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want %q", err, words)
	}
}

// suspendable is a connection whose client stops reading once it has sent mark, as after Ctrl-Z.
type suspendable struct {
	net.Conn
	mark      string
	suspended *atomic.Bool
	resumed   <-chan struct{}
}

func (c suspendable) Write(query []byte) (int, error) {
	if bytes.Contains(query, []byte(c.mark)) {
		c.suspended.Store(true)
	}
	return c.Conn.Write(query)
}

func (c suspendable) Read(buffer []byte) (int, error) {
	if c.suspended.Load() {
		<-c.resumed
	}
	return c.Conn.Read(buffer)
}

// previewQuery travels as a prepared statement if it has a filter, which every row passes.
func previewQuery(ref catalog.Ref, columns []catalog.Column, isFiltered bool) dialects.RowQuery {
	q := dialects.RowQuery{Relation: ref, Columns: columns, Width: dialecttest.PreviewWidth, Limit: dialecttest.PreviewRows}
	if isFiltered {
		q.Where = []dialects.Condition{{Column: columns[0], Operator: dialects.Like, Value: dialects.Value{Form: dialects.Typed, Text: "%%%"}}}
	}
	return q
}

func withAndWithoutAFilter(t *testing.T, test func(t *testing.T, isFiltered bool)) {
	for name, isFiltered := range map[string]bool{"plain": false, "prepared": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, isFiltered)
		})
	}
}

// previewSuspended asks for a preview, and reads nothing of the answer until the test ends.
func previewSuspended(t *testing.T, s *dialecttest.Session, ref catalog.Ref, isFiltered bool) {
	q, mark := previewQuery(ref, s.Describe(ref).Details.Columns, isFiltered), fmt.Sprint("LIMIT ", dialecttest.PreviewRows)
	if isFiltered {
		mark = q.Where[0].Value.Text
	}
	var suspended atomic.Bool
	dial := func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		return suspendable{conn, mark, &suspended, t.Context().Done()}, err
	}
	// A socket's buffer is small, so a wide answer fills it.
	url := "mysql://" + servers.MySQLRoot + "@localhost/" + s.Database + "?socket=" + shared.Get(t).Socket
	reader, err := parse(t, url).Open(t.Context(), dialects.Access{Dial: dial})
	must(t, err)
	done := make(chan struct{})
	go func() {
		defer close(done)
		_, _ = reader.(dialects.RowReader).Rows(t.Context(), q)
		_ = reader.Close()
	}()
	t.Cleanup(func() { <-done })
}

func TestNothingThatAPreviewSetsOffOutlivesIt(t *testing.T) {
	t.Parallel()
	s := open(t, "CREATE TABLE plain (n INT) ENGINE = MyISAM",
		"CREATE FUNCTION add_row() RETURNS INT BEGIN INSERT INTO plain VALUES (1); RETURN 1; END", "CREATE VIEW adds AS SELECT add_row() AS n",
		`CREATE FUNCTION linger() RETURNS INT BEGIN
			SET @times = COALESCE(@times, 0) + 1, SESSION /*M! tx_read_only */ /*!80000 transaction_read_only */ = 0;
			RETURN @times * GET_LOCK(DATABASE(), 2);
		END`, "CREATE VIEW lingers AS SELECT linger() AS n")
	for range 2 {
		dialecttest.Equal(t, "calls that the session remembers", s.Preview(s.Ref(catalog.View, "lingers")), [][]dialects.Cell{{{Text: "1"}}})
		dialecttest.Equal(t, "whether the lock can be had", valueOf(t, s, "SELECT GET_LOCK(DATABASE(), 1)"), "1")
	}
	wantCause(t, previewView(t.Context(), s, "adds"), "would write")
	dialecttest.Equal(t, "rows written", valueOf(t, s, "SELECT count(*) FROM plain"), "0")
}

func TestASlowPreviewKeepsNoWriterWaitingForTwoSeconds(t *testing.T) {
	t.Parallel()
	withAndWithoutAFilter(t, slowPreview)
}

func slowPreview(t *testing.T, isFiltered bool) {
	s := open(t, digits, "CREATE VIEW slow AS "+endless)
	ended := make(chan error)
	go func() {
		_, err := s.Reader.(dialects.RowReader).Rows(t.Context(), previewQuery(s.Ref(catalog.View, "slow"), []catalog.Column{{Name: "n"}}, isFiltered))
		ended <- err
	}()
	awaitSession(t, "db = '"+s.Database+"' AND info LIKE '%`slow`%' AND state IN ('Sending data', 'executing')")
	err := shared.Get(t).Exec(s.Database, "SET lock_wait_timeout = 2; ALTER TABLE digits ADD m INT")
	wantClass(t, <-ended, dialects.TimedOut)
	must(t, err)
}

func TestASuspendedPreviewKeepsNoWriterWaitingForTwoSeconds(t *testing.T) {
	t.Parallel()
	withAndWithoutAFilter(t, suspendedPreview)
}

func suspendedPreview(t *testing.T, isFiltered bool) {
	columns := make([]string, 60)
	for i := range columns {
		columns[i] = fmt.Sprintf("repeat('x', 200) AS c%d", i)
	}
	s := open(t, digits, "CREATE VIEW wide AS SELECT "+strings.Join(columns, ", ")+" FROM digits", "CREATE VIEW locks AS SELECT GET_LOCK(DATABASE(), 0) AS n")
	previewSuspended(t, s, s.Ref(catalog.View, "wide"), isFiltered)
	awaitSession(t, "db = '"+s.Database+"' AND state IN ('Writing to net', 'Sending to client')")
	s.Exec("SET lock_wait_timeout = 2; ALTER TABLE digits ADD m INT")

	previewSuspended(t, s, s.Ref(catalog.View, "locks"), isFiltered)
	awaitSession(t, "id = IS_USED_LOCK('"+s.Database+"')")
	dialecttest.Equal(t, "whether the lock can be had", valueOf(t, s, "SELECT GET_LOCK(DATABASE(), 2)"), "1")
}

func TestAPreviewHasLittleTemporarySpace(t *testing.T) {
	t.Parallel()
	onlyOnMariaDB(t)
	s := open(t, "CREATE VIEW big AS SELECT repeat(seq, 4000000) AS n FROM seq_1_to_5 UNION ALL SELECT repeat(seq, 4000000) FROM seq_1_to_5")
	err := previewView(t.Context(), s, "big")
	// On a busy machine the time may run out first.
	for tries := 0; err != nil && dialects.ClassOf(err) == dialects.TimedOut && tries < 20; tries++ {
		err = previewView(t.Context(), s, "big")
	}
	wantCause(t, err, "temporary space")
}

func TestAViewOfASequenceIsDescribedAndNeverAdvancesIt(t *testing.T) {
	t.Parallel()
	onlyOnMariaDB(t)
	far := shared.Get(t).NewDatabase(t, "CREATE SEQUENCE s NOCACHE; CREATE VIEW v AS SELECT nextval(s) AS n")
	s := open(t, "CREATE SEQUENCE s NOCACHE; CREATE VIEW v AS SELECT nextval(s) AS n; CREATE VIEW outer_v AS SELECT v.n FROM v, "+far+".v AS f")
	for _, name := range []string{"v", "outer_v"} {
		view := s.Describe(s.Ref(catalog.View, name))
		dialecttest.Equal(t, "columns", view.Details.Columns, []catalog.Column{{Name: "n", Type: "bigint(20)", Nullable: true}})
		if ddl := (Dialect{}).DDL(view); view.Details.IsPartial() || !strings.Contains(ddl, "VIEW `"+name+"` AS select") {
			t.Errorf("got %+v", view.Details)
		}
		wantCause(t, previewView(t.Context(), s, name), "would write")
	}
	dialecttest.Equal(t, "next value", valueOf(t, s, "SELECT nextval(s)"), "1")
}

// MariaDB calls a function to learn the width of LEFT's result.
func TestDescribingAViewRunsNoFunctionThatWrites(t *testing.T) {
	t.Parallel()
	onlyOnMariaDB(t)
	s := open(t, "CREATE SEQUENCE s; CREATE TABLE plain (n INT) ENGINE = MyISAM",
		"CREATE FUNCTION add_row() RETURNS INT DETERMINISTIC BEGIN INSERT INTO plain VALUES (1); RETURN 1; END",
		"CREATE VIEW adds AS SELECT nextval(s) AS n, LEFT('abc', add_row()) AS m; CREATE VIEW outer_v AS SELECT nextval(s) AS n, m FROM adds",
		"CREATE VIEW ADDS AS SELECT nextval(s) AS n",
		"SET sql_quote_show_create = 0; CREATE VIEW bare AS SELECT nextval(s) AS n, LEFT('abc', add_row()) AS m; DELETE FROM plain")
	for _, object := range s.All() {
		if name := object.Object.Ref.Name; object.Object.Ref.Kind == catalog.View && strings.Contains(object.Details.Error, "writes") != (name != "ADDS") {
			t.Errorf("%s has the error %q", name, object.Details.Error)
		}
	}
	dialecttest.Equal(t, "rows written", valueOf(t, s, "SELECT count(*) FROM plain"), "0")
	_, err := dialecttest.Preview(t.Context(), s.Reader, s.Ref(catalog.View, "adds"), nil)
	wantCause(t, err, "columns are not known")
}

func TestAViewThatReachesPastItsSessionHasNoPreview(t *testing.T) {
	t.Parallel()
	server := servers.ForTest(t, servers.MySQLOptions{Settings: []string{"secure-file-priv="}}.Start)
	file := filepath.Join(filepath.Dir(server.Socket), "exported")
	must(t, server.CreateDatabase("far", "CREATE PROCEDURE `tune it`() SET @a = 1, GLOBAL max_connections = 77"))
	s := dialecttest.Open(t, databaseAs(t, server, servers.MySQLRoot, server.NewDatabase(t,
		"CREATE FUNCTION tune() RETURNS INT BEGIN CALL far.`tune it`(); RETURN 1; END",
		"CREATE FUNCTION spill() RETURNS INT BEGIN SELECT 1 INTO OUTFILE "+literal(file)+"; RETURN 1; END",
		"CREATE FUNCTION most() RETURNS INT RETURN GREATEST(1, @@global.max_connections)",
		"CREATE VIEW inner_v AS SELECT tune() AS n; CREATE VIEW tunes AS SELECT n FROM inner_v",
		"CREATE VIEW exports AS SELECT spill() AS n; CREATE VIEW asks AS SELECT most() AS n")))
	wantCause(t, previewView(t.Context(), s, "tunes"), "tune it")
	wantCause(t, previewView(t.Context(), s, "exports"), "spill")
	dialecttest.Equal(t, "the setting", s.Preview(s.Ref(catalog.View, "asks")), [][]dialects.Cell{{{Text: "151"}}})
	if _, err := os.Stat(file); err == nil {
		t.Error("the file was written")
	}
}
