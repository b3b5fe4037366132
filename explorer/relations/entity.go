package relations

import (
	"slices"
	"strings"

	"schematree/dialects/catalog"
	"schematree/explorer/display"
)

// entity is a node as every format draws it. Its text is free of control characters.
type entity struct {
	*title
	// remark is "view", "unavailable" or the like, and empty for an ordinary table.
	remark, comment string
	attributes      []attribute
	// primaryKey holds places in attributes, in the key's order.
	primaryKey []int
}

type attribute struct {
	name, dataType, comment string
	keys                    display.Keys
	notNull                 bool
}

// relationship is an edge as every format draws it.
type relationship struct {
	from, to end
	key      *catalog.ForeignKey
	// reason is set if the key is a likely one.
	reason string
	// required says that each row of from has a row of to, and single that no two have the same one.
	required, single bool
}

type end struct {
	*title
	// columns are the key's, as the entity spells them, and first is the place of the first of them.
	columns []string
	first   int
}

// newEntity also fills in the node's ends of the relationships that touch it. object may be nil.
func newEntity(node Node, t *title, object *catalog.Description, touching []*relationship) *entity {
	e := &entity{title: t, comment: display.Inline(node.Comment)}
	switch {
	case node.Unavailable:
		e.remark = "unavailable"
	case object == nil:
		e.remark = "columns not loaded"
	case node.Ref.Kind != catalog.Table:
		e.remark = display.Line(node.Ref.Kind.Noun())
	}
	if object == nil {
		object = &catalog.Description{}
	}
	details := &object.Details
	places, taken := map[string]int{}, distinct{}
	// A column that only a key names is added, since some formats refuse a key without it.
	placeOf := func(name string) int {
		place, known := places[name]
		if !known {
			place, places[name] = len(e.attributes), len(e.attributes)
			e.attributes = append(e.attributes, attribute{name: visible(name) + taken.suffix(visible(name))})
		}
		return place
	}
	for i, worded := range display.Columns(details, object.Links) {
		place := placeOf(details.Columns[i].Name)
		a := &e.attributes[place]
		a.dataType, a.comment, a.keys, a.notNull = worded.Type, worded.Comment, worded.Keys, !details.Columns[i].Nullable
	}
	for _, name := range details.PrimaryKey {
		e.primaryKey = append(e.primaryKey, placeOf(name))
	}
	attach := func(at *end, columns []string) {
		for i, name := range columns {
			place := placeOf(name)
			at.columns = append(at.columns, e.attributes[place].name)
			if i == 0 {
				at.first = place
			}
		}
	}
	for _, r := range touching {
		if r.key != nil && r.to.title == t {
			attach(&r.to, r.key.TargetColumns)
		}
		if r.key != nil && r.from.title == t {
			attach(&r.from, r.key.Columns)
			notNull := 0
			for _, name := range r.key.Columns {
				a := &e.attributes[places[name]]
				a.keys.Foreign = a.keys.Foreign || r.reason == ""
				if a.notNull {
					notNull++
				}
			}
			// Under MATCH FULL a key is null wholly or not at all.
			r.required = notNull > 0 && (notNull == len(r.key.Columns) || r.key.MatchFull)
			r.single = !r.key.Period && isUnique(details, r.key.Columns)
		}
	}
	return e
}

// isUnique reports whether no two rows can have the same values in columns.
func isUnique(details *catalog.Details, columns []string) bool {
	return slices.ContainsFunc(details.UniqueKeys(), func(key []string) bool {
		return isSubset(key, columns)
	})
}

func (r *relationship) label() string {
	if r.key == nil {
		return "uses"
	}
	return strings.Join(r.from.columns, ", ") + either(r.reason != "", " (inferred)", "")
}

// note is the remark and the comment together.
func (e *entity) note() string {
	return joinPresent(": ", e.remark, e.comment)
}

func joinPresent(separator string, texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(text string) bool { return text == "" }), separator)
}
