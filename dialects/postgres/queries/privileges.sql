-- The session's process, and those of the catalogs $1 that the role may not read.
SELECT pg_catalog.pg_backend_pid(), ARRAY(
    SELECT name FROM pg_catalog.unnest($1::pg_catalog.text[]) AS name
    WHERE NOT pg_catalog.has_table_privilege(pg_catalog.to_regclass(pg_catalog.concat('pg_catalog.', name)), 'SELECT'))
