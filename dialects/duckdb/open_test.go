package duckdb

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/duckdb/duckdb-go/v2/mapping"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest"
)

// writerVariable makes the test binary a writer: locks show only between processes.
const writerVariable = "SCHEMATREE_TEST_DUCKDB_WRITER"

func TestMain(m *testing.M) {
	path := os.Getenv(writerVariable)
	if path == "" {
		os.Exit(m.Run())
	}
	db, err := writer(path)
	if err == nil {
		_, err = db.Exec(os.Args[1])
	}
	fmt.Println(err)
	// It ends without closing the file, which leaves its changes in the log.
	_, _ = io.Copy(io.Discard, os.Stdin)
	runtime.KeepAlive(db)
}

// startWriter runs a script in another process, which holds the file until stop is called.
func startWriter(t *testing.T, path, script string) (pid int, stop func()) {
	command := exec.CommandContext(t.Context(), os.Args[0], script)
	command.Env = append(os.Environ(), writerVariable+"="+path)
	input, err := command.StdinPipe()
	dialecttest.Must(t, err)
	output, err := command.StdoutPipe()
	dialecttest.Must(t, err)
	dialecttest.Must(t, command.Start())
	if line, _ := bufio.NewReader(output).ReadString('\n'); line != "<nil>\n" {
		t.Fatalf("the writer failed: %s", line)
	}
	return command.Process.Pid, func() {
		input.Close()
		dialecttest.Must(t, command.Wait())
	}
}

func TestWriterGetsInWhileAReaderIsOpenAndIsNamed(t *testing.T) {
	path := tempPath(t)
	s := dialecttest.Open(t, files.Create(t, path, "CREATE TABLE a (n INTEGER)"))
	s.Preview(s.Ref(catalog.Table, "a"))
	stamp := s.Survey(catalog.Stamp{}).Stamp

	pid, stop := startWriter(t, path, "CREATE TABLE b (n INTEGER)")
	_, err := s.Reader.Survey(t.Context(), s.Database, stamp)
	dialecttest.WantError(t, err, dialects.Busy, path, fmt.Sprintf("(PID %d) has", pid))

	stop()
	dialecttest.Equal(t, "marks with the log replayed", len(s.Survey(stamp).Objects), 2)
	dialecttest.Equal(t, "files", dialecttest.Siblings(t, path), []string{"shop.duckdb", "shop.duckdb.wal"})
}

func TestUnaskedCheckWaitsForFileAndLogToBeQuiet(t *testing.T) {
	path := tempPath(t)
	settler := files.Target(t, path).(dialects.Settler)
	now := time.Now().Truncate(time.Second)
	dialecttest.Equal(t, "without a file", settler.SettlesIn(now), 0)
	for suffix, age := range map[string]time.Duration{"": time.Minute, ".wal": 2 * time.Second} {
		dialecttest.Must(t, os.WriteFile(path+suffix, nil, 0o600))
		dialecttest.Must(t, os.Chtimes(path+suffix, now, now.Add(-age)))
	}
	dialecttest.Equal(t, "after a write", settler.SettlesIn(now), 3*time.Second)
	dialecttest.Equal(t, "once quiet", settler.SettlesIn(now.Add(3*time.Second)), 0)
	dialecttest.Equal(t, "with a clock far behind", settler.SettlesIn(now.Add(-time.Hour)), 0)
}

func TestExtensionsAreNeitherInstalledNorLoaded(t *testing.T) {
	s := open(t, "CREATE VIEW v AS SELECT current_setting('autoinstall_known_extensions') a, current_setting('autoload_known_extensions') b")
	dialecttest.Equal(t, "settings", s.Preview(s.Ref(catalog.View, "v")), [][]dialects.Cell{{{Text: "false"}, {Text: "false"}}})
}

func TestNewerFileNamesOurEngine(t *testing.T) {
	const versionOffset = 12
	path := tempPath(t)
	db := files.Create(t, path, "CREATE TABLE t (n INTEGER)")
	image, err := os.ReadFile(path)
	dialecttest.Must(t, err)
	binary.LittleEndian.PutUint64(image[versionOffset:], 500)
	dialecttest.Must(t, os.WriteFile(path, image, 0o600))
	dialecttest.WantError(t, dialecttest.FirstError(t, db.Target), dialects.Invalid, mapping.LibraryVersion(), "upgrade schematree")
}

func TestURLsNameAFile(t *testing.T) {
	path := tempPath(t)
	for _, form := range []string{"duckdb:PATH", "duckdb://PATH", "duckdb:///PATH?motherduck_token=secret", "jdbc:duckdb:PATH"} {
		target, err := Dialect{}.Parse(strings.Replace(form, "PATH", path, 1))
		dialecttest.Must(t, err)
		dialecttest.Equal(t, form, target.Redacted(), "duckdb:"+path)
	}
}
