-- The system identifier, which a standby shares with its primary, or NULL if the
-- role may not have it. The right to call a function is checked even in a branch
-- that is not taken, so the call is a string. Of the built-in functions that run
-- one, ts_stat is in every build, whereas query_to_xml needs libxml.
SELECT CASE WHEN pg_catalog.has_function_privilege(pg_catalog.to_regprocedure('pg_catalog.pg_control_system()'), 'EXECUTE') THEN (
    SELECT word FROM pg_catalog.ts_stat('SELECT system_identifier::pg_catalog.text::pg_catalog.tsvector FROM pg_catalog.pg_control_system()')
) END
