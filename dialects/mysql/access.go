package mysql

import (
	"slices"
	"strings"

	"schematree/dialects/catalog"
)

const grantOption = "GRANT"

// The privileges that GRANT ALL gives on both servers.
var (
	allOnTables    = strings.Split("SELECT,INSERT,UPDATE,DELETE,CREATE,DROP,REFERENCES,INDEX,ALTER,CREATE VIEW,SHOW VIEW,TRIGGER", ",")
	allOnDatabases = append(strings.Split("CREATE TEMPORARY TABLES,LOCK TABLES,EXECUTE,CREATE ROUTINE,ALTER ROUTINE,EVENT", ","), allOnTables...)
)

// accessList gathers who holds what on one object. None of it is in a dump of the schema, so all is implied.
type accessList map[grantee][]string

type grantee struct{ account, column string }

func (l *accessList) add(to grantee, privileges ...string) {
	if *l == nil {
		*l = accessList{}
	}
	for _, privilege := range privileges {
		if !slices.Contains((*l)[to], privilege) {
			(*l)[to] = append((*l)[to], privilege)
		}
	}
}

// grants says ALL for those who hold every privilege in all, unless that is nil.
func (l accessList) grants(all []string) (grants []catalog.Grant) {
	for to, held := range l {
		grant := catalog.Grant{To: to.account, Column: to.column, Grantable: slices.Contains(held, grantOption), Implied: true}
		grant.Privileges = slices.DeleteFunc(slices.Clone(held), func(privilege string) bool { return privilege == grantOption || privilege == "USAGE" })
		if all != nil && !slices.ContainsFunc(all, func(privilege string) bool { return !slices.Contains(held, privilege) }) {
			grant.Privileges = []string{catalog.AllPrivileges}
		}
		if len(grant.Privileges) > 0 {
			grants = append(grants, grant)
		}
	}
	slices.SortFunc(grants, catalog.CompareGrants)
	return grants
}

// privilegeRow is a row of information_schema's tables of privileges. Those hold
// no password, and only the user's own rows unless it may read the mysql database.
type privilegeRow struct {
	grantee, database, privilege string
	grantable                    bool
}

func (row *privilegeRow) dest() []any {
	return []any{&row.grantee, &row.database, &row.privilege, &row.grantable}
}

// account reads 'user'@'host', in which nothing is escaped.
func (row *privilegeRow) account() string {
	user, host, _ := strings.Cut(strings.TrimSuffix(strings.TrimPrefix(row.grantee, "'"), "'"), "'@'")
	return account(user, host)
}

func (row *privilegeRow) privileges() []string {
	if row.grantable {
		return []string{row.privilege, grantOption}
	}
	return []string{row.privilege}
}

func (s *scan) isOwn(database string) bool {
	return s.grants.fold(database) == s.grants.fold(s.database)
}

func (s *scan) readDatabaseGrants() statement {
	var row privilegeRow
	return statement{sql: query("database_grants"), dest: row.dest(), row: func() {
		to := row.account()
		s.databaseGrants[to] = append(s.databaseGrants[to], grant{row.privileges(), s.grants.fold(row.database)})
	}}
}

// schemaGrants are those on the whole database, by its name or by a pattern.
func (s *scan) schemaGrants() []catalog.Grant {
	var list accessList
	for to, held := range s.databaseGrants {
		for _, applied := range s.grants.mayApply(held, s.grants.fold(s.database)) {
			list.add(grantee{account: to}, applied.privileges...)
		}
	}
	return list.grants(allOnDatabases)
}

func (s *scan) readTableGrants() statement {
	var row privilegeRow
	var table, column string
	return statement{sql: query("table_grants"), dest: append(row.dest(), &table, &column), row: func() {
		if s.isOwn(row.database) {
			list := s.tableGrants[s.grants.fold(table)]
			list.add(grantee{row.account(), column}, row.privileges()...)
			s.tableGrants[s.grants.fold(table)] = list
		}
	}}
}

// readRoutineGrants reads the server's own table, since information_schema has none for routines.
func (s *scan) readRoutineGrants(routines []*pendingObject, blocked *bool) statement {
	byName, lists := map[routineName]*pendingObject{}, map[routineName]accessList{}
	for _, d := range routines {
		byName[routineName{d.Object.Ref.Kind, strings.ToLower(d.Object.Ref.Name)}] = d
	}
	var user, host, database, privileges string
	var name routineName
	return statement{
		sql: query("routine_grants"), dest: []any{&user, &host, &database, &name.kind, &name.name, &privileges},
		blocked: blocked, onError: func(serverError) {},
		row: func() {
			name.name = strings.ToLower(name.name)
			if d := byName[name]; d != nil && s.isOwn(database) && privileges != "" {
				list := lists[name]
				list.add(grantee{account: account(user, host)}, strings.Split(strings.ToUpper(privileges), ",")...)
				lists[name], d.Details.Grants = list, list.grants(nil)
			}
		},
	}
}
