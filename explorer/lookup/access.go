package lookup

import (
	"slices"

	"schematree/dialects/catalog"
	"schematree/explorer/display"
)

// Access is who may use an object or a schema. It is empty where the engine has no roles.
type Access struct {
	// Roles has a line for the owner and for each grantee.
	Roles []display.Fact
	// Unknown says why there may be others.
	Unknown string
}

// Access words the permissions of something in a listed database.
func (c Catalog) Access(database string, permissions catalog.Permissions) Access {
	db := c.Snapshot.Database(database)
	unknown := slices.Concat(db.Withheld, c.notCovered(db)).Only(catalog.AspectOwners, catalog.AspectGrants)
	return Access{display.Access(permissions), display.AccessUnknown(unknown)}
}
