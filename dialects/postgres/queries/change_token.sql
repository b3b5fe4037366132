-- The one statement that an idle server costs. It runs outside a transaction
-- block, under the session's search path, or under $1 if the target gives one.
SELECT
    -- A recreated or restored server can repeat oids, transaction ids and even
    -- the system identifier, but not the moment it started. Whether public can
    -- be used decides how the names in it are printed.
    pg_catalog.concat_ws(' ',
        pg_catalog.encode(pg_catalog.timestamptz_send(pg_catalog.pg_postmaster_start_time()), 'hex'),
        (SELECT oid FROM pg_catalog.pg_database WHERE datname OPERATOR(pg_catalog.=) pg_catalog.current_database()),
        (SELECT pg_catalog.concat(oid, pg_catalog.has_schema_privilege(oid, 'USAGE'))
            FROM pg_catalog.pg_namespace WHERE nspname OPERATOR(pg_catalog.=) 'public')) AS server,
    pg_catalog.current_schemas(false),
    -- A standby's snapshot does not list its running transactions, so while
    -- there are any it proves nothing.
    pg_catalog.concat(snapshot, CASE
        WHEN pg_catalog.pg_is_in_recovery()
            AND pg_catalog.pg_snapshot_xmin(snapshot) OPERATOR(pg_catalog.<>) pg_catalog.pg_snapshot_xmax(snapshot)
        THEN pg_catalog.clock_timestamp()
    END,
    -- Early releases of version 13 make an index valid or invalid in place, which no snapshot shows.
    CASE WHEN pg_catalog.starts_with(pg_catalog.current_setting('server_version_num'), '13') THEN (
        SELECT pg_catalog.concat(' ', pg_catalog.sum(pg_catalog.hashoid(indexrelid))) FROM pg_catalog.pg_index WHERE NOT indisvalid
    ) END) AS snapshot
FROM pg_catalog.pg_current_snapshot() AS snapshot,
    pg_catalog.set_config('search_path', COALESCE($1, pg_catalog.current_setting('search_path')), true)
