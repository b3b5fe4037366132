package sqlite

import (
	"strings"

	"schematree/dialects"
	"schematree/dialects/catalog"
	"schematree/dialects/sqltext"
)

// dropEffect rests on DROP COLUMN cutting out the column's definition, and then
// resolving the names that the schema reads. Other drops check nothing.
func dropEffect(d dialects.Dependency) dialects.Effect {
	switch {
	case d.IsBeside():
		return dialects.Unaffected
	case d.Role == dialects.AsParent:
		return dialects.Dropped
	case d.Role == dialects.InTriggerEvent:
		return dialects.Mentions
	case d.Column == "", d.On.Ref.Kind != catalog.Table, d.Role == dialects.AsKeyTarget, d.Role == dialects.InDefinition, d.IsAssigned:
		return dialects.Breaks
	case isInColumnDefinition(d):
		return dialects.Dropped
	case d.MayBeString:
		// With the column gone the name is taken for a string, and gives wrong results.
		return dialects.Breaks
	default:
		return dialects.Blocks
	}
}

func isInColumnDefinition(d dialects.Dependency) bool {
	definitions, _ := sqltext.Tokenize(policy, d.On.Definition).Group()
	for definition := range definitions.Items() {
		if !policy.Matches(definition.At(0).Ident(), d.Column) {
			continue
		}
		check := strings.TrimSuffix(strings.TrimPrefix(d.Text, "CHECK ("), ")")
		return d.Role == dialects.InCheck && strings.Contains(definition.Source(d.On.Definition), check) ||
			d.Role == dialects.InForeignKey && len(d.Columns) == 1 && definition.Index("references") < len(definition)
	}
	return false
}
