package search

import (
	"strings"

	"schematree/explorer/display"
	"schematree/metacache"
)

// Unindexed is the part of a catalog that is not loaded.
type Unindexed struct {
	// Everything is set until the databases have been listed.
	Everything bool `json:"everything,omitempty"`
	// Databases have not been read at all. Those of the system are left out.
	Databases []string `json:"databases,omitempty"`
	// Schemas counts those that lack their objects or their routines.
	Schemas int `json:"schemas,omitempty"`
	// DatabaseLists counts the databases whose schemas are all listed, but not their objects outside those.
	DatabaseLists int `json:"database_lists,omitempty"`
	// Objects counts those that lack their details.
	Objects int `json:"objects,omitempty"`
	// Keys counts the databases that lack nothing but some of their foreign keys.
	Keys int `json:"keys,omitempty"`
	// Partial says that some of this is in databases that load without being
	// opened, rather than only in the server's other ones.
	Partial bool `json:"partial,omitempty"`
}

func unindexedOf(snapshot *metacache.Snapshot) Unindexed {
	u := Unindexed{Everything: !snapshot.Listed, Partial: !snapshot.Listed}
	for _, d := range snapshot.Databases {
		listed, described := d.Size()
		schemas := 0
		for i := range d.Schemas {
			if d.Schemas[i].Loaded != metacache.BothLists {
				schemas++
			}
		}
		u.Schemas, u.Objects = u.Schemas+schemas, u.Objects+listed-described
		if d.LacksOwnList() && schemas == 0 {
			u.DatabaseLists++
		}
		if d.Complete() && d.LinksState.Status != metacache.LinksComplete {
			u.Keys++
		}
		if !d.Listed && (!d.System || snapshot.Prefetches(d)) {
			u.Databases = append(u.Databases, d.Name)
		}
		if snapshot.Prefetches(d) && (!d.Listed || schemas > 0 || d.LacksOwnList() || described < listed) {
			u.Partial = true
		}
	}
	return u
}

// String is a line such as "not indexed yet: database crm, all but the names of
// 12 objects", or empty if nothing is missing.
func (u Unindexed) String() string {
	const mostNamed = 3
	var parts []string
	if u.Everything {
		return "nothing is indexed yet"
	}
	if len(u.Databases) > mostNamed {
		parts = append(parts, display.Count(len(u.Databases), "database"))
	} else {
		for _, name := range u.Databases {
			parts = append(parts, "database "+display.Line(name))
		}
	}
	if u.Schemas > 0 {
		parts = append(parts, display.Count(u.Schemas, "schema"))
	}
	if u.DatabaseLists > 0 {
		parts = append(parts, "what is outside the schemas of "+display.Count(u.DatabaseLists, "database"))
	}
	if u.Objects > 0 {
		parts = append(parts, "all but the names of "+display.Count(u.Objects, "object"))
	}
	if u.Keys > 0 {
		parts = append(parts, "the foreign keys of "+display.Count(u.Keys, "database"))
	}
	if len(parts) == 0 {
		return ""
	}
	return "not indexed yet: " + strings.Join(parts, ", ")
}
