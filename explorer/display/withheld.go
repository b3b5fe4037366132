package display

import (
	"strings"

	"schematree/dialects/catalog"
)

// PartlyWithheld is said of an object of which the role may see only some.
const PartlyWithheld = "this user may not see all of it"

// Omitted is said of an object that has something which is never read.
func Omitted(details *catalog.Details) string {
	return "schematree never reads " + Inline(details.Omitted)
}

// Withheld is a line for each withholding: "routines may be missing: the role may not read
// pg_proc". All that an earlier release did not read is one line.
func Withheld(withheld catalog.Withholdings) (lines []string) {
	var notCovered []string
	for _, w := range withheld {
		if w.Cause == catalog.NotCovered {
			notCovered = append(notCovered, string(w.Aspect))
			continue
		}
		line := Line(string(w.Aspect)) + " may be missing"
		if w.Aspect == catalog.AspectMarkers {
			line = "every check is a full read"
		}
		if w.Cause != "" {
			line += ": " + Inline(w.Cause)
		}
		lines = append(lines, line)
	}
	if len(notCovered) > 0 {
		lines = append(lines, "the release that read it did not look for "+Line(strings.Join(notCovered, ", ")))
	}
	return lines
}
