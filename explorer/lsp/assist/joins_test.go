package assist_test

import (
	"testing"

	"schematree/config"
	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest"
	"schematree/dialects/dialecttest/fake"
	"schematree/explorer/likely"
	"schematree/explorer/lsp/assist"
	"schematree/explorer/sqlscope"
)

func TestJoinCompletionOffersLikelyKeysAfterDeclaredOnesAndSaysSo(t *testing.T) {
	server, users := newServer(), ref(catalog.Table, "public", "users")
	server.Put(
		fake.Object(users, "id"), fake.Object(ref(catalog.Table, "public", "events"), "user_id"),
		fake.Referring(fake.Object(ref(catalog.Table, "public", "posts"), "user_id"), "user_id", users),
	)
	schema := read(t, server)
	schema.Likely = likely.NewFinder(config.KeyRules{})
	text, offset := cursor("select * from users join |")
	typing, _ := new(sqlscope.Finder).TypingAt(schema.Policy, text, offset)
	candidates, _ := schema.Complete(typing, new(assist.Names))
	var got []string
	for _, candidate := range candidates[:2] {
		got = append(got, candidate.SQL, candidate.Detail)
	}
	dialecttest.Equal(t, "candidates", got, []string{
		"posts ON posts.user_id = users.id", "foreign key posts_user_id_fkey",
		"events ON events.user_id = users.id", "inferred: user_id is named after users",
	})
}
