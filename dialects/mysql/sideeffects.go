package mysql

import (
	"context"
	"maps"
	"regexp"
	"slices"
	"strings"

	"schematree/dialects"
	"schematree/dialects/catalog"
)

// These match plain text, since information_schema garbles the quotes in a routine's body.
var (
	// sideEffect is one that a function may run in a read-only session, and that outlives it.
	sideEffect = regexp.MustCompile(`(?i)\binto\s+(outfile|dumpfile)\b|\bkill\s|(\bset|,)\s*(@@)?(global|persist|persist_only)[\s.]+[^\s=,]+\s*:?=`)
	word       = regexp.MustCompile(`[\pL\pN_$]+`)
	quotedName = regexp.MustCompile("`(?:[^`]|``)+`")
)

// refuseSideEffects fails if a view may reach a routine that sets a global
// variable, writes a file or ends a session. It follows every word that may be a
// name, through all the text that the user can see.
func (r *reader) refuseSideEffects(ctx context.Context, view catalog.Ref) error {
	words := map[string]bool{view.Database: true, view.Name: true}
	var name, text, culprit string
	follow := func() {
		for _, bare := range word.FindAllString(text, -1) {
			words[bare] = true
		}
		for _, quoted := range quotedName.FindAllString(text, -1) {
			inside, _, _ := catalog.CutQuoted(quoted)
			words[inside] = true
		}
	}
	for known := 0; known < len(words) && culprit == ""; {
		known = len(words)
		among := strings.NewReplacer("?", literals(slices.Sorted(maps.Keys(words))))
		err := r.run(ctx, batch{database: view.Database},
			statement{sql: among.Replace(query("named_views")), dest: []any{&text}, row: follow},
			statement{sql: among.Replace(query("named_routines")), dest: []any{&name, &text}, row: func() {
				follow()
				if sideEffect.MatchString(text) {
					culprit = name
				}
			}})
		if err != nil {
			return err
		}
	}
	if culprit != "" {
		return dialects.NewError(dialects.Failed, "it may call "+policy.Quote(culprit)+", which sets a global variable, writes a file or ends a session, so it has no preview", "")
	}
	return nil
}
