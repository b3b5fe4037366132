package display

import "schematree/dialects/catalog"

// PartlyWithheld is said of an object of which the role may see only some.
const PartlyWithheld = "this user may not see all of it"

// Withheld is a line for each withholding: "routines may be missing: the role may not read pg_proc".
func Withheld(withheld catalog.Withholdings) []string {
	lines := make([]string, len(withheld))
	for i, w := range withheld {
		lines[i] = Line(string(w.Aspect)) + " may be missing"
		if w.Aspect == catalog.AspectMarkers {
			lines[i] = "every check is a full read"
		}
		if w.Cause != "" {
			lines[i] += ": " + Inline(w.Cause)
		}
	}
	return lines
}
