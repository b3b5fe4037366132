package snapshot_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest"
	"schematree/dialects/postgres"
	"schematree/dialects/snapshot"
)

func TestADumpReadsTheSameHoweverItWasSaved(t *testing.T) {
	const dump = `
{"format": 1, "engine": "postgres", "databases": [{"name": "shop", "schemas": [
  {"name": "public", "objects": [{"kind": "table", "name": "café", "comment": "a\nb"}]}]}]}
`
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(dump)
	dialecttest.Must(t, err)
	for name, text := range map[string]string{"plain": dump, "CRLF": strings.ReplaceAll(dump, "\n", "\r\n"), "a byte-order mark": "\ufeff" + dump, "UTF-16": utf16} {
		path := filepath.Join(t.TempDir(), "schema.json")
		dialecttest.Must(t, os.WriteFile(path, []byte(text), 0o600))
		engine, err := snapshot.EngineOf(path)
		dialecttest.Must(t, err)
		target, err := snapshot.Target(postgres.Dialect{}, path)
		dialecttest.Must(t, err)
		objects := dialecttest.Open(t, dialecttest.Database{Target: target}).All()
		ref := catalog.Ref{Database: "shop", Schema: "public", Kind: catalog.Table, Name: "café"}
		if !snapshot.MayBegin(text[:9]) || engine != "postgres" || len(objects) != 1 || objects[0].Object != (catalog.Object{Ref: ref, Comment: "a\nb"}) {
			t.Errorf("with %s it is of %q, and holds %+v", name, engine, objects)
		}
	}
}
