package display_test

import (
	"slices"
	"testing"

	"schematree/dialects/catalog"
	"schematree/explorer/display"
)

func TestWhatAnEarlierReleaseDidNotReadIsOneShortLine(t *testing.T) {
	for want, coverage := range map[string]catalog.Coverage{
		"grants, casts": {"casts", "grants"},
		"owners, grants, extensions and 3 other things": {"casts", "collations", "extensions", "grants", "owners", "settings"},
	} {
		got := display.Withheld(catalog.Coverage{}.Lacking(coverage))
		if !slices.Equal(got, []string{"the release that read it did not look for " + want}) {
			t.Errorf("got %q, want it to end in %q", got, want)
		}
	}
}
