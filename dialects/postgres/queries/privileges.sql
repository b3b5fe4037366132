-- The session's process, and those of the catalogs $1 that the role may not read.
SELECT pg_catalog.pg_backend_pid(), ARRAY(
    SELECT name FROM pg_catalog.unnest($1::pg_catalog.text[]) AS name, pg_catalog.to_regclass(pg_catalog.concat('pg_catalog.', name)) AS id
    WHERE CASE
        -- Roles may read all its columns but the connection string.
        WHEN name OPERATOR(pg_catalog.=) 'pg_subscription' THEN pg_catalog.has_column_privilege(id, 'subpublications', 'SELECT')
        ELSE pg_catalog.has_table_privilege(id, 'SELECT')
    END IS NOT TRUE)
