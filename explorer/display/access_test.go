package display_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"schematree/dialects/catalog"
	"schematree/explorer/display"
)

func TestAccessIsOneLineForEachRole(t *testing.T) {
	of := strings.Fields
	got := display.Access(catalog.Permissions{Owner: "own", Grants: []catalog.Grant{
		{To: "writer", Privileges: of("INSERT SELECT TRUNCATE")},
		{To: "writer", Privileges: of("SELECT UPDATE DELETE"), By: "admin"},
		{To: "own", Privileges: of("DELETE"), Revoked: true},
		{To: "clerk", Privileges: of("SELECT UPDATE"), Column: "name"},
		{To: "clerk", Privileges: of("SELECT"), Column: "a\nb"},
		{To: "clerk", Privileges: of("INSERT DELETE")},
		{To: "admin", Privileges: of("ALL"), Grantable: true},
		{To: catalog.Everyone, Privileges: of("SELECT"), Implied: true},
	}})
	want := []display.Fact{
		{Label: "own", Value: "owner; revoked: delete"},
		{Label: "PUBLIC", Value: "read"},
		{Label: "admin", Value: "all privileges with grant option"},
		{Label: "clerk", Value: `read (name, a\nb), insert, update (name), delete`},
		{Label: "writer", Value: "read, write, truncate"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
