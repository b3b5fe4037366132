package dialecttest

import (
	"cmp"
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
}

func (s *Session) rowView(name string) rows.View {
	details := s.Describe(s.Ref(catalog.Table, name)).Details
	return rows.View{Table: &rows.Table{Details: &details, Traits: s.traits}}
}

func (s *Session) firstPage(view rows.View) (rows.Window, error) {
	return view.First(s.t.Context(), s.Reader.(dialects.RowReader).Rows)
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
		window, err = window.Next(s.t.Context(), s.Reader.(dialects.RowReader).Rows)
	}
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
		if !strings.Contains(filters, "age like") {
			s.Exec(view.SQL())
		}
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
		window, err = window.Previous(s.t.Context(), s.Reader.(dialects.RowReader).Rows)
		Must(s.t, err)
	}
}

func rowOrder(s *Session) {
	keyed, keyless := s.fillPaged("ct_keyed", ", PRIMARY KEY (a, b)"), s.fillPaged("ct_keyless", "")
	keyless.Traits.Rows.RowID = ""
	for _, view := range []rows.View{keyed, keyed.SortedBy("grade"), keyed.SortedBy("grade").SortedBy("grade"), keyless.SortedBy("n").SortedBy("n")} {
		got, last := s.firstCells(view, nil)
		Equal(s.t, view.SQL(), got, wantedOrder(view))
		Equal(s.t, "rows kept", len(last.Rows), rows.MostRows)
		Equal(s.t, "back from the end of "+view.SQL(), s.backwards(last), got)
		s.Exec(view.SQL())
	}
	last, err := keyed.SortedBy("grade").Last(s.t.Context(), s.Reader.(dialects.RowReader).Rows)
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
			s.Exec(view.SQL())
			// Pages are too long to end at each value, so the rest is asked for directly.
			if order := parent.Columns[1:]; ends[0].Table == parent.Table {
				rest, err := s.Reader.(dialects.RowReader).Rows(s.t.Context(), dialects.RowQuery{
					Relation: parent.Ref, Columns: parent.Columns, Width: 9, Order: order, After: row.Keys, Limit: 9,
				})
				Must(s.t, err)
				Equal(s.t, "rows after "+key.Values[i], len(rest.Rows), len(key.Values)-i-1)
			}
		}
	}
	got, _ := s.firstCells(s.filtered(parent, "k = "+key.Typed), nil)
	Equal(s.t, "typed as "+key.Typed, got, []string{"0"})
	if key.Misfit != "" {
		if _, err := s.firstPage(s.filtered(parent, "k = "+key.Misfit)); !isClassed(err) || dialects.ClassOf(err) != dialects.Failed {
			s.t.Errorf("%s gave %v, want an error", key.Misfit, err)
		}
	}
}

func wholeValues(s *Session) {
	long := strings.Repeat("é", rows.CellWidth+dialects.KeyWidth)
	s.Exec("CREATE TABLE ct_notes (id INTEGER NOT NULL PRIMARY KEY, note TEXT)", "INSERT INTO ct_notes VALUES (1, '"+long+"a'), (2, '"+long+"b')")
	window, err := s.firstPage(s.rowView("ct_notes"))
	Must(s.t, err)
	whole, err := window.Whole(s.t.Context(), s.Reader.(dialects.RowReader).Rows, window.Rows[1])
	Must(s.t, err)
	Equal(s.t, "note", whole.Cells[1], dialects.Cell{Text: long + "b"})
	s.Exec("DELETE FROM ct_notes WHERE id = 1")
	if _, err := window.Whole(s.t.Context(), s.Reader.(dialects.RowReader).Rows, window.Rows[0]); err == nil {
		s.t.Error("a row that has gone was read")
	}
}
