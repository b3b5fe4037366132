-- Those of the views and routines $1 that read more than $2 relations, and how many.
SELECT id, total
FROM unnest($1::oid[]) AS id,
    LATERAL (
        SELECT count(DISTINCT refobjid) AS total
        FROM (
                SELECT 'pg_rewrite'::regclass::oid, oid FROM pg_rewrite WHERE ev_class = id
                UNION ALL SELECT 'pg_proc'::regclass, id
            ) AS body (catalog, body),
            LATERAL (SELECT refclassid, refobjid FROM pg_depend WHERE classid = catalog AND objid = body OFFSET 0) d
        WHERE refclassid = 'pg_class'::regclass
    ) used
WHERE total > $2::int8
