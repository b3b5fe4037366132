-- The relations on which an exclusive lock is held or awaited, and the objects whose text names them.
WITH seen AS MATERIALIZED (
    SELECT database, relation, mode FROM pg_locks
    WHERE locktype = 'relation' AND (mode = 'AccessExclusiveLock' OR pid = pg_backend_pid() AND relation = 'pg_locks'::regclass)
), locked AS MATERIALIZED (
    -- This query's own lock tells the database, so pg_database need not be readable.
    SELECT DISTINCT relation FROM seen
    WHERE mode = 'AccessExclusiveLock' AND database = (SELECT database FROM seen WHERE mode <> 'AccessExclusiveLock' LIMIT 1)
)
SELECT relation FROM locked
UNION
SELECT coalesce((SELECT ev_class FROM pg_rewrite WHERE oid = d.objid), (SELECT polrelid FROM pg_policy WHERE oid = d.objid), d.objid)
FROM locked,
    LATERAL (SELECT classid, objid FROM pg_depend WHERE refclassid = 'pg_class'::regclass AND refobjid = locked.relation OFFSET 0) d
WHERE d.classid IN ('pg_rewrite'::regclass, 'pg_proc'::regclass, 'pg_policy'::regclass, 'pg_statistic_ext'::regclass)
UNION
SELECT prpubid FROM locked, (SELECT NULL::pg_node_tree AS prqual) older,
    LATERAL (SELECT prpubid FROM pg_publication_rel WHERE prrelid = locked.relation AND prqual IS NOT NULL OFFSET 0) filtered
