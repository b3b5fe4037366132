package catalog

import (
	"regexp"
	"slices"
	"strings"
)

// RowPolicy is a row security policy of a table.
type RowPolicy struct {
	Name string `cbor:"1,keyasint,omitempty" json:"name"`
	// Command is "all", "select", "insert", "update" or "delete".
	Command     string `cbor:"2,keyasint,omitempty" json:"command"`
	Restrictive bool   `cbor:"3,keyasint,omitempty" json:"restrictive,omitempty"`
	// Roles are sorted, and empty if the policy is for everyone.
	Roles []string `cbor:"4,keyasint,omitempty" json:"roles,omitempty"`
	// Using and Check are SQL expressions.
	Using   string `cbor:"5,keyasint,omitempty" json:"using,omitempty"`
	Check   string `cbor:"6,keyasint,omitempty" json:"check,omitempty"`
	Comment string `cbor:"7,keyasint,omitempty" json:"comment,omitempty"`
}

// RowSecurity is the option of a table whose policies are in force.
const RowSecurity OptionName = "row security"

// Rule is a rewrite rule of a table or view.
type Rule struct {
	Name string `cbor:"1,keyasint,omitempty" json:"name"`
	// Fires says when, such as "instead of insert".
	Fires string `cbor:"2,keyasint,omitempty" json:"fires,omitempty"`
	// Definition is the CREATE statement.
	Definition string `cbor:"3,keyasint,omitempty" json:"definition,omitempty"`
	Disabled   bool   `cbor:"4,keyasint,omitempty" json:"disabled,omitempty"`
	Comment    string `cbor:"5,keyasint,omitempty" json:"comment,omitempty"`
}

// The first release stored policies and rules as options, with these names and values.
const storedRole = `(?:"(?:[^"]|"")*"|[^", ]+)`

var (
	storedName   = regexp.MustCompile(`^(policy|rule) (` + storedRole + `)$`)
	storedRoles  = regexp.MustCompile(storedRole)
	storedPolicy = regexp.MustCompile(`(?s)^(AS RESTRICTIVE )?FOR (\w+)(?: TO (` + storedRole + `(?:, ` + storedRole + `)*))?` +
		`(?: USING \((.*?)\))?(?: WITH CHECK \((.*)\))?$`)
	storedRule = regexp.MustCompile(`(?s)^(.*? AS\s+ON (\w+) TO .*? DO ( ?INSTEAD)?.*?);?(\n\nALTER TABLE [^\n]* DISABLE RULE [^\n]*)?$`)
)

// Upgrade turns the policies and rules of the first release's details into typed parts.
func (d *Details) Upgrade() {
	d.Options = slices.DeleteFunc(d.Options, func(option Option) bool {
		if !strings.HasPrefix(string(option.Name), "policy ") && !strings.HasPrefix(string(option.Name), "rule ") {
			return false
		}
		named := storedName.FindStringSubmatch(string(option.Name))
		if named == nil {
			return false
		}
		name := named[2]
		if name[0] == '"' {
			name, _, _ = CutQuoted(name)
		}
		// A lock may have left the value empty.
		if named[1] == "policy" {
			d.Policies = append(d.Policies, upgradedPolicy(name, option.Value))
		} else {
			d.Rules = append(d.Rules, upgradedRule(name, option.Value))
		}
		return true
	})
	if len(d.Options) == 0 {
		d.Options = nil
	}
}

func upgradedPolicy(name, clauses string) RowPolicy {
	policy := RowPolicy{Name: name}
	if parts := storedPolicy.FindStringSubmatch(clauses); parts != nil {
		policy.Restrictive, policy.Command, policy.Roles = parts[1] != "", Lower(parts[2]), storedRoles.FindAllString(parts[3], -1)
		policy.Using, policy.Check = parts[4], parts[5]
	}
	return policy
}

func upgradedRule(name, statements string) Rule {
	rule := Rule{Name: name, Definition: statements}
	if parts := storedRule.FindStringSubmatch(statements); parts != nil {
		rule.Definition, rule.Fires, rule.Disabled = parts[1], RuleFires(Lower(parts[2]), parts[3] != ""), parts[4] != ""
	}
	return rule
}

// RuleFires is a Rule's Fires for an event such as "insert".
func RuleFires(event string, isInstead bool) string {
	if isInstead {
		return "instead of " + event
	}
	return "also on " + event
}
