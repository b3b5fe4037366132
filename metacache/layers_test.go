package metacache_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/fake"
	"schematree/dialects/dialecttest/seeded"
	"schematree/metacache"
)

func TestEverySpellingIsAnObjectOfItsOwn(t *testing.T) {
	label := func(signature string) catalog.Ref {
		return catalog.Ref{Database: "shop", Schema: "a", Kind: catalog.Function, Name: "label", Signature: signature}
	}
	refs := []catalog.Ref{
		ref("a", catalog.Table, "SALES"), ref("a", catalog.Table, "sales"), ref("a", catalog.Table, "sales "),
		ref("A", catalog.Table, "sales"), ref("", catalog.Table, "sales"), ref("a", catalog.View, "sales"),
		ref("a.b", catalog.Table, "c"), ref("a", catalog.Table, "b.c"), label("integer"), label("text"),
	}
	var described []catalog.Description
	for i, ref := range refs {
		described = append(described, fake.Object(ref, string(rune('a'+i))))
	}
	s := complete(described...)
	wantObjects(t, s.Database("shop"), slices.Clone(refs)...)
	for i, ref := range refs {
		if got := must(s.Details(ref)).Columns[0].Name; got != string(rune('a'+i)) {
			t.Errorf("%v has another's column %s", ref, got)
		}
	}
}

func TestABareNameMeansItsFirstMatchAndTheNextTakesOver(t *testing.T) {
	policy := catalog.Policy{Quotes: `"`}
	s := complete(fake.Object(ref("public", catalog.Table, "t")), fake.Object(ref("b", catalog.Table, "t")), fake.Object(ref("a", catalog.View, "t")))
	for _, want := range []string{"public", "a", "b"} {
		for _, typed := range []string{"T", "shop..t"} {
			if found := must(s.Database("shop").Resolve(policy, must(policy.ParseName(typed)))); len(found) != 1 || found[0].Ref.Schema != want {
				t.Fatalf("%s means %v, want the one in %s", typed, found, want)
			}
		}
		s = s.With(merge(s.Database("shop"), metacache.Listing{Selection: selection([]string{want})}))
	}
	if found := must(s.Database("shop").Resolve(policy, must(policy.ParseName("t")))); len(found) > 0 {
		t.Errorf("a dropped table still resolves: %v", found)
	}
}

func TestAnEmptyListIsLoadedAndTheOtherIsNot(t *testing.T) {
	d := listed("public").Database("shop")
	if d.Schema("public").HasLoaded(catalog.Table) {
		t.Error("loaded before it was listed")
	}
	schema := merge(d, metacache.Listing{Selection: selection([]string{"public"}), Lists: metacache.ObjectList}).Schema("public")
	if !schema.HasLoaded(catalog.View) || schema.HasLoaded(catalog.Function) {
		t.Errorf("loaded lists are %b", schema.Loaded)
	}
}

func TestAListingReplacesWhatItCoversAndNothingElse(t *testing.T) {
	fresh := ref("public", catalog.View, "fresh")
	both := []string{"ops", "public"}
	for name, test := range map[string]struct {
		selection catalog.Selection
		want      []catalog.Ref
	}{
		"one type in a schema":   {selection(both[1:], catalog.View), []catalog.Ref{customers, orders, fresh, total, audits, recent}},
		"one type in a database": {selection(both, catalog.View), []catalog.Ref{customers, orders, fresh, total, audits}},
		"a whole schema":         {selection(both[1:]), []catalog.Ref{fresh, audits, recent}},
		"another schema":         {selection(both[:1]), []catalog.Ref{customers, orders, big, total}},
	} {
		t.Run(name, func(t *testing.T) {
			d := complete(shopObjects()...).Database("shop")
			wantObjects(t, merge(d, metacache.Listing{Selection: test.selection, Objects: objects(fresh)}), test.want...)
			wantObjects(t, d, customers, orders, big, total, audits, recent)
		})
	}
}

func TestADroppedObjectTakesItsColumnsAndKeysButKeysToItStayVisible(t *testing.T) {
	s := complete(shopObjects()...)
	s = s.With(merge(s.Database("shop"), metacache.Listing{Selection: selection([]string{"public"}, catalog.Table), Objects: objects(customers)}))
	if must(s.Details(orders)) != nil || len(must(s.Incoming(customers)).ReferencedBy) != 0 || !s.Complete() {
		t.Error("orders left something behind")
	}
	keys := must(s.Links(audits)).ForeignKeys
	if len(keys) != 1 || must(s.Relation(keys[0].Target)) != nil {
		t.Errorf("the key to orders must stay, with its target unavailable: %v", keys)
	}
}

func TestPrefetchFillsOnlyWhatIsMissingAndARefreshReplaces(t *testing.T) {
	s := complete(shopObjects()...)
	d := s.Database("shop")
	reading := metacache.Reading{Asked: []catalog.Ref{customers}, Found: []catalog.Details{{Ref: customers, Columns: []catalog.Column{{Name: "new"}}}}}
	column := func(d *metacache.Database) string { return must(s.With(d).Details(customers)).Columns[0].Name }
	if got := column(must(d.FillDetails(reading))); got != "id" {
		t.Errorf("a fill replaced the columns with %s", got)
	}
	if got := column(must(d.SetDetails(reading, nil, d))); got != "new" {
		t.Errorf("a refresh kept %s", got)
	}
}

func TestTypeGroupsAreTheDefaultsMergedWithTheKindsFound(t *testing.T) {
	partition := fake.Object(ref("public", catalog.ExternalTable, "part"))
	partition.Object.Parent = new(orders.Relation())
	s := complete(fake.Object(ref("public", catalog.Synonym, "s")), fake.Object(total), partition)
	var got []string
	for _, group := range s.Database("shop").Schema("public").TypeGroups(
		[]catalog.Kind{catalog.Table, catalog.View, catalog.Function, catalog.Procedure}, []catalog.Kind{catalog.Table}) {
		got = append(got, group.Kind.Heading()+string(rune('0'+group.Count-group.Nested)))
	}
	if want := []string{"Tables0", "Functions1", "External tables0", "Synonyms1"}; !slices.Equal(got, want) {
		t.Errorf("groups %v, want %v", got, want)
	}
	if children := must(s.Children(orders)); len(children) != 1 || children[0].Ref != partition.Object.Ref {
		t.Errorf("children %v", children)
	}
}

func TestInvalidatingASchemaDropsAllThatDependsOnIt(t *testing.T) {
	before := complete(shopObjects()...)
	s := must(before.InvalidateSchema("shop", "public"))
	d := s.Database("shop")
	wantObjects(t, d, audits, recent)
	if d.Schema("public").Loaded != 0 || d.Complete() || d.LinksState.Status != metacache.LinksMissing {
		t.Errorf("still counts as loaded: %+v", d.Outline)
	}
	if links := must(s.Links(audits)); !links.IsEmpty() || must(s.Details(orders)) != nil || must(s.Details(audits)) == nil {
		t.Errorf("the key into the schema or its columns stayed, or another's columns went: %v", links)
	}
	if d.Contents().ColumnNames == before.Database("shop").Contents().ColumnNames {
		t.Error("indexes derived from the old names would be kept")
	}
}

func TestReferencesComeFromEveryDatabaseAndHydrateNoColumns(t *testing.T) {
	s := complete(shopObjects()...).SetDatabases([]catalog.Database{{Name: "shop", Current: true}, {Name: "mart"}})
	facts := catalog.Ref{Database: "mart", Kind: catalog.Synonym, Name: "facts"}
	links := fake.Referring(fake.Object(facts), "order_id", orders).Links
	links.Ref, links.Uses = facts, []catalog.Relation{orders.Relation()}
	mart := must(s.Database("mart").SetSchemas(catalog.Schemas{All: []catalog.Schema{{}}}))
	mart = merge(mart, metacache.Listing{Selection: catalog.Selection{Database: "mart", Schemas: []string{""}}, Objects: objects(facts)})
	mart = must(mart.SetLinks([]catalog.Ref{facts}, []catalog.Links{links}, mart))

	decodes := s.DetailDecodes()
	incoming := must(s.With(mart.WithLinksStatus(metacache.LinksFailed, "timeout")).Incoming(orders))
	if by := incoming.ReferencedBy; len(by) != 2 || by[0].From != facts || by[1].From != audits || !slices.Equal(incoming.UsedBy, []catalog.Ref{facts}) {
		t.Errorf("incoming %+v", incoming)
	}
	if incoming.LinksState.Status != metacache.LinksFailed || must(s.With(mart.WithCompleteLinks(noon)).Incoming(orders)).LinksState.Status != metacache.LinksComplete {
		t.Error("the group must be complete just when every slice is")
	}
	if len(must(s.Links(orders)).ForeignKeys) != 1 || s.DetailDecodes() != decodes {
		t.Error("references must come from the slices alone")
	}
}

func TestACheckpointNeverTakesThePlaceOfACompleteSnapshot(t *testing.T) {
	whole, checkpoint := complete(shopObjects()...), listed("public")
	if checkpoint.Complete() || !checkpoint.FallBackTo(whole).Complete() {
		t.Error("the checkpoint won")
	}
	wantObjects(t, complete(fake.Object(orders)).FallBackTo(whole).Database("shop"), orders)
}

func TestOnlyADatabaseWithEveryLayerFinishes(t *testing.T) {
	d := listed("public").Database("shop")
	public := selection([]string{"public"})
	reading := metacache.Reading{Asked: []catalog.Ref{big}, Found: []catalog.Details{{Ref: big, Error: "no such table: lost"}}}
	for _, step := range []func(){
		func() {
			d = merge(d, metacache.Listing{Selection: public, Objects: objects(big), Lists: metacache.ObjectList})
		},
		func() { d = merge(d, metacache.Listing{Selection: public, Lists: metacache.RoutineList}) },
		func() { d = must(d.FillDetails(reading)) },
	} {
		if d.Finish(noon).Complete() || d.Finish(noon).Freshness(noon, ttl) != metacache.Incomplete {
			t.Fatalf("complete too early: %+v", d.Outline)
		}
		step()
	}
	if !d.Finish(noon).Complete() {
		t.Error("an object that the engine cannot describe must count, with its error")
	}
}

func TestColumnsKeepEveryNameAndShapeThroughPacking(t *testing.T) {
	names := rapid.OneOf(rapid.StringMatching(`[ab_]{0,5}`), rapid.String(), rapid.Just("\xff_\x00"))
	columns := rapid.Custom(func(t *rapid.T) catalog.Column {
		return catalog.Column{Name: names.Draw(t, "name"), Type: names.Draw(t, "type"), Nullable: rapid.Bool().Draw(t, "nullable")}
	})
	seeded.Check(t, func(t *rapid.T) {
		want := map[catalog.Ref][]catalog.Column{}
		var tables []catalog.Description
		for _, ref := range []catalog.Ref{audits, customers, orders} {
			want[ref] = rapid.SliceOf(columns).Draw(t, "columns")
			tables = append(tables, catalog.Description{Object: catalog.Object{Ref: ref}, Details: catalog.Details{Columns: want[ref]}})
		}
		s := complete(tables...)
		must(0, s.Database("shop").ScanColumnNames(func(row *metacache.ColumnNames) error {
			isSame := func(a *metacache.ColumnName, b catalog.Column) bool { return a.Name == b.Name && a.Type == b.Type }
			if got := must(s.Details(row.Ref)).Columns; !slices.Equal(got, want[row.Ref]) || !slices.EqualFunc(row.Columns, got, isSame) {
				t.Fatalf("%v has %v and %v", row.Ref, got, row.Columns)
			}
			return nil
		}))
	})
}
