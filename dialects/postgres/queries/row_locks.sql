-- For a query of the relation with the schema $1 and name $2: its oid, whether it
-- is a table whose rows may be taken from its leaves, whether tables inherit from it,
-- how many locks the query would take, and how many it may. That is a quarter of the
-- server's table of locks, which the writers share. The count stops there.
WITH RECURSIVE root AS MATERIALIZED (
    SELECT oid, relkind FROM pg_class
    WHERE relname = $2::name AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = $1::name)
), allowed (locks) AS MATERIALIZED (
    SELECT least(2000, greatest(100, current_setting('max_locks_per_transaction', true)::int8 * current_setting('max_connections')::int8 / 4))
), used (catalog, id) AS (
    SELECT 'pg_class'::regclass::oid, oid FROM root
    UNION
    SELECT next.* FROM used, LATERAL (
        SELECT catalog, inhrelid FROM pg_inherits WHERE catalog = 'pg_class'::regclass AND inhparent = id
        UNION ALL
        SELECT 'pg_index'::regclass, indexrelid FROM pg_index WHERE catalog = 'pg_class'::regclass AND indrelid = id
        UNION ALL
        SELECT 'pg_rewrite'::regclass, oid FROM pg_rewrite
        WHERE catalog = 'pg_class'::regclass AND ev_class = id AND ev_type = '1' AND (SELECT relkind FROM pg_class WHERE oid = ev_class) = 'v'
        UNION ALL
        SELECT 'pg_policy'::regclass, oid FROM pg_policy WHERE catalog = 'pg_class'::regclass AND polrelid = id AND row_security_active(polrelid)
        UNION ALL
        SELECT refclassid, refobjid FROM (
            SELECT refclassid, refobjid FROM pg_depend
            WHERE catalog NOT IN ('pg_class'::regclass, 'pg_index'::regclass) AND classid = catalog AND objid = id
            OFFSET 0
        ) named
        WHERE refclassid IN ('pg_class'::regclass, 'pg_proc'::regclass)
    ) next
)
SELECT oid, relkind IN ('r', 'p') AND NOT row_security_active(oid),
    relkind <> 'p' AND EXISTS (SELECT FROM pg_inherits WHERE inhparent = root.oid),
    (SELECT count(*) FROM (
        SELECT FROM used WHERE catalog IN ('pg_class'::regclass, 'pg_index'::regclass) LIMIT (SELECT locks + 1 FROM allowed)
    ) AS locked),
    locks
FROM root, allowed
