package workspace_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"schematree/dialects/dialecttest/servers"
)

func TestOnMySQLAProfilesSchemasChooseDatabases(t *testing.T) {
	shared := servers.Shared[*servers.MySQL]{Start: servers.MySQLOptions{}.Start}
	defer shared.Close()
	server := shared.Get(t)
	for _, name := range []string{"shop", "shop_old", "crm"} {
		must(0, server.CreateDatabase(name, "CREATE TABLE orders (id int)"))
	}
	h := newHome(t, `profiles.any = { url = %q, schemas = ["shop*"], exclude_schemas = ["*_old"] }
		profiles.named = { url = %q, schemas = ["shop"] }`, server.URL(""), server.URL("crm"))
	for profile, want := range map[string]map[string]bool{"any": {"shop": true}, "named": {"crm": true, "shop": false}} {
		c := open(t, h.workspace(), profile)
		wantRead(t, c)
		hasTables := map[string]bool{}
		for _, db := range c.State().Snapshot.Databases {
			hasTables[db.Name] = len(db.Schemas) == 1 && len(db.Schemas[0].Groups) == 1
		}
		if diff := cmp.Diff(want, hasTables); diff != "" {
			t.Errorf("%s: %s", profile, diff)
		}
	}
}
