package catalog

import (
	"cmp"
	"slices"
)

// Permissions says who owns an object or a schema, and who else may use it. Here and
// in policies a role is written as in SQL, so that PUBLIC is no role's name.
type Permissions struct {
	// Owner holds every privilege, but for those that Grants revoke.
	Owner string `cbor:"18,keyasint,omitempty" json:"owner,omitempty"`
	// Grants are in the engine's order, in which they can be made again.
	Grants []Grant `cbor:"19,keyasint,omitempty" json:"grants,omitempty"`
}

// Everyone is the grantee that stands for every role.
const Everyone = "PUBLIC"

// AllPrivileges stands alone for all that the engine has for such an object.
const AllPrivileges = "ALL"

// Grant is some privileges of one role.
type Grant struct {
	To string `cbor:"1,keyasint,omitempty" json:"to"`
	// Privileges are SQL's words, such as SELECT.
	Privileges []string `cbor:"2,keyasint,omitempty" json:"privileges"`
	// Column is empty for a grant on the whole object.
	Column string `cbor:"3,keyasint,omitempty" json:"column,omitempty"`
	// Grantable says that the role may pass the privileges on.
	Grantable bool `cbor:"4,keyasint,omitempty" json:"grantable,omitempty"`
	// By is the grantor, unless that is the owner.
	By string `cbor:"5,keyasint,omitempty" json:"by,omitempty"`
	// Revoked says that the role lacks privileges that it has on a new object.
	Revoked bool `cbor:"6,keyasint,omitempty" json:"revoked,omitempty"`
	// Implied grants hold, but are not in the engine's own dump of the schema, and so in no
	// DDL or diff. They come with a new object, or belong to the server's accounts.
	Implied bool `cbor:"7,keyasint,omitempty" json:"implied,omitempty"`
}

// CompareGrants is an order that depends on their content alone.
func CompareGrants(a, b Grant) int {
	rank := func(g Grant) (rank int) {
		for i, isSet := range []bool{g.Grantable, g.Implied, g.Revoked} {
			if isSet {
				rank |= 1 << i
			}
		}
		return rank
	}
	return cmp.Or(cmp.Compare(a.Column, b.Column), cmp.Compare(a.To, b.To), cmp.Compare(a.By, b.By),
		cmp.Compare(rank(a), rank(b)), slices.Compare(a.Privileges, b.Privileges))
}

// Sorted returns p with its grants in an order that depends on their content alone.
func (p Permissions) Sorted() Permissions {
	p.Grants = slices.SortedFunc(slices.Values(p.Grants), CompareGrants)
	return p
}

// InGrantingOrder returns sorted grants in an order in which they can be made again: each after those that allow its grantor to.
func (p Permissions) InGrantingOrder() Permissions {
	var made []Grant
	lacksRight := func(g Grant) bool {
		return g.By != "" && slices.ContainsFunc(g.Privileges, func(privilege string) bool {
			return !slices.ContainsFunc(made, func(right Grant) bool {
				covers := slices.Contains(right.Privileges, privilege) || slices.Contains(right.Privileges, AllPrivileges)
				return right.To == g.By && right.Grantable && covers && (right.Column == "" || right.Column == g.Column)
			})
		})
	}
	waiting := slices.Clone(p.Grants)
	take := func(isDue func(Grant) bool) (tookAny bool) {
		before := len(waiting)
		waiting = slices.DeleteFunc(waiting, func(g Grant) bool {
			if !isDue(g) {
				return false
			}
			made = append(made, g)
			return true
		})
		return len(waiting) < before
	}
	take(func(g Grant) bool { return g.Revoked })
	for hasMore := true; hasMore; {
		hasMore = take(func(g Grant) bool { return !lacksRight(g) })
	}
	return Permissions{p.Owner, append(made, waiting...)}
}

// Stated returns p with only the grants that a statement of the schema makes.
func (p Permissions) Stated() Permissions {
	var stated []Grant
	for _, grant := range p.Grants {
		if !grant.Implied {
			stated = append(stated, grant)
		}
	}
	return Permissions{p.Owner, stated}
}
