package lsp_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"schematree/config"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
	"schematree/explorer"
	"schematree/explorer/lsp"
)

const query uri.URI = "file:///project/query.sql"

func want[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func inBubble(t *testing.T, test func(*testing.T, *fixture)) {
	// The JSON-RPC library pools channels, which belong to one bubble. Two collections empty a pool.
	runtime.GC()
	runtime.GC()
	synctest.Test(t, func(t *testing.T) { test(t, newFixture(t)) })
}

func TestPositionsAreRightAfterNonASCIIText(t *testing.T) {
	inBubble(t, func(t *testing.T, s *fixture) {
		b := startEditor(t, s.process(false), "prod").open(query, "-- ü\r\nselect 'é😀日本', o.tot from orders o, größe")
		b.replace("日本", "😀\r\n😀")
		diagnostics := b.diagnostics()
		want(t, "ranges", []protocol.Range{diagnostics[0].Range, diagnostics[1].Range}, []protocol.Range{b.rangeOf("tot"), b.rangeOf("größe")})
		want(t, "edit", b.complete(b.after("o.to")).Items[0].TextEdit.(*protocol.TextEdit), &protocol.TextEdit{Range: b.rangeOf("tot"), NewText: "total"})
		hover := must(b.server.Hover(t.Context(), &protocol.HoverParams{TextDocumentPositionParams: b.after("ord")}))(t)
		want(t, "hover", *hover.Range, b.rangeOf("orders"))
	})
}

func TestTypingSendsNothingAndSavingChecks(t *testing.T) {
	inBubble(t, func(t *testing.T, s *fixture) {
		b := startEditor(t, s.process(false), "prod").open(query, "-- here\nselect * from refunds")
		const missing = `no table or view "refunds" in database shop`
		want(t, "at first", b.problems(), missing)
		s.prod.Put(table("shop", "refunds", "id"))
		s.prod.TakeCalls()
		time.Sleep(time.Minute)

		for _, header := range []string{"schematree: profile=staging", "schematree: database=mart"} {
			b.replace("here", header)
			b.labels("from re")
			b.problems()
			b.replace(header, "here")
		}
		want(t, "completion", b.labels("from re"), "")
		want(t, "after typing", b.problems(), missing)
		want(t, "calls", len(s.prod.TakeCalls())+len(s.staging.TakeCalls()), 0)

		b.save()
		want(t, "after saving", b.problems(), "")
		want(t, "completion", b.labels("from re"), "refunds")
	})
}

func TestAnotherProcessChangesTheDiagnosticsWithinTwoSeconds(t *testing.T) {
	inBubble(t, func(t *testing.T, s *fixture) {
		other := must(s.process(false).Open("prod"))(t)
		defer other.Close()
		must(other.Refresh(t.Context(), explorer.Request{}))(t)
		b := startEditor(t, s.process(true), "prod").open(query, "select * from refunds, nope")
		want(t, "at first", len(b.diagnostics()), 2)

		s.prod.Put(table("shop", "refunds", "id"))
		must(other.Refresh(t.Context(), explorer.Request{}))(t)
		want(t, "after a refresh", b.problems(), `no table or view "nope" in database shop`)

		check(t, other.Invalidate(t.Context(), "shop", "public"))
		want(t, "after an invalidation", b.problems(), "")
	})
}

func TestOnlyTheLatestTextIsChecked(t *testing.T) {
	inBubble(t, func(t *testing.T, s *fixture) {
		b := startEditor(t, s.process(false), "prod").open(query, "select * from orders")
		b.diagnostics()
		before := len(b.published[query])
		b.replace("orders", "order")
		b.replace("order", "orders o")
		want(t, "problems", b.problems(), "")
		want(t, "results", len(b.published[query]), before+1)
		version, _ := b.published[query][before].Version.Get()
		want(t, "version", version, b.version)

		b.replace("orders", "nope")
		check(t, b.server.DidClose(t.Context(), &protocol.DidCloseTextDocumentParams{TextDocument: b.id}))
		want(t, "after closing", b.problems(), "")
	})
}

func TestEachDocumentChoosesAProfileAndADatabase(t *testing.T) {
	inBubble(t, func(t *testing.T, s *fixture) {
		e := startEditor(t, s.process(false), "prod")
		b := e.open(query, "select * from ")
		other := e.open("file:///project/other.sql", "/* licence */\n-- schematree: profile = \"staging\"\nselect * from ")
		choose := func(command, name, tables string) {
			t.Helper()
			check(t, b.execute("schematree."+command, name))
			b.diagnostics()
			want(t, command+" "+name, b.labels("from "), tables+" public")
			want(t, "the other document", other.labels("from "), "drafts public")
		}
		choose("useDatabase", "mart", "facts")
		choose("useProfile", "prod", "facts")
		choose("useProfile", "staging", "drafts")
		choose("useProfile", "", "orders")

		var titles []string
		for _, action := range must(e.server.CodeAction(t.Context(), &protocol.CodeActionParams{TextDocument: b.id}))(t) {
			titles = append(titles, action.(*protocol.Command).Title)
		}
		want(t, "code actions", titles, []string{"Use profile staging", "Use database mart"})
		want(t, "a wrong database", b.execute("schematree.useDatabase", "nope").Error(), `no database "nope" in prod`)
		want(t, "after the refusal", b.labels("from "), "orders public")
	})
}

func TestADatabaseChosenInTheHeaderIsWatched(t *testing.T) {
	inBubble(t, func(t *testing.T, s *fixture) {
		s.watch = 10 * time.Second
		b := startEditor(t, s.process(false), "prod").open(query, "-- schematree: database=mart\nselect * from ")
		b.diagnostics()
		s.prod.Put(table("mart", "figures", "id"))
		time.Sleep(s.watch)
		b.diagnostics()
		want(t, "tables", b.labels("from "), "facts figures public")
	})
}

func TestAHeaderNamesADatabaseInAnyCaseWhereCaseDoesNotCount(t *testing.T) {
	inBubble(t, func(t *testing.T, s *fixture) {
		s.prod.Policy.Folding = catalog.IgnoreCase
		b := startEditor(t, s.process(false), "prod").open(query, "-- schematree: database=MART\nselect * from ")
		b.diagnostics()
		want(t, "tables", b.labels("from "), "facts public")
	})
}

func TestColumnsThatAreReadOnDemandAreReadOnceWhenNeeded(t *testing.T) {
	inBubble(t, func(t *testing.T, s *fixture) {
		s.prefetch = config.PrefetchNames
		s.prod.Put(table("shop", "refunds", "amount"), table("shop", "notes", "body"))
		e := startEditor(t, s.process(false), "prod")
		b := e.open(query, "select r.amout from refunds r;\nselect * from orders where ")
		want(t, "problems", b.problems(), `no column "amout" in public.refunds`)
		for range 2 {
			want(t, "columns", strings.HasPrefix(b.labels("where "), "id total"), true)
		}
		symbols := must(e.server.Symbols(t.Context(), &protocol.WorkspaceSymbolParams{Query: "notes"}))(t)
		want(t, "symbols", len(symbols.(protocol.SymbolInformationSlice)), 1)

		var read []string
		for _, call := range s.prod.TakeCalls() {
			if call.Method == fake.Details {
				read = append(read, call.Refs[0].Name)
			}
		}
		want(t, "tables read", read, []string{"refunds", "orders", "notes"})
	})
}

func TestADocumentCanOnlyNameAProfile(t *testing.T) {
	inBubble(t, func(t *testing.T, s *fixture) {
		e, url := startEditor(t, s.process(false), "prod"), s.staging.Redacted()
		refusal := `no profile "fake:…": the config file has prod, staging`
		for header, problem := range map[string]string{
			"profile=" + url: refusal,
			"url=" + url:     "cannot read this line: write `-- schematree: profile=NAME database=NAME`",
		} {
			b := e.open(query, "-- schematree: "+header+"\nselect * from nope")
			b.save()
			want(t, header, b.problems(), problem)
			want(t, "the command", b.execute("schematree.useProfile", url).Error(), refusal)
		}
		want(t, "calls", len(s.staging.TakeCalls()), 0)
	})
}

func TestTheUserIsToldOnceWhyThereAreNoAnswers(t *testing.T) {
	inBubble(t, func(t *testing.T, s *fixture) {
		s.prod.Fail(errors.New("no route to host"))
		e := startEditor(t, s.process(false), "")
		for _, text := range []string{"select * from nope", "-- schematree: profile=prod\nselect * from nope"} {
			b := e.open(query, text)
			time.Sleep(time.Minute)
			b.save()
			want(t, "problems", b.problems(), "")
		}
		if len(e.messages) != 2 || !strings.HasPrefix(e.messages[0], "No database is chosen") || !strings.Contains(e.messages[1], "no route to host") {
			t.Errorf("got %q", e.messages)
		}
	})
}

func TestAWrongTargetFailsAtOnce(t *testing.T) {
	if err := lsp.Serve(t.Context(), lsp.Options{Workspace: newFixture(t).process(false), Target: "prud"}); err == nil || !strings.Contains(err.Error(), "prud") {
		t.Errorf("got %v", err)
	}
}

func TestNamesAndCommentsStayText(t *testing.T) {
	inBubble(t, func(t *testing.T, s *fixture) {
		odd := table("shop", "../`$1`", "id")
		odd.Object.Comment = "```\n![x](y) \x1b[2J\xff"
		s.prod.Put(odd, table("shop", "../\xff"))
		b := startEditor(t, s.process(false), "prod").open(query, "select * from \"../`$1`\"")
		b.diagnostics()
		hover := must(b.server.Hover(t.Context(), &protocol.HoverParams{TextDocumentPositionParams: b.after("../")}))(t)
		want(t, "hover", hover.Contents.(*protocol.MarkupContent).Value,
			"`` public.../`$1` `` table\n\n````text\n```\n![x](y) \\x1b[2J\\xff\n\nid  integer\n````")
		items := b.complete(b.after("../")).Items
		want(t, "items", len(items), 1)
		want(t, "format", items[0].InsertTextFormat, protocol.InsertTextFormatPlainText)
		want(t, "edit", items[0].TextEdit.(*protocol.TextEdit).NewText, "\"../`$1`\"")
	})
}

func (b *buffer) definition(after string) protocol.Location {
	result := must(b.server.Definition(b.tb.Context(), &protocol.DefinitionParams{TextDocumentPositionParams: b.after(after)}))(b.tb)
	return result.(protocol.LocationSlice)[0]
}

func TestADefinitionIsAPrivateFileThatGoesWithTheServer(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	inBubble(t, func(t *testing.T, s *fixture) {
		name := "../../" + strings.Repeat("é", 200)
		s.staging.Put(table("trial", name, "id", "size"))
		e := startEditor(t, s.process(false), "prod")
		b := e.open(query, "-- schematree: profile=staging\nwith cte as (select t.size from \""+name+"\" t) table cte;")
		b.diagnostics()
		want(t, "a name of the statement", b.definition("table c"), protocol.Location{URI: query, Range: b.rangeOf("cte")})

		location := b.definition("t.si")
		path := location.URI.FsPath()
		want(t, "place", filepath.Dir(filepath.Dir(path)), temporary)
		want(t, "directory", must(os.Stat(filepath.Dir(path)))(t).Mode().Perm(), 0o700)
		want(t, "file", must(os.Stat(path))(t).Mode().Perm(), 0o400)
		ddl := e.open(location.URI, string(must(os.ReadFile(path))(t)))
		want(t, "range", location.Range, ddl.rangeOf("size"))
		ddl.replace("CREATE TABLE", "SELECT * FROM")
		ddl.replace(" (", "; (")
		want(t, "from the DDL itself", ddl.definition("../").URI, location.URI)

		check(t, e.quit())
		if _, err := os.Stat(filepath.Dir(path)); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("the directory is still there: %v", err)
		}
	})
}

func TestSymbolsLeadToTheDDL(t *testing.T) {
	inBubble(t, func(t *testing.T, s *fixture) {
		b := startEditor(t, s.process(false), "prod").open(query, "select total from orders")
		b.diagnostics()
		result := must(b.server.Symbols(t.Context(), &protocol.WorkspaceSymbolParams{Query: "ord.tot"}))(t)
		symbol := result.(protocol.SymbolInformationSlice)[0]
		want(t, "name", symbol.Name, "public.orders.total")
		want(t, "location", symbol.Location, b.definition("tot"))
	})
}

func TestSymbolsLeaveOutAnEnginesOnlySchema(t *testing.T) {
	inBubble(t, func(t *testing.T, s *fixture) {
		s.prod.Policy.Qualifier = catalog.Unqualified
		b := startEditor(t, s.process(false), "prod").open(query, "select total from orders")
		b.diagnostics()
		result := must(b.server.Symbols(t.Context(), &protocol.WorkspaceSymbolParams{Query: "ord.tot"}))(t)
		want(t, "name", result.(protocol.SymbolInformationSlice)[0].Name, "orders.total")
	})
}
