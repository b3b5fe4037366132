package postgres

import (
	"slices"
	"strings"

	"schematree/dialects"
	"schematree/dialects/catalog"
)

var dropRules = dialects.DropRules{
	Effect: dropEffect,
	Options: map[catalog.OptionName]dialects.Role{
		optionBaseType: dialects.AsType,
		optionOfType:   dialects.AsType,
		optionDefault:  dialects.InDefault,
		optionSettings: dialects.InDefinition,
		optionOwnedBy:  dialects.AsOwner,
	},
	PrintedPath: []catalog.Ident{catalog.Exactly(publicSchema)},
	BuiltIn: catalog.NewWords(`bit bool boolean box character cidr circle date inet integer interval json line money name numeric path point
		polygon real record text time timestamp trigger uuid void xml
		abs age array_agg avg ceil concat count date_part date_trunc floor format left length log lower max min mod now position power
		random regexp_match regexp_matches regexp_replace replace right round split_part string_agg strpos substr substring sum to_char
		to_date to_json to_jsonb translate trunc unnest upper
		= <> < <= > >= + - * / % ^ || & | # ~ ~* !~ !~* ~~ ~~* !~~ !~~* && @> <@ @@ -> ->> #> #>> ? ?| ?& << >> <->`),
}

// release is the server's major version.
func (r *reader) release() string {
	if r.conn == nil {
		return ""
	}
	major, _, _ := strings.Cut(r.conn.ParameterStatus("server_version"), ".")
	return major
}

// dropEffect follows pg_depend, where a dependency is automatic or else blocks.
func dropEffect(d dialects.Dependency) dialects.Effect {
	if d.IsBeside() {
		return dialects.Unaffected
	}
	isOfRows := d.On.Ref.Kind.IsRelation()
	switch d.Role {
	case dialects.AsOnlyColumn:
		return dialects.Unaffected
	case dialects.InQuotedBody:
		return dialects.Breaks
	case dialects.AsParent, dialects.AsOwner, dialects.InGrant:
		return dialects.Dropped
	case dialects.AsAncestor:
		return droppedIf(d.Column != "")
	case dialects.InKey, dialects.InCheck, dialects.InIndex, dialects.InIndexExpression, dialects.InForeignKey:
		return droppedIf(d.IsOwn)
	case dialects.InExclusion:
		// For a column in its expression or predicate only its index would go, which cannot go alone.
		return droppedIf(d.IsOwn && slices.ContainsFunc(d.On.Constraints, func(c catalog.Constraint) bool {
			return (c.Definition == d.Text || d.Text == "") && slices.Contains(c.Columns, d.Column)
		}))
	case dialects.InGenerated:
		if d.Release == "" {
			return dialects.Mentions
		}
		return droppedIf(d.Release == "13" || d.Release == "14")
	case dialects.InDefinition:
		return droppedIf(d.By == catalog.Statistics && isOfRows || d.By == catalog.Publication && isOfRows && d.Column == "")
	default:
		return dialects.Blocks
	}
}

func droppedIf(isAutomatic bool) dialects.Effect {
	if isAutomatic {
		return dialects.Dropped
	}
	return dialects.Blocks
}
