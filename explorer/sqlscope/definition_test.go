package sqlscope_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
	"schematree/explorer/sqlscope"
)

// Stored text may be anything that an engine accepts, and a piece of dynamic SQL anything at all.
func TestADefinitionMayLackAnyOfItsTokens(t *testing.T) {
	paths, _ := filepath.Glob("../usage/testdata/*.sql")
	if len(paths) == 0 {
		t.Fatal("no fixtures")
	}
	for _, path := range paths {
		script, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for statement := range strings.SplitSeq(string(script), "\nCREATE ") {
			if strings.HasPrefix(statement, "TABLE") {
				continue
			}
			text := "CREATE " + statement
			for token := range sqltext.Scan(catalog.Policy{Syntax: catalog.PlainStrings}, text) {
				readsOwnTokens(t, text[:token.Start])
				readsOwnTokens(t, text[:token.Start]+text[token.End():])
			}
		}
	}
}

func FuzzReadDefinition(f *testing.F) {
	f.Add("CREATE FUNCTION f(a t) RETURNS TABLE(b t.c%TYPE) LANGUAGE plpgsql AS $$<<l>> DECLARE c CURSOR(n int) FOR SELECT 1; BEGIN FOR r IN c LOOP SELECT INTO r 1; END LOOP; END$$")
	f.Add("CREATE TRIGGER g AFTER UPDATE OF a ON t REFERENCING NEW TABLE AS n FOR EACH ROW WHEN new.a BEGIN l: WHILE a DO FETCH c INTO a, @b; END WHILE; END")
	f.Add("CREATE MACRO m(a := 1) AS a, (a, b) AS TABLE FROM t; CREATE RULE r AS ON INSERT TO t WHERE a DO INSTEAD (SELECT 1; SELECT 2)")
	f.Add("CREATE PUBLICATION p; ALTER PUBLICATION p ADD TABLE ONLY t (a) WHERE (a); CREATE STATISTICS s ON a, b FROM t")
	f.Fuzz(readsOwnTokens)
}

func readsOwnTokens(t *testing.T, text string) {
	for _, syntax := range []catalog.Syntax{0, catalog.LooseQualifiers} {
		for _, reference := range sqlscope.ReadDefinition(catalog.Policy{Quotes: `"`, Syntax: syntax, Reserved: reserved}, text).References {
			if first := reference.Parts[0]; first.Start < 0 || !strings.HasPrefix(text[first.Start:], first.Text) {
				t.Fatalf("%+v is not in %q", first, text)
			}
		}
	}
}

var reserved = catalog.NewWords("select from where on as case when then end for into table in")
