package relations

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"schematree/dialects/catalog"
)

// dbml writes what the language cannot hold, such as a view's uses, as comments.
type dbml struct {
	out *bufio.Writer
	// joined holds the pairs of ends written so far. DBML refuses a second key between them.
	joined map[[2]string]bool
}

func (d dbml) begin() {}

func (d dbml) entity(e *entity) {
	fmt.Fprintf(d.out, "Table %s {\n", dbmlTable(e.title))
	if len(e.attributes) == 0 {
		// DBML refuses a table without columns.
		fmt.Fprintln(d.out, `  "(no columns)" unknown`)
	}
	for _, a := range e.attributes {
		settings := joinPresent(", ",
			either(a.keys.Primary && len(e.primaryKey) == 1, "pk", ""),
			either(a.keys.Unique, "unique", ""),
			either(a.notNull, "not null", ""),
			either(a.comment != "", "note: "+dbmlString(a.comment), ""),
		)
		fmt.Fprintf(d.out, "  %s %s%s\n", dbmlName(a.name), dbmlName(cmp.Or(a.dataType, "unknown")), either(settings != "", " ["+settings+"]", ""))
	}
	if len(e.primaryKey) > 1 {
		names := make([]string, len(e.primaryKey))
		for i, place := range e.primaryKey {
			names[i] = e.attributes[place].name
		}
		fmt.Fprintf(d.out, "  indexes {\n    %s [pk]\n  }\n", dbmlColumns(names))
	}
	if note := e.note(); note != "" {
		fmt.Fprintf(d.out, "  Note: %s\n", dbmlString(note))
	}
	fmt.Fprint(d.out, "}\n\n")
}

func (d dbml) relationship(r *relationship) {
	from, to := dbmlTable(r.from.title), dbmlTable(r.to.title)
	if !isJoinable(r.key) {
		fmt.Fprintf(d.out, "// %s %s %s\n", from, either(r.key == nil, "uses", "refers to"), to)
		return
	}
	ends := [2]string{from + "." + dbmlSet(r.from.columns), to + "." + dbmlSet(r.to.columns)}
	slices.Sort(ends[:])
	if d.joined[ends] || ends[0] == ends[1] {
		fmt.Fprint(d.out, "// ")
	}
	d.joined[ends] = true
	from, to = from+"."+dbmlColumns(r.from.columns), to+"."+dbmlColumns(r.to.columns)
	actions := joinPresent(", ",
		either(r.reason != "", "color: #aaaaaa", ""),
		either(r.key.OnDelete != catalog.NoAction, "delete: "+string(r.key.OnDelete), ""),
		either(r.key.OnUpdate != catalog.NoAction, "update: "+string(r.key.OnUpdate), ""),
	)
	// Of the ends of a one-to-one, DBML takes the second for the one that holds the key.
	fmt.Fprintf(d.out, "Ref: %s%s%s\n", either(r.single, to+" - "+from, from+" > "+to), either(actions != "", " ["+actions+"]", ""),
		either(r.reason != "", " // inferred: "+r.reason, ""))
}

func (d dbml) end() {}

func dbmlTable(t *title) string {
	if t.qualifier == "" {
		return dbmlName(t.name)
	}
	return dbmlName(t.qualifier) + "." + dbmlName(t.name)
}

func dbmlSet(names []string) string {
	return dbmlColumns(slices.Sorted(slices.Values(names)))
}

func dbmlColumns(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = dbmlName(name)
	}
	if len(names) == 1 {
		return quoted[0]
	}
	return "(" + strings.Join(quoted, ", ") + ")"
}

func dbmlName(name string) string {
	return dbmlQuote(`"`, name)
}

func dbmlString(text string) string {
	return dbmlQuote(`'`, text)
}

func dbmlQuote(quote, text string) string {
	return quote + strings.ReplaceAll(strings.ReplaceAll(text, `\`, `\\`), quote, `\`+quote) + quote
}
