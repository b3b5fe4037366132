-- Two hashes of each object's own rows: of those that the text of other objects
-- may show, and of the rest. A changed default changes its row of pg_attribute.
-- Owner 0 gives the sum of pg_attribute, exactly as checksum.sql would.
WITH attribute AS MATERIALIZED (
    SELECT attrelid, xmin, count(*) AS total FROM pg_attribute GROUP BY attrelid, xmin
), part (oid, owner, state) AS MATERIALIZED (
    SELECT oid, greatest(conrelid, contypid), xmin::text FROM pg_constraint
    UNION ALL
    SELECT i.indexrelid, i.indrelid, concat(i.xmin, c.relname, c.reloptions, c.relispartition)
    FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid
    WHERE c.relkind IN ('i', 'I') AND c.relnamespace <> 'pg_toast'::regnamespace
    UNION ALL SELECT oid, tgrelid, xmin::text FROM pg_trigger WHERE NOT tgisinternal OR tgparentid <> 0::oid
    UNION ALL SELECT oid, polrelid, concat(xmin, polroles::regrole[]) FROM pg_policy
), relation AS MATERIALIZED (
    SELECT oid, relkind, relpersistence, relam, reloptions, relpartbound, relrowsecurity, relforcerowsecurity, relreplident
    FROM pg_class WHERE relkind NOT IN ('i', 'I', 't')
), version (owner, shown, state) AS (
    SELECT attrelid, true, xmin::text || ' ' || total::text FROM attribute JOIN relation ON relation.oid = attrelid
    UNION ALL SELECT enumtypid, true, xmin::text FROM pg_enum
    UNION ALL SELECT seqrelid, true, xmin::text FROM pg_sequence
    -- pg_class counts by its content: TRUNCATE, CLUSTER and REFRESH write its rows anew.
    UNION ALL SELECT oid, false, concat(relkind, relpersistence, relam, reloptions, relpartbound, relrowsecurity, relforcerowsecurity, relreplident)
    FROM relation
    UNION ALL SELECT owner, false, state FROM part
    UNION ALL SELECT ev_class, false, xmin::text FROM pg_rewrite
    UNION ALL SELECT inhrelid, false, xmin::text FROM pg_inherits
    UNION ALL SELECT partrelid, false, xmin::text FROM pg_partitioned_table
    UNION ALL SELECT ftrelid, false, xmin::text FROM pg_foreign_table
    UNION ALL SELECT oid, false, xmin::text FROM pg_type WHERE typrelid = 0::oid AND (typelem = 0::oid OR typlen <> -1)
    UNION ALL SELECT oid, false, xmin::text FROM pg_proc
    UNION ALL SELECT coalesce(part.owner, d.objoid), false, d.xmin::text FROM pg_description d LEFT JOIN part ON part.oid = d.objoid
)
SELECT owner,
    sum(hashtextextended(state COLLATE "C", 0)) FILTER (WHERE shown),
    sum(hashtextextended(state COLLATE "C", 0)) FILTER (WHERE NOT shown)
FROM version
-- Lower oids are the server's own.
WHERE owner >= 16384::oid
GROUP BY owner
UNION ALL
SELECT 0, sum(hashtextextended(xmin::text, total)), NULL FROM (SELECT xmin, sum(total)::int8 AS total FROM attribute GROUP BY xmin) AS written
