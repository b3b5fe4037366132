package assist_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"schematree/dialects"
	"schematree/dialects/duckdb"
	"schematree/dialects/mysql"
	"schematree/dialects/postgres"
	"schematree/dialects/sqlite"
	"schematree/explorer/lsp/assist"
	"schematree/explorer/sqlscope"
)

func FuzzAnyTextIsAnswered(f *testing.F) {
	for _, name := range []string{"common", "postgres", "sqlite", "duckdb", "mysql"} {
		for script := range strings.Lines(file(f, "testdata/"+name+".sql")) {
			f.Add(script, uint(len(script)/2))
		}
	}
	schemas := shopOnEveryEngine(f)
	f.Fuzz(func(t *testing.T, text string, at uint) {
		for _, schema := range schemas {
			answer(t, schema, text, int(at%uint(len(text)+1)))
		}
	})
}

func shopOnEveryEngine(tb testing.TB) []*assist.Schema {
	var schemas []*assist.Schema
	for _, dialect := range []dialects.Dialect{postgres.Dialect{}, sqlite.Dialect{}, duckdb.Dialect{}, mysql.Dialect{}} {
		schema := shop(tb)
		schema.Policy = dialect.Traits().Policy
		schemas = append(schemas, schema)
	}
	return schemas
}

func TestWordsInAnyOrderAreAnswered(t *testing.T) {
	words := strings.Fields(`( ( ( ) ) ) , , . . * : ; [ ] { } " ' $$ \ 1 o o orders orders w w as as select select from from join on using with
		recursive union by name order where insert into values update set delete merge when matched returning conflict duplicate table
		create view index references truncate explain call rows lateral only search cycle not materialized distinct or for pivot if copy`)
	schemas, random := shopOnEveryEngine(t), rand.New(rand.NewPCG(1, 2))
	for n := range 60_000 {
		var text strings.Builder
		text.WriteString([]string{"", "select ", "select * from ", "with w as ( ", "with w ", "insert into o ", "update o ", "create table o "}[random.IntN(8)])
		for range random.IntN(12) {
			text.WriteString(words[random.IntN(len(words))] + " "[:min(1, random.IntN(8))])
		}
		answer(t, schemas[n%len(schemas)], text.String(), random.IntN(text.Len()+1))
	}
}

func TestEveryBeginningOfAStatementIsAnswered(t *testing.T) {
	schema := shop(t)
	for script := range strings.Lines(file(t, "testdata/common.sql") + file(t, "testdata/postgres.sql") + file(t, "testdata/duckdb.sql")) {
		for end := range len(script) {
			answer(t, schema, script[:end], end)
			answer(t, schema, script, end)
		}
	}
}

// answer asks everything about one place, and checks that the offsets make sense.
func answer(t *testing.T, schema *assist.Schema, text string, offset int) {
	flagged(t, schema, text)
	finder := new(sqlscope.Finder)
	if typing, ok := finder.TypingAt(schema.Policy, text, offset); ok {
		if typing.Start > offset || typing.End < offset || typing.End > len(text) {
			t.Errorf("at %d of %q, a completion replaces %d to %d", offset, text, typing.Start, typing.End)
		}
		schema.Complete(typing, new(assist.Names))
	}
	subject := schema.SubjectAt(finder, text, offset)
	if name := subject.Name; text[name.Start:name.End()] != name.Text {
		t.Errorf("at %d of %q, the name is %+v", offset, text, name)
	}
	schema.Cards(subject)
}
