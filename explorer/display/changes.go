package display

import (
	"strings"

	"github.com/dustin/go-humanize"

	"schematree/metacache"
)

// Changes is a line such as "2 tables changed, 1 dropped".
func Changes(tallies []metacache.Tally) string {
	parts := make([]string, len(tallies))
	for i, tally := range tallies {
		amount := Count(tally.Count, tally.Noun)
		if i > 0 && tallies[i-1].Noun == tally.Noun {
			amount = humanize.Comma(int64(tally.Count))
		}
		parts[i] = amount + " " + string(tally.Type)
	}
	return strings.Join(parts, ", ")
}
