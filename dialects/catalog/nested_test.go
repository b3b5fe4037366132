package catalog_test

import (
	"slices"
	"testing"

	"schematree/dialects/catalog"
)

func TestATypeGivesItsNestedFields(t *testing.T) {
	for dataType, want := range map[string][]string{
		"DECIMAL(5,2)":                {"DECIMAL(5,2)"},
		"MAP(VARCHAR, INTEGER[])":     {"MAP(VARCHAR, INTEGER[])"},
		"STRUCT(INTEGER, VARCHAR)":    {"STRUCT(INTEGER, VARCHAR)"},
		`STRUCT(a INTEGER, "b`:        {`STRUCT(a INTEGER, "b`},
		"STRUCT(x DECIMAL(5,2)[])[3]": {"STRUCT(…)[3]", "c.x DECIMAL(5,2)[]"},
		`STRUCT("a.b, ""c)" ENUM('x)', 'it''s, '), "at" TIMESTAMP WITH TIME ZONE)`: {
			"STRUCT(…)", `c."a.b, ""c)" ENUM('x)', 'it''s, ')`, "c.at TIMESTAMP WITH TIME ZONE",
		},
		"MAP(VARCHAR, UNION(n INTEGER, s STRUCT(y DATE)[]))": {
			"MAP(VARCHAR, UNION(…))", "c.value UNION(…)", "c.value.n INTEGER", "c.value.s STRUCT(…)[]", "c.value.s.y DATE",
		},
	} {
		outline, fields := catalog.Unnest(dataType)
		got := []string{outline}
		for _, field := range fields {
			got = append(got, field.PathFrom("c")+" "+field.Type)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", dataType, got, want)
		}
	}
}

func TestTheColumnOfAFieldIsReadBackFromItsPath(t *testing.T) {
	for _, column := range []string{"who", "a.b", `"`, "a b"} {
		place := catalog.Place{Ref: catalog.Ref{Kind: catalog.Table}, PartKind: catalog.PartField, Part: catalog.Field{Path: []string{"x"}}.PathFrom(column)}
		if got := place.Column(); got != column {
			t.Errorf("got %q, want %q", got, column)
		}
	}
}

func TestATypeGivesItsLabels(t *testing.T) {
	for dataType, want := range map[string][]string{"enum('G','it''s, (')": {"G", "it's, ("}, "ENUM('a', 'b')[]": {"a", "b"}, "varchar(3)": nil} {
		if got := catalog.InlineLabels(dataType); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", dataType, got, want)
		}
	}
}
