package postgres

import (
	"schematree/dialects"
	"schematree/dialects/catalog"
)

// creationOrder starts with what a statement may rely on without naming it, such as an operator or a cast.
var creationOrder = []catalog.Kind{
	catalog.Extension, catalog.Language, catalog.AccessMethod, catalog.Collation,
	catalog.Operator, catalog.OperatorFamily, catalog.OperatorClass, catalog.Cast, catalog.Transform, catalog.Conversion,
	catalog.TextSearchParser, catalog.TextSearchTemplate, catalog.TextSearchDictionary, catalog.TextSearchConfiguration,
	catalog.ForeignDataWrapper, catalog.ForeignServer, catalog.UserMapping,
	catalog.Type, catalog.Function, catalog.Procedure, catalog.Sequence, catalog.Table, catalog.ForeignTable, catalog.View, catalog.MaterializedView,
	catalog.Statistics, catalog.Publication, catalog.BuiltInPrivileges, catalog.DefaultPrivileges, catalog.SecurityLabel, catalog.Subscription,
}

// scriptSettings make a script read as the server printed it.
const scriptSettings = `SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SET search_path = public;
SET lc_monetary = 'C';
SET check_function_bodies = off;
SET client_min_messages = warning;
SET default_tablespace = '';
SET default_table_access_method = heap`

// DatabaseSteps implements dialects.Scripter.
func (Dialect) DatabaseSteps(schemas []catalog.Schema) dialects.Steps {
	create := statements{scriptSettings}
	var alter, grant statements
	for _, schema := range schemas {
		name := policy.Quote(schema.Name)
		grant.grants(schema.Grants, "", "SCHEMA "+name)
		if schema.Extension != "" {
			continue
		}
		// A new database has public already.
		usual := catalog.Schema{}
		if schema.Name == publicSchema {
			usual.Owner, usual.Comment = "pg_database_owner", "standard public schema"
		} else {
			create.add("CREATE SCHEMA", name)
		}
		if schema.Owner != "" && schema.Owner != usual.Owner {
			create.add("ALTER SCHEMA", name, "OWNER TO", schema.Owner)
		}
		if schema.Comment != usual.Comment {
			alter.add("COMMENT ON SCHEMA", name, "IS", literal(schema.Comment))
		}
	}
	return dialects.Steps{Create: create.String(), Alter: alter.String(), Grant: grant.String()}
}

// Steps implements dialects.Scripter.
func (Dialect) Steps(object catalog.Description) dialects.Steps {
	s := newScript(&object)
	steps := s.steps()
	steps.Needs = s.needs()
	if hasDeferrable(steps.Needs) {
		steps.Split = func() (declare, complete string) {
			first, second := newScript(&object), newScript(&object)
			first.createObject(declaration)
			second.complete()
			return first.create.String(), second.create.String()
		}
	}
	return steps
}

// complete adds what a declaration left out.
func (s *script) complete() {
	switch kind := s.Ref.Kind; {
	case kind == catalog.View:
		s.create.add("CREATE OR REPLACE VIEW", s.name, s.storage(), "AS\n"+s.Definition)
	case kind.IsRoutine():
		s.routine(whole)
	case s.option(optionCategory) == categoryDomain:
		s.create.add("ALTER DOMAIN", s.name, "SET DEFAULT", s.option(optionDefault))
	case isType(kind):
		s.typ(whole)
	default:
		s.completeTable()
	}
}
