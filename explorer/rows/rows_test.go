package rows_test

import (
	"strings"
	"testing"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest"
	"schematree/dialects/postgres"
	"schematree/explorer/rows"
)

func orders() *rows.Table {
	on := func(column string) []catalog.IndexPart { return []catalog.IndexPart{{Column: column}} }
	details := &catalog.Details{Ref: catalog.Ref{Schema: "public", Kind: catalog.Table, Name: "orders"}, PrimaryKey: []string{"id"}, Indexes: []catalog.Index{
		{Parts: append(on("placed at"), on("note")...)}, {Parts: on("status"), Predicate: "status = 'new'"},
		{Parts: on("code"), Method: "hash"}, {Parts: on("is"), Predicate: `("is" IS NOT NULL)`}, {Parts: on("Note"), Invalid: true},
	}}
	for _, name := range []string{"id", "placed", "placed at", "status", "note", "Note", "code", "is"} {
		details.Columns = append(details.Columns, catalog.Column{Name: name, Type: "text", Nullable: name != "id"})
	}
	return &rows.Table{
		Details: details, Traits: postgres.Dialect{}.Traits(), Size: catalog.Size{Rows: 2_000_000},
		Labels: map[string][]string{"status": {"new", "renewed", "null", "paid"}},
	}
}

func TestFiltersReadAsTheyAreTyped(t *testing.T) {
	for text, want := range map[string]string{
		"id=5": "id|=|5", " ID  <> 5 ": "id|!=|5", "placed at >= 2026-01-01 10:00": "placed at|>=|2026-01-01 10:00", `"placed at"<=x`: "placed at|<=|x",
		"placed like a%": "placed|like|a%", "Note = 'it''s'": "Note|=|it's", `note == "a b"`: "note|=|a b", "note = 'a' or 'b'": "note|=|'a' or 'b'",
		"is is not null": "is|is not null|", "= paid": "status|=|paid", "note = ''": "note|=|", "note = <=": "note|=|<=",
		"nope = 1": "orders has no column nope", "idea = 1": "orders has no column idea", "id ~ 1": "after the column comes", "id likes 1": "after the column comes",
		"id =": "after = comes a value", "id = NULL": "use is null", "id is null and note = 1": "one filter at a time",
	} {
		filter, err := orders().ParseFilter(text, 3)
		if got := filter.Column.Name + "|" + string(filter.Operator) + "|" + filter.Value.Text; err == nil && got != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %q and %v, want %q", text, got, err, want)
		}
	}
}

func TestCompletionGoesFromColumnToOperatorToLabel(t *testing.T) {
	for text, want := range map[string]string{
		"": "status ", "at": "status |placed at ", "status ": "status = ", "status l": "status like |status is null |status is not null ",
		"status = ne": "status = new|status = renewed", "status != nu": "status != 'null'", "= p": "status = paid", "id = ": "",
	} {
		var texts []string
		for _, completion := range orders().Complete(text, 3) {
			texts = append(texts, completion.Text)
		}
		if got := strings.Join(texts, "|"); !strings.HasPrefix(got, want) || want == "" && got != "" {
			t.Errorf("%q offers %q, want %q first", text, got, want)
		}
	}
}

func TestOnlyAReadThatNoIndexServesOnALargeTableIsAskedAbout(t *testing.T) {
	for _, c := range []struct{ filters, sort, want string }{
		{"", "", ""}, {"id > 5", "", ""}, {"code = 1|note = a", "note", ""}, {"placed at < 1", "", ""}, {"is = 1", "", ""}, {"", "placed at", ""},
		{"note = a", "", "the filter on note"}, {"status = new", "id", "the filter on status"}, {"code > 1", "", "the filter on code"},
		{"is is null", "", "the filter on is"}, {"id != 1", "", "the filter on id"}, {"Note = 1", "", "the filter on Note"}, {"", "code", "the order of code"}, {"id > 5", "note", "the order of note"},
	} {
		view := rows.View{Table: orders(), Sort: c.sort}
		for text := range strings.FieldsFuncSeq(c.filters, func(r rune) bool { return r == '|' }) {
			filter, err := view.ParseFilter(text, 0)
			dialecttest.Must(t, err)
			view = view.With(filter)
		}
		if got := view.Scan(); !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%+v gave %q", c, got)
		}
		view.Size.Rows = 5000
		dialecttest.Equal(t, "on a small table", view.Scan(), "")
	}
}

func TestTheSelectGivesTheRowsInTheOrderShown(t *testing.T) {
	view := rows.View{Table: orders()}.SortedBy("placed at").SortedBy("placed at")
	view = view.With(rows.Filter{Condition: dialects.Condition{Column: view.Columns[5], Operator: dialects.Like, Value: dialects.Value{Form: dialects.Typed, Text: `it's\%`}}})
	dialecttest.Equal(t, "SQL", view.SQL(), `SELECT *
FROM public.orders
WHERE "Note" LIKE E'it''s\\%'
ORDER BY "placed at" IS NULL, "placed at" DESC, id DESC;`)
}

func TestAKeyDoesNotHoldAmongTheRowsOfHeirs(t *testing.T) {
	table := orders()
	dialecttest.Equal(t, "alone", table.IsKeyed(), true)
	table.HasHeirs = true
	dialecttest.Equal(t, "with heirs", table.IsKeyed(), false)
}
