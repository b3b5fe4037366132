package display_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/seeded"
	"schematree/explorer/display"
	"schematree/metacache"
)

func TestNoTextCanDriveATerminal(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "9b", "\x00", "品", " ", "\n", "\r", "\t", "\x1b", "\x7f", "\u009b", "\x9b", "\u202e", "\u061c", "\ufffd", `"`, `\`})
	seeded.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), "")
		escaped, _ := display.JSON(catalog.OptionName(text))
		for _, line := range append(display.Lines(text), display.Line(text), display.Inline(text), string(escaped)) {
			if !utf8.ValidString(line) || strings.ContainsFunc(line, func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
				t.Fatalf("%q became %q", text, line)
			}
		}
		var got string
		isPlain := utf8.ValidString(text) && !strings.Contains(text, "\x00")
		if json.Unmarshal(escaped, &got) != nil || catalog.UnescapeBytes(got) != text || isPlain && got != text {
			t.Fatalf("%s does not mean %q", escaped, text)
		}
	})
}

func TestColumnsCarryTheirKeysAndNotes(t *testing.T) {
	ref := catalog.Ref{Database: "shop", Schema: "public", Kind: catalog.Table, Name: "items"}
	details := catalog.Details{
		Columns: []catalog.Column{
			{Name: "id", Identity: catalog.IdentityAlways}, {Name: "code", Default: "'new'", Nullable: true},
			{Name: "slot"}, {Name: "twice", Generated: "id\n  * 2"},
		},
		PrimaryKey: []string{"id"},
		Indexes: []catalog.Index{
			{Unique: true, Parts: []catalog.IndexPart{{Column: "id"}}},
			{Unique: true, Parts: []catalog.IndexPart{{Column: "code"}}},
			{Unique: true, Parts: []catalog.IndexPart{{Column: "twice"}}, Predicate: "id > 0"},
		},
	}
	links := catalog.Links{Ref: ref, ForeignKeys: []catalog.ForeignKey{{
		Columns: []string{"slot", "id"}, TargetColumns: []string{"s", "i"}, Target: catalog.Relation{Database: "shop", Schema: "depot", Name: "bins"},
	}}}
	var got []string
	for _, column := range display.Columns(&details, links) {
		got = append(got, column.Keys.String()+"|"+column.Remarks())
	}
	want := []string{"PK FK|→ depot.bins.i, identity", "UQ|null, default 'new'", "FK|→ depot.bins.s", "|generated as id * 2"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestWording(t *testing.T) {
	now := time.Now()
	from := catalog.Ref{Database: "shop", Schema: "public", Name: "orders"}
	index := display.Index(catalog.Index{
		Parts: []catalog.IndexPart{{Expression: "n % 2"}, {Column: "t", Descending: true}}, Unique: true, Method: "btree", Include: []string{"x"}, Predicate: "n > 1",
	})
	key := catalog.ForeignKey{OnDelete: catalog.SetNull, OnDeleteColumns: []string{"a"}, Deferrable: true, Deferred: true}
	for _, test := range []struct{ got, want string }{
		{display.ShortName(catalog.Relation{Database: "shop", Schema: "public", Name: "t"}, from), "t"},
		{display.ShortName(catalog.Relation{Database: "crm", Schema: "public", Name: "t"}, from), "crm.public.t"},
		{display.ShortName(catalog.Relation{Database: "crm", Name: "t"}, catalog.Ref{Database: "shop"}), "crm.t"},
		{display.Name(catalog.Ref{Kind: catalog.Procedure, Name: "rest"}), "rest()"},
		{index.Text + " " + index.Remarks(), "(n % 2, t desc) unique, include (x), where n > 1"},
		{display.List(display.KeyNotes(key)), "on delete set null (a), deferred"},
		{display.Constraint(catalog.Constraint{Kind: catalog.Unique, Columns: []string{"a", "b"}}).Text, "UNIQUE (a, b)"},
		{display.Constraint(catalog.Constraint{Kind: catalog.Check, Columns: []string{"n"}}).Text, "CHECK on n"},
		{display.LinksState(metacache.LinksState{Status: metacache.LinksComplete}, now), ""},
		{display.LinksState(metacache.LinksState{Status: metacache.LinksFailed, Cause: "timeout", ReadAt: now.Add(-3 * time.Hour)}, now), "relationships could not be read: timeout (last read 3h ago)"},
		{display.Rows(1_234_567), "~1.2M rows"},
		{display.Age(-time.Second), "0s"},
		{display.Age(72 * time.Hour), "3d"},
	} {
		if test.got != test.want {
			t.Errorf("got %q, want %q", test.got, test.want)
		}
	}
}

func TestBriefColumnsShortenOnlyWhatGoesWithoutSaying(t *testing.T) {
	for column, want := range map[[2]string]string{
		{"character varying(45)[]", ""}:                               "varchar(45)[] ",
		{"timestamp(3) with time zone", "now()"}:                      "timestamptz(3) default now()",
		{"TIME WITHOUT TIME ZONE", ""}:                                "TIME ",
		{"character(2)", "'a''::b'::bpchar"}:                          "char(2) default 'a''::b'::bpchar",
		{"character varying(9)", "'new'::character varying"}:          "varchar(9) default 'new'",
		{"text", "'a'::text || 'b'::text"}:                            "text default 'a'::text || 'b'::text",
		{"characteristic", "nextval('sales.t_c_seq'::regclass)"}:      "characteristic nextval(…)",
		{"bigint", "nextval('shared.ids'::regclass)"}:                 "bigint nextval(shared.ids)",
		{"bigint", "nextval('a'::regclass) + nextval('b'::regclass)"}: "bigint default nextval('a'::regclass) + nextval('b'::regclass)",
	} {
		details := &catalog.Details{Ref: catalog.Ref{Schema: "sales", Name: "t"}, Columns: []catalog.Column{{Name: "c", Type: column[0], Default: column[1]}}}
		if got := display.BriefColumns(details, catalog.Links{})[0]; got.Type+" "+got.Remarks() != want {
			t.Errorf("%q is %q %q, not %q", column, got.Type, got.Remarks(), want)
		}
	}
}
