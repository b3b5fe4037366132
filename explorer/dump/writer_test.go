package dump

import (
	"bytes"
	"encoding/json"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"schematree/dialects/catalog"
	"schematree/dialects/dialecttest/seeded"

	"schematree/dialects/snapshot"
)

func TestADumpsLayoutChangesNoValue(t *testing.T) {
	text := rapid.StringOf(rapid.RuneFrom([]rune("a\"\\{}[],: \n\u009b品")))
	seeded.Check(t, func(t *rapid.T) {
		details := catalog.Details{Labels: rapid.SliceOfN(text, 1, 3).Draw(t, "labels")}
		for _, name := range details.Labels {
			details.Indexes = append(details.Indexes, catalog.Index{Name: name, Parts: []catalog.IndexPart{{Column: name}, {Expression: name}}})
		}
		var out bytes.Buffer
		w := newWriter(&out)
		w.open(snapshot.Namespace{}, "objects")
		w.record(details)
		w.record(details)
		w.close()
		if err := w.finish(); err != nil {
			t.Fatal(err)
		}
		var got struct{ Objects []catalog.Details }
		if err := json.Unmarshal(out.Bytes(), &got); err != nil || !reflect.DeepEqual(got.Objects, []catalog.Details{details, details}) {
			t.Fatalf("%v in %s", err, &out)
		}
	})
}
