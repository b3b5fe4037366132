package assist

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"schematree/dialects/catalog"
	"schematree/metacache"
)

// Names keeps the names of one connection's databases ready for completion.
// The zero value is empty, and it is safe for concurrent use.
type Names struct {
	mu        sync.Mutex
	databases map[string]*nameList
}

// nameList is the objects of one database, those on the search path first, and then by name.
type nameList struct {
	// db is the latest version of the database that the list is known to be right for.
	db        *metacache.Database
	contents  uint64
	relations []entry
	routines  []entry
}

type entry struct {
	folded string
	object *catalog.Object
	// bare says that the name needs no qualifier.
	bare bool
}

// Prepare lists the names of a schema's database now, so that no completion waits for that.
func (n *Names) Prepare(s *Schema) {
	// One that is still loading changes too often for that.
	if db := s.Snapshot.Database(s.Database); db != nil && db.Complete() {
		n.of(s.Policy, db)
	}
}

func (n *Names) of(policy catalog.Policy, db *metacache.Database) *nameList {
	if db == nil {
		return &nameList{}
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	list := n.databases[db.Name]
	if list != nil && list.db == db {
		return list
	}
	if contents := db.Contents().Objects; list == nil || list.contents != contents || !slices.Equal(list.db.SearchPath, db.SearchPath) {
		var err error
		if list, err = listNames(policy, db); err != nil {
			return list
		}
		list.contents = contents
	}
	if n.databases == nil {
		n.databases = map[string]*nameList{}
	}
	list.db, n.databases[db.Name] = db, list
	return list
}

func listNames(policy catalog.Policy, db *metacache.Database) (*nameList, error) {
	list := &nameList{}
	err := db.ScanObjects(func(object *catalog.Object) error {
		found := entry{strings.ToLower(object.Ref.Name), object, isOnPath(policy, db, object.Ref.Schema)}
		if kind := object.Ref.Kind; kind.IsRoutine() {
			list.routines = append(list.routines, found)
		} else if kind.IsRelation() {
			list.relations = append(list.relations, found)
		}
		return nil
	})
	arrange(list.relations, db.SearchPath)
	arrange(list.routines, db.SearchPath)
	return list, err
}

func arrange(entries []entry, searchPath []string) {
	rank := func(e entry) (rank int) {
		if e.object.Extension != "" {
			rank += 4
		}
		if !e.bare {
			rank += 2
		}
		if e.object.Parent != nil {
			rank++
		}
		return rank
	}
	first := map[string]int{}
	for _, e := range entries {
		if place := slices.Index(searchPath, e.object.Ref.Schema); e.bare {
			if known, ok := first[e.object.Ref.Name]; !ok || place < known {
				first[e.object.Ref.Name] = place
			}
		}
	}
	// An earlier schema of the path hides the same name in a later one.
	for i, e := range entries {
		entries[i].bare = e.bare && first[e.object.Ref.Name] == slices.Index(searchPath, e.object.Ref.Schema)
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if c := cmp.Or(rank(a)-rank(b), strings.Compare(a.folded, b.folded)); c != 0 {
			return c
		}
		return catalog.CompareRefs(a.object.Ref, b.object.Ref)
	})
}
