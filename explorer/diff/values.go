package diff

import (
	"strconv"
	"strings"

	"schematree/dialects/catalog"
)

// value is one comparable fact of an object or a part. The functions below list
// every field of the catalog's model, each in a fixed order.
type value struct {
	name, text string
	form       form
}

type form uint8

const (
	plainText form = iota
	// sqlText may name the database that it is in.
	sqlText
	flag
)

func plain(name, text string) value { return value{name, text, plainText} }
func sql(name, text string) value   { return value{name, text, sqlText} }
func is(name string, set bool) value {
	return value{name, strconv.FormatBool(set), flag}
}

func (v value) isEmpty() bool {
	return v.text == "" || v == is(v.name, false)
}

func fieldsOf[T any](p *pairing, values func(*side, *T) []value, a, b *T) (fields []Field) {
	after := values(p.after, b)
	for i, old := range values(p.before, a) {
		current := after[i]
		if old.text == current.text {
			continue
		}
		if old.form != sqlText || !p.sameSQL(old.text, current.text) {
			fields = append(fields, Field{old.name, old.text, current.text})
		}
	}
	return fields
}

func listingValues(s *side, o *catalog.Object) []value {
	parent := ""
	if o.Parent != nil {
		parent = s.relation(*o.Parent)
	}
	return []value{plain("comment", o.Comment), plain("parent", parent), plain("extension", o.Extension)}
}

func schemaValues(_ *side, s *catalog.Schema) []value {
	return []value{plain("comment", s.Comment), plain(ownerField, s.Owner), plain("extension", s.Extension)}
}

const ownerField = "owner"

func detailValues(s *side, d *catalog.Details) []value {
	parents := make([]string, len(d.Inherits))
	for i, parent := range d.Inherits {
		parents[i] = s.relation(parent)
	}
	return []value{
		plain("error", d.Error),
		plain(ownerField, d.Owner),
		plain("primary_key", s.policy.QuoteList(d.PrimaryKey)),
		sql("returns", d.Returns),
		sql("partition_key", d.PartitionKey),
		sql("partition_bound", d.PartitionBound),
		plain("distribution_key", s.policy.QuoteList(d.DistributionKey)),
		plain("inherits", strings.Join(parents, ", ")),
		sql("definition", d.Definition),
	}
}

func columnValues(_ *side, c *catalog.Column) []value {
	return []value{
		sql("type", c.Type),
		is("nullable", c.Nullable),
		sql("default", c.Default),
		plain("identity", string(c.Identity)),
		sql("generated", c.Generated),
		is("stored", c.Stored),
		sql("collation", c.Collation),
		sql("extra", c.Extra),
		is("inherited", c.Inherited),
		plain("comment", c.Comment),
	}
}

func constraintValues(s *side, c *catalog.Constraint) []value {
	return []value{
		plain("kind", string(c.Kind)),
		plain("columns", s.policy.QuoteList(c.Columns)),
		sql("definition", c.Definition),
		is("inherited", c.Inherited),
		plain("comment", c.Comment),
	}
}

func indexValues(s *side, index *catalog.Index) []value {
	parts := make([]string, len(index.Parts))
	for i, part := range index.Parts {
		if part.Column != "" {
			parts[i] = s.policy.Quote(part.Column)
		}
		if part.Expression != "" {
			parts[i] += "(" + part.Expression + ")"
		}
		if part.Length > 0 {
			parts[i] += "(" + strconv.Itoa(part.Length) + ")"
		}
		if part.Descending {
			parts[i] += " desc"
		}
	}
	return []value{
		sql("parts", strings.Join(parts, ", ")),
		plain("include", s.policy.QuoteList(index.Include)),
		is("unique", index.Unique),
		is("primary", index.Primary),
		plain("method", index.Method),
		sql("predicate", index.Predicate),
		is("implied", index.Implied),
		is("invalid", index.Invalid),
		sql("extra", index.Extra),
		sql("definition", index.Definition),
		plain("comment", index.Comment),
	}
}

func triggerValues(_ *side, t *catalog.Trigger) []value {
	options := make([]string, len(t.Options))
	for i, option := range t.Options {
		options[i] = string(option.Name) + " = " + option.Value
	}
	return []value{
		sql("fires", t.Fires),
		is("disabled", t.Disabled),
		is("inherited", t.Inherited),
		plain(ownerField, t.Owner),
		plain("options", strings.Join(options, "\n")),
		sql("definition", t.Definition),
		plain("comment", t.Comment),
	}
}

func policyValues(_ *side, policy *catalog.RowPolicy) []value {
	return []value{
		plain("command", policy.Command),
		is("restrictive", policy.Restrictive),
		plain("roles", strings.Join(policy.Roles, ", ")),
		sql("using", policy.Using),
		sql("check", policy.Check),
		plain("comment", policy.Comment),
	}
}

func ruleValues(_ *side, rule *catalog.Rule) []value {
	return []value{
		plain("fires", rule.Fires),
		is("disabled", rule.Disabled),
		sql("definition", rule.Definition),
		plain("comment", rule.Comment),
	}
}

func grantValues(_ *side, g *catalog.Grant) []value {
	return []value{
		plain("to", g.To),
		plain("privileges", strings.Join(g.Privileges, ", ")),
		plain("column", g.Column),
		is("grantable", g.Grantable),
		plain("by", g.By),
		is("revoked", g.Revoked),
	}
}

func keyValues(s *side, key *catalog.ForeignKey) []value {
	return []value{
		plain("columns", s.policy.QuoteList(key.Columns)),
		plain("target", s.relation(key.Target)),
		plain("target_columns", s.policy.QuoteList(key.TargetColumns)),
		plain("on_delete", string(key.OnDelete)),
		plain("on_delete_columns", s.policy.QuoteList(key.OnDeleteColumns)),
		plain("on_update", string(key.OnUpdate)),
		is("deferrable", key.Deferrable),
		is("initially_deferred", key.Deferred),
		is("match_full", key.MatchFull),
		is("not_valid", key.NotValid),
		is("not_enforced", key.NotEnforced),
		is("period", key.Period),
		plain("comment", key.Comment),
	}
}

func optionValues(_ *side, option *catalog.Option) []value {
	return []value{sql("value", option.Value)}
}

func noValues[T any](*side, *T) []value {
	return nil
}
