SELECT extname AS name, tableoid AS class, oid AS id,
    format('CREATE EXTENSION IF NOT EXISTS %I WITH SCHEMA %s', extname, extnamespace::regnamespace) AS definition,
    ARRAY['version', extversion, 'requires', (
        SELECT string_agg(quote_ident(extname), ', ' ORDER BY extname) FROM pg_extension WHERE oid >= 16384::oid AND oid = ANY (ARRAY(
            SELECT refobjid FROM pg_depend WHERE classid = e.tableoid AND objid = e.oid AND refclassid = e.tableoid)))] AS options
FROM pg_extension e WHERE oid >= 16384::oid
