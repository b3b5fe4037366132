package catalog

import "testing"

func TestAnUnknownKindIsAPlainMemberOfItsSchema(t *testing.T) {
	const kind Kind = "row_filter"
	if kind.IsRelation() || kind.IsView() || kind.IsRoutine() || kind.IsDatabaseLevel() || kind.Heading() != "Row filters" {
		t.Errorf("got %+v under %q", *kind.row(), kind.Heading())
	}
}

func TestEachKindHasOneWholeRow(t *testing.T) {
	for i := range kinds {
		row := &kinds[i]
		isPlaced := row.level == LevelSchema || row.level == LevelDatabase && row.class == classOther
		if row.kind.row() != row || row.plural == "" || !isPlaced {
			t.Errorf("the row %+v is a second one, lacks a plural, or has a level that its class cannot have", *row)
		}
	}
}
