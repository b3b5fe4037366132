package postgres

import (
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"schematree/dialects/catalog"
)

// privilegeLetters are those of an aclitem, in the order of privilegeWords.
const privilegeLetters = "rawdDxtmXUC"

var privilegeWords = []string{"SELECT", "INSERT", "UPDATE", "DELETE", "TRUNCATE", "REFERENCES", "TRIGGER", "MAINTAIN", "EXECUTE", "USAGE", "CREATE"}

// privileges has a bit for each of privilegeLetters.
type privileges uint16

func privilegesOf(letters string) (set privileges) {
	for _, letter := range letters {
		if i := strings.IndexRune(privilegeLetters, letter); i >= 0 {
			set |= 1 << i
		}
	}
	return set
}

// securable is a sort of object that has privileges, by its letter in the server's acldefault.
type securable byte

const (
	securableTable    securable = 'r'
	securableColumn   securable = 'c'
	securableSequence securable = 'S'
	securableRoutine  securable = 'f'
	securableType     securable = 'T'
	securableLanguage securable = 'l'
	securableSchema   securable = 'n'
	// securableLargeObject is met only in default privileges.
	securableLargeObject securable = 'L'
)

func securableOf(kind catalog.Kind) securable {
	switch {
	case kind == catalog.Sequence:
		return securableSequence
	case isType(kind):
		return securableType
	case kind.IsRoutine():
		return securableRoutine
	default:
		return securableTable
	}
}

// serverVersion is a major version, such as 15.
type serverVersion int

func versionOf(conn *pgconn.PgConn) serverVersion {
	text := conn.ParameterStatus("server_version")
	major, _ := strconv.Atoi(text[:min(2, len(text))])
	return serverVersion(major)
}

// all is every privilege that such an object has.
func (s securable) all(version serverVersion) privileges {
	switch s {
	case securableTable:
		return privilegesOf("rawdDxt" + when(version >= 17, "m"))
	case securableColumn:
		return privilegesOf("rawx")
	case securableSequence:
		return privilegesOf("rwU")
	case securableRoutine:
		return privilegesOf("X")
	case securableSchema:
		return privilegesOf("UC")
	case securableLargeObject:
		return privilegesOf("rw")
	default:
		return privilegesOf("U")
	}
}

// aclItem is what one role has from another. The grantee "" is everyone.
type aclItem struct {
	grantee, grantor string
	held, grantable  privileges
}

// acl is nil where the catalog has NULL, which stands for the privileges of a new object.
type acl []aclItem

// acl reads an array of aclitem.
func (r *row) acl() acl {
	isNull := len(r.values) > 0 && r.values[0] == nil
	items := r.texts()
	if isNull {
		return nil
	}
	list := make(acl, len(items))
	for i, text := range items {
		list[i] = parseACLItem(text)
	}
	return list
}

// parseACLItem reads grantee=letters/grantor, where a star marks the letter before it as grantable.
func parseACLItem(text string) (item aclItem) {
	item.grantee, text = cutRole(text)
	letters, grantor, _ := strings.Cut(strings.TrimPrefix(text, "="), "/")
	item.grantor, _ = cutRole(grantor)
	item.held = privilegesOf(letters)
	for i := 1; i < len(letters); i++ {
		if letters[i] == '*' {
			item.grantable |= privilegesOf(letters[i-1 : i])
		}
	}
	return item
}

func cutRole(text string) (role, rest string) {
	if strings.HasPrefix(text, `"`) {
		role, rest, _ = catalog.CutQuoted(text)
		return role, rest
	}
	role, rest, _ = strings.Cut(text, "=")
	return role, rest
}

func (a acl) like(item aclItem) aclItem {
	if i := slices.IndexFunc(a, func(other aclItem) bool { return other.grantee == item.grantee && other.grantor == item.grantor }); i >= 0 {
		return a[i]
	}
	return aclItem{}
}

// secured is the privileges of one object or column, as the catalogs hold them.
type secured struct {
	securable securable
	owner     string
	acl       acl
	// initial, unless nil, is what the object began with, in the place of the usual.
	initial acl
	column  string
}

func (s secured) usual(version serverVersion) (usual acl) {
	all := s.securable.all(version)
	switch s.securable {
	case securableColumn:
		return nil
	case securableRoutine, securableType, securableLanguage:
		usual = acl{{grantor: s.owner, held: all}}
	}
	return append(usual, aclItem{grantee: s.owner, grantor: s.owner, held: all})
}

// grants says, as pg_dump does, how the privileges differ from those that the object began with.
func (s secured) grants(version serverVersion) (grants []catalog.Grant) {
	now, initial, all := s.acl, s.initial, s.securable.all(version)
	if now == nil {
		now = s.usual(version)
	}
	if initial == nil {
		initial = s.usual(version)
	}
	add := func(item aclItem, set privileges, grant catalog.Grant) {
		if set == 0 || grant.Implied && item.grantee == s.owner {
			return
		}
		grant.To, grant.Privileges, grant.Column = catalog.Everyone, set.words(all), s.column
		if item.grantee != "" {
			grant.To = policy.Quote(item.grantee)
		}
		if item.grantor != s.owner {
			grant.By = policy.Quote(item.grantor)
		}
		grants = append(grants, grant)
	}
	for _, was := range initial {
		is := now.like(was)
		add(was, was.held&^is.held, catalog.Grant{Revoked: true})
		add(was, was.grantable&is.held&^is.grantable, catalog.Grant{Revoked: true, Grantable: true})
		add(was, was.held&is.held, catalog.Grant{Implied: true})
	}
	for _, is := range now {
		was := initial.like(is)
		add(is, is.held&^is.grantable&^was.held, catalog.Grant{})
		add(is, is.grantable&^was.grantable, catalog.Grant{Grantable: true})
	}
	return grants
}

func (s secured) permissions(version serverVersion) catalog.Permissions {
	return catalog.Permissions{Owner: policy.Quote(s.owner), Grants: s.grants(version)}
}

func (p privileges) words(all privileges) (words []string) {
	for i, word := range privilegeWords {
		if p&(1<<i) != 0 {
			words = append(words, word)
		}
	}
	if p == all && len(words) > 1 {
		return []string{catalog.AllPrivileges}
	}
	return words
}

// scanSchema reads a row of schemas.sql.
func (r *reader) scanSchema(row *row) catalog.Schema {
	schema := catalog.Schema{Name: row.text(), Comment: row.text(), Extension: row.text()}
	s := secured{securable: securableSchema, owner: row.text(), acl: row.acl(), initial: row.acl()}
	if schema.Name == publicSchema && s.initial == nil {
		// This is how every new database has it.
		s.initial = append(s.usual(r.version), aclItem{grantor: s.owner, held: privilegesOf("U" + when(r.version < 15, "C"))})
	}
	schema.Permissions = s.permissions(r.version)
	return schema
}

const publicSchema = "public"
