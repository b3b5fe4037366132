package tree

import (
	"slices"
	"sort"

	"schematree/dialects/catalog"
	"schematree/metacache"
)

// Rows is the tree, flattened. It never changes.
type Rows struct {
	// Cursor is the place of View.Cursor.
	Cursor int
	// ToLoad are the nodes that show and whose contents should be loaded.
	ToLoad []Node

	runs []run
	len  int
}

// run is one row or, if objects is set, a range of folded objects that are
// not decoded yet. Row then gives their connection and depth.
type run struct {
	Row
	start   int
	objects *objectList
	// from is the place in objects at which the range begins.
	from int
}

// Len is the number of rows.
func (r *Rows) Len() int {
	return r.len
}

// Window returns the rows from one place up to another. It may decode pages.
func (r *Rows) Window(from, to int) []Row {
	from, to = max(from, 0), min(to, r.len)
	rows := make([]Row, 0, max(to-from, 0))
	for i := r.runAt(from); from+len(rows) < to; i++ {
		end := to
		if i+1 < len(r.runs) {
			end = min(to, r.runs[i+1].start)
		}
		rows = r.runs[i].appendRows(rows, from+len(rows), end)
	}
	return rows
}

// Unfolded returns the nodes of one level that show unfolded.
func (r *Rows) Unfolded(level Level) (nodes []Node) {
	for i := range r.runs {
		if run := &r.runs[i]; run.Level == level && run.Fold == Unfolded {
			nodes = append(nodes, run.Node)
		}
	}
	return nodes
}

// Parent returns the place of the row that holds the one at place, if one does.
func (r *Rows) Parent(place int) (int, bool) {
	own := r.runAt(place)
	for i := own - 1; i >= 0; i-- {
		if r.runs[i].Depth < r.runs[own].Depth {
			return r.runs[i].start, true
		}
	}
	return 0, false
}

func (r *Rows) runAt(place int) int {
	return sort.Search(len(r.runs), func(i int) bool { return r.runs[i].start > place }) - 1
}

func (r *run) appendRows(rows []Row, from, to int) []Row {
	if r.objects == nil {
		return append(rows, r.Row)
	}
	offset := r.from - r.start
	objects, err := r.objects.window(from+offset, to+offset)
	for i := range to - from {
		if i < len(objects) {
			rows = append(rows, Row{Node: ObjectNode(r.ConnIndex, objects[i].Ref, ""), Depth: r.Depth, Fold: initialFold(objects[i]), Object: objects[i]})
			continue
		}
		if err == nil {
			err = metacache.ErrDamaged
		}
		rows = append(rows, noteRow(r.Node, r.Depth, failure(err)))
	}
	return rows
}

func noteRow(under Node, depth int, note Note) Row {
	under.IsNote = true
	return Row{Node: under, Depth: depth, Note: &note}
}

// initialFold leaves routines and sequences as leaves: the detail pane has all there is to them.
func initialFold(object *catalog.Object) Fold {
	if object.Ref.Kind.IsRelation() || object.Ref.Kind == catalog.Extension {
		return Folded
	}
	return Leaf
}

// objectList is a sorted list of objects that can be read in parts.
type objectList struct {
	len    int
	window func(from, to int) ([]*catalog.Object, error)
	// rank counts the objects that sort before ref.
	rank func(ref catalog.Ref) (int, error)
}

func listOf(objects []*catalog.Object) *objectList {
	return &objectList{
		len:    len(objects),
		window: func(from, to int) ([]*catalog.Object, error) { return objects[from:to], nil },
		rank: func(ref catalog.Ref) (int, error) {
			return sort.Search(len(objects), func(i int) bool { return catalog.CompareRefs(objects[i].Ref, ref) >= 0 }), nil
		},
	}
}

// groupList leaves a group on its pages, unless objects that show elsewhere must be picked out of it.
func groupList(db *metacache.Database, schema string, group metacache.Group) (*objectList, error) {
	if group.Shown() < group.Count {
		objects, err := db.Objects(schema, group.Kind)
		return listOf(slices.DeleteFunc(objects, func(o *catalog.Object) bool { return metacache.IsNested(o) || metacache.IsMember(o) })), err
	}
	first, err := db.Rank(catalog.GroupScope(db.Name, schema, group.Kind).Ref)
	return &objectList{
		len:    group.Count,
		window: func(from, to int) ([]*catalog.Object, error) { return db.Window(first+from, first+to) },
		rank: func(ref catalog.Ref) (int, error) {
			rank, err := db.Rank(ref)
			return min(max(rank-first, 0), group.Count), err
		},
	}, err
}
