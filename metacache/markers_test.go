package metacache_test

import (
	"testing"
	"time"

	"schematree/dialects/catalog"
	"schematree/metacache"
)

// marked lists one view under a marker, without its details.
func marked(marker catalog.Marker) *metacache.Database {
	listing := metacache.Listing{Selection: selection([]string{"public"}), Objects: objects(big), Lists: metacache.BothLists}
	d, _, err := listed("public").Database("shop").MergeObjects(listing, metacache.ObjectMarkers{big: marker})
	return must(d, err)
}

func treeOf(marker catalog.Marker) *metacache.MarkerTree {
	return metacache.NewMarkerTree(catalog.Markers{Version: catalog.DatabaseVersion{Marker: 100 + marker}, Objects: []catalog.Object{{Ref: big, Marker: marker}}})
}

func detailsUnder(marker catalog.Marker) metacache.Reading {
	return metacache.Reading{Asked: []catalog.Ref{big}, Found: []catalog.Details{{Ref: big, Marker: marker}}}
}

func TestAMarkerCoversOnlyWhatWasReadUnderIt(t *testing.T) {
	refs := []catalog.Ref{big}
	for _, read := range []struct {
		details, links catalog.Marker
		wantLacking    int
	}{{8, 8, 0}, {7, 8, 1}, {0, 8, 1}, {8, 7, 1}, {8, 0, 1}} {
		d := must(marked(8).FillDetails(detailsUnder(read.details)))
		d = must(d.SetLinks(refs, []catalog.Links{{Ref: big, Marker: read.links}}, d))
		if lacking := must(d.Lacking(refs, treeOf(8).ByObject)); len(lacking) != read.wantLacking {
			t.Errorf("after %+v, marker 8 leaves %v to be read", read, lacking)
		}
	}
}

func TestAnObjectWithoutAMarkerIsAlwaysOutdated(t *testing.T) {
	for marker, want := range map[catalog.Marker]int{0: 1, 7: 0} {
		if outdated := marked(marker).OutdatedSchemas(treeOf(marker), metacache.ObjectList); len(outdated) != want {
			t.Errorf("under marker %d, %v are outdated", marker, outdated)
		}
	}
}

func TestACheckUnderAnotherMarkerChangesNothing(t *testing.T) {
	s := listed("public").With(must(must(marked(7).FillDetails(detailsUnder(7))).Finish(noon).SetVersionIfCurrent(treeOf(7))))
	d, later := s.Database("shop"), noon.Add(time.Hour)
	if other := s.MarkChecked("shop", treeOf(8).Version, later).Database("shop"); other.Version != d.Version || !other.CheckedAt.Equal(noon) {
		t.Errorf("confirmed by another marker: %+v", other.Outline)
	}
	if same := s.MarkChecked("shop", treeOf(7).Version, later).Database("shop"); !same.CheckedAt.Equal(later) {
		t.Errorf("not confirmed by its own marker: %+v", same.Outline)
	}
}
