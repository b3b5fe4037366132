package dialecttest

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/explorer/rows"
)

// KeyType is a type that a key may have.
type KeyType struct {
	Type string
	// Values are literals, in the engine's order, that a careless reading would confuse.
	Values []string
	// Typed is how a user would write the first of them, and Misfit, unless empty, is text that is no such value.
	Typed, Misfit string
	// Setup, unless empty, creates the type.
	Setup string
	// IsNoKey says that the engine sorts by the type, but allows no foreign key of it.
	IsNoKey bool
}

func (s *Session) rowView(name string) rows.View {
	details := s.Describe(s.Ref(catalog.Table, name)).Details
	return rows.View{Table: &rows.Table{Details: &details, Traits: s.traits}}
}

func (s *Session) read(ctx context.Context, query dialects.RowQuery) (dialects.RowPage, error) {
	return s.Reader.(dialects.RowReader).Rows(ctx, query)
}

func (s *Session) firstPage(view rows.View) (rows.Window, error) {
	return view.First(s.t.Context(), s.read)
}

func (s *Session) filtered(view rows.View, filters ...string) rows.View {
	s.t.Helper()
	for _, text := range filters {
		filter, err := view.ParseFilter(text, 0)
		Must(s.t, err)
		view = view.With(filter)
	}
	return view
}

// firstCells pages through a view, and gives the first cell of each row. between runs before each page but the first.
func (s *Session) firstCells(view rows.View, between func()) (cells []string, last rows.Window) {
	s.t.Helper()
	window, err := s.firstPage(view)
	for {
		Must(s.t, err)
		for _, row := range window.Rows[len(cells)-window.Start:] {
			cells = append(cells, row.Cells[0].Text)
		}
		if !window.HasNext() {
			return cells, window
		}
		if between != nil {
			between()
		}
		window, err = window.Next(s.t.Context(), s.read)
	}
}

// wantFromSQL holds that the statement which a user copies gives the rows with these first cells, in order.
func (s *Session) wantFromSQL(view rows.View, want []string) {
	s.t.Helper()
	s.Exec("DROP TABLE IF EXISTS ct_copied; CREATE TABLE ct_copied AS " + view.SQL())
	page, err := s.read(s.t.Context(), dialects.RowQuery{
		Relation: s.Ref(catalog.Table, "ct_copied"), Columns: view.Columns[:1], Width: rows.CellWidth, Limit: len(want) + 1,
	})
	Must(s.t, err)
	var got []string
	for _, row := range page.Rows {
		got = append(got, row.Cells[0].Text)
	}
	Equal(s.t, "the rows of "+view.SQL(), got, want)
}

// Walk pages through a table, sorted by a column unless that is empty, and gives the first cell of each row that passes the filters.
func (s *Session) Walk(table, sort string, filters ...string) []string {
	s.t.Helper()
	view := s.filtered(s.rowView(table), filters...)
	view.Sort = sort
	cells, _ := s.firstCells(view, nil)
	return cells
}

// FollowBack gives the first cell of each row of child that refers to the first row of parent, by a column of the same name.
func (s *Session) FollowBack(parent, child, column string) []string {
	s.t.Helper()
	from, link := s.rowView(parent), rows.Link{Here: []string{column}, There: []string{column}, IsIncoming: true}
	from.ReferencedBy = []rows.Link{link}
	window, err := s.firstPage(from)
	Must(s.t, err)
	view, err := window.Follow(window.Rows[0], link, s.rowView(child).Table)
	Must(s.t, err)
	cells, _ := s.firstCells(view, nil)
	s.wantFromSQL(view, cells)
	return cells
}

func rowFilters(s *Session) {
	s.Exec(`CREATE TABLE ct_people (id INTEGER NOT NULL PRIMARY KEY, name VARCHAR(40), age INTEGER)`,
		`INSERT INTO ct_people VALUES (1, 'ann', 30), (2, 'bob', NULL), (3, 'o''hara; --', 40), (4, NULL, 50), (5, '', 30), (6, '$1 ?', 0)`)
	people := s.rowView("ct_people")
	for filters, want := range map[string]string{
		"age = 30": "1 5", "age != 30": "3 4 6", "AGE<40": "1 5 6", "age <= 40": "1 3 5 6", "age > 40": "4", "age >= 40": "3 4",
		"age is null": "2", "name IS NOT NULL": "1 2 3 5 6", "name like %o%": "2 3", "age like 3_": "1 5", "age = 30|name != ''": "1",
		"name = o'hara; --": "3", "name = 'o''hara; --'": "3", "name = ' OR 1=1 --": "", `name = \`: "", "name = $1 ?": "6", "name = 'null'": "",
		"name = " + strings.Repeat("ann", 20): "",
	} {
		view := s.filtered(people, strings.Split(filters, "|")...)
		got, _ := s.firstCells(view, nil)
		Equal(s.t, filters, strings.Join(got, " "), want)
		s.wantFromSQL(view, got)
	}
	for _, statement := range s.Statements() {
		if strings.Contains(statement.SQL, "hara") || strings.Contains(strings.ToUpper(statement.SQL), "COUNT(*) FROM CT_") {
			s.t.Errorf("a value or a count was sent as SQL: %s", statement.SQL)
		}
	}
	for _, filter := range []string{"age = thirty", "age = 30 OR 1=1", "age = 30.5"} {
		// An engine may compare a fraction exactly, but none may round it.
		if window, err := s.firstPage(s.filtered(people, filter)); !isClassed(err) && (filter != "age = 30.5" || len(window.Rows) > 0) {
			s.t.Errorf("%s gave %v and %v, want an error", filter, window.Rows, err)
		}
	}
}

// pagedRows is more than a window holds, and not a whole number of pages.
const pagedRows = rows.MostRows + rows.PageRows + 30

// gradeOf has long ties, and NULLs as -1.
func gradeOf(n int) int {
	return n*7%4 - 1
}

func (s *Session) fillPaged(name, key string) rows.View {
	values := make([]string, pagedRows)
	for n := range values {
		values[n] = fmt.Sprintf("(%d, %d, %d, NULLIF(%d, -1))", n, n/250, n%250*2, gradeOf(n))
	}
	s.Exec("CREATE TABLE "+name+" (n INTEGER NOT NULL, a INTEGER NOT NULL, b INTEGER NOT NULL, grade INTEGER"+key+")",
		"INSERT INTO "+name+" VALUES "+strings.Join(values, ", "))
	return s.rowView(name)
}

func wantedOrder(view rows.View) (numbers []string) {
	order := make([]int, pagedRows)
	for n := range order {
		order[n] = n
	}
	slices.SortFunc(order, func(x, y int) int {
		gx, gy, sign := gradeOf(x), gradeOf(y), map[bool]int{false: 1, true: -1}[view.Descending]
		if view.Sort != "grade" {
			return sign * (x - y)
		}
		return cmp.Or(min(gy, 0)-min(gx, 0), sign*(gx-gy), sign*(x-y))
	})
	for _, n := range order {
		numbers = append(numbers, strconv.Itoa(n))
	}
	return numbers
}

// backwards pages from a window to the start.
func (s *Session) backwards(window rows.Window) (cells []string) {
	for end := window.Start + len(window.Rows); ; {
		for _, row := range slices.Backward(window.Rows[:end-window.Start]) {
			cells = append(cells, row.Cells[0].Text)
		}
		if end = window.Start; !window.HasPrevious() {
			slices.Reverse(cells)
			return cells
		}
		var err error
		window, err = window.Previous(s.t.Context(), s.read)
		Must(s.t, err)
	}
}

func rowOrder(s *Session) {
	keyed, keyless := s.fillPaged("ct_keyed", ", PRIMARY KEY (a, b)"), s.fillPaged("ct_keyless", "")
	byRowID, _ := s.firstCells(keyless, nil)
	Equal(s.t, "with no key", byRowID, wantedOrder(keyless))
	keyless.Traits.Rows.RowID = ""
	for _, view := range []rows.View{keyed, keyed.SortedBy("grade"), keyed.SortedBy("grade").SortedBy("grade"), keyless.SortedBy("n").SortedBy("n")} {
		got, last := s.firstCells(view, nil)
		Equal(s.t, view.SQL(), got, wantedOrder(view))
		Equal(s.t, "rows kept", len(last.Rows), rows.MostRows)
		Equal(s.t, "back from the end of "+view.SQL(), s.backwards(last), got)
		s.wantFromSQL(view, got)
	}
	tied, _ := s.firstCells(keyless.SortedBy("grade"), nil)
	Equal(s.t, "distinct rows of a table with no key, sorted with ties", len(slices.Compact(slices.Sorted(slices.Values(tied)))), pagedRows)
	last, err := keyed.SortedBy("grade").Last(s.t.Context(), s.read)
	Must(s.t, err)
	Equal(s.t, "back from the last page", s.backwards(last), wantedOrder(last.View))
}

func pagingUnderInserts(s *Session) {
	keyed := s.fillPaged("ct_growing", ", PRIMARY KEY (a, b)")
	added := 0
	// Each time, one row lands before every page that has been read, and one after.
	insert := func() {
		added++
		s.Exec(fmt.Sprintf("INSERT INTO ct_growing VALUES (-%[1]d, -1, %[1]d, -5), (-100%[1]d, 9, %[1]d, NULL)", added))
	}
	for _, view := range []rows.View{keyed, keyed.SortedBy("grade")} {
		got, _ := s.firstCells(view, insert)
		Equal(s.t, "distinct rows", len(slices.Compact(slices.Sorted(slices.Values(got)))), len(got))
		Equal(s.t, view.SQL(), slices.DeleteFunc(got, func(n string) bool { return n[0] == '-' }), wantedOrder(view))
	}
}

func rowHops(s *Session, place int, key KeyType) {
	parents, children := fmt.Sprint("ct_parents", place), fmt.Sprint("ct_children", place)
	var values []string
	for i, value := range key.Values {
		values = append(values, fmt.Sprintf("(%d, %s, 7)", i, value))
	}
	s.Exec(fmt.Sprintf(`CREATE TABLE %[1]s (n INTEGER, k %[3]s NOT NULL, part INTEGER NOT NULL, PRIMARY KEY (k, part));
		CREATE TABLE %[2]s (n INTEGER NOT NULL PRIMARY KEY, k %[3]s, part INTEGER, FOREIGN KEY (k, part) REFERENCES %[1]s (k, part));
		INSERT INTO %[1]s VALUES %[4]s; INSERT INTO %[2]s VALUES %[4]s, (99, NULL, 7)`, parents, children, key.Type, strings.Join(values, ", ")))
	parent, child, link := s.rowView(parents), s.rowView(children), rows.Link{Here: []string{"k", "part"}, There: []string{"k", "part"}}
	parent.ReferencedBy, child.References = []rows.Link{link}, []rows.Link{link}

	for _, ends := range [][2]rows.View{{child, parent}, {parent, child}} {
		window, err := s.firstPage(ends[0])
		Must(s.t, err)
		for i, row := range window.Rows {
			view, err := window.Follow(row, link, ends[1].Table)
			if i == len(key.Values) {
				Equal(s.t, "a NULL leads nowhere", err != nil, true)
				continue
			}
			Must(s.t, err)
			got, _ := s.firstCells(view, nil)
			Equal(s.t, view.SQL(), got, []string{strconv.Itoa(i)})
			if i == 0 && ends[0].Table == child.Table {
				s.wantFromSQL(view, got)
			}
		}
	}
}

// rowValues pages through each value of a type, and compares with the first.
func rowValues(s *Session, place int, key KeyType) {
	// Each value fills a page, so that one begins after it. Later values have lower numbers.
	var values, inOrder []string
	for i, value := range append(slices.Clone(key.Values), "NULL") {
		for j := range rows.PageRows {
			n := fmt.Sprint((len(key.Values)-i)*1000 + j)
			values, inOrder = append(values, fmt.Sprintf("(%s, %s, 7)", n, value)), append(inOrder, n)
		}
	}
	name := fmt.Sprint("ct_values", place)
	s.Exec(fmt.Sprintf("CREATE TABLE %[1]s (n INTEGER NOT NULL PRIMARY KEY, k %[2]s NULL, part INTEGER); INSERT INTO %[1]s VALUES %[3]s", name, key.Type, strings.Join(values, ", ")))
	sorted := s.rowView(name).SortedBy("k")
	all, window := s.firstCells(sorted, nil)
	Equal(s.t, "sorted", all, inOrder)
	s.wantFromSQL(sorted, inOrder)

	// The type may also be that of a key's second column.
	second, err := s.read(s.t.Context(), dialects.RowQuery{
		Relation: sorted.Ref, Columns: sorted.Columns[:1], Width: rows.CellWidth, Limit: len(values),
		Order: []catalog.Column{sorted.Columns[2], sorted.Columns[1]}, After: []dialects.Value{{Form: dialects.Integer, Text: "7"}, window.Rows[0].Keys[1]},
		Where: []dialects.Condition{{Column: sorted.Columns[1], Operator: dialects.IsNotNull}},
	})
	Must(s.t, err)
	later := inOrder[rows.PageRows : len(inOrder)-rows.PageRows]
	Equal(s.t, "rows after the first value", len(second.Rows), len(later))

	equal, _ := s.firstCells(s.filtered(sorted, "k = "+key.Typed), nil)
	Equal(s.t, "equal to "+key.Typed, equal, inOrder[:rows.PageRows])
	greater := s.filtered(sorted, "k > "+key.Typed)
	all, _ = s.firstCells(greater, nil)
	Equal(s.t, "greater than "+key.Typed, all, later)
	s.wantFromSQL(greater, later)
	if key.Misfit != "" {
		if _, err := s.firstPage(s.filtered(sorted, "k = "+key.Misfit)); !isClassed(err) || dialects.ClassOf(err) != dialects.Failed {
			s.t.Errorf("%s gave %v, want an error", key.Misfit, err)
		}
	}
}

func wholeValues(s *Session) {
	long := strings.Repeat("é", rows.CellWidth+dialects.KeyWidth)
	s.Exec("CREATE TABLE ct_notes (id INTEGER NOT NULL PRIMARY KEY, note TEXT)", "INSERT INTO ct_notes VALUES (1, '"+long+"a'), (2, '"+long+"b')")
	window, err := s.firstPage(s.rowView("ct_notes"))
	Must(s.t, err)
	whole, err := window.Whole(s.t.Context(), s.read, window.Rows[1])
	Must(s.t, err)
	Equal(s.t, "note", whole.Cells[1], dialects.Cell{Text: long + "b"})
	s.Exec("DELETE FROM ct_notes WHERE id = 1")
	if _, err := window.Whole(s.t.Context(), s.read, window.Rows[0]); err == nil {
		s.t.Error("a row that has gone was read")
	}
}
