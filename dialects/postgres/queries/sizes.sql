-- Schema, kind, name, rows and bytes of each table that has been analysed or vacuumed, from what
-- those left in pg_class: the size functions would wait for locks. A partitioned table sums its partitions.
WITH RECURSIVE stored AS MATERIALIZED (
    -- The pages of each table or TOAST table, with those of its indexes.
    SELECT coalesce(i.indrelid, c.oid) AS oid, sum(c.relpages) AS pages
    FROM pg_class c
    LEFT JOIN pg_index i ON i.indexrelid = c.oid
    WHERE c.relpages > 0
    GROUP BY 1
), measured AS MATERIALIZED (
    SELECT c.oid, c.relnamespace, c.relkind, c.relname, c.reltuples::float8, coalesce(own.pages, 0) + coalesce(toast.pages, 0) AS pages
    FROM pg_class c
    LEFT JOIN stored own ON own.oid = c.oid
    LEFT JOIN stored toast ON toast.oid = c.reltoastrelid
    -- Until PostgreSQL 14, a table that was never analysed looks like an empty one.
    WHERE c.relkind IN ('r', 'm', 'f') AND c.reltuples >= 0
      AND (c.relpages > 0 OR (SELECT current_setting('server_version_num')::int >= 140000))
), part AS (
    SELECT * FROM measured
    UNION ALL
    SELECT parent.oid, parent.relnamespace, parent.relkind, parent.relname, part.reltuples, part.pages
    FROM part
    JOIN pg_inherits i ON i.inhrelid = part.oid
    JOIN pg_class parent ON parent.oid = i.inhparent AND parent.relkind = 'p'
)
SELECT n.nspname, part.relkind, part.relname, NULL, least(sum(reltuples), 1e18)::bigint, sum(pages)::bigint * (SELECT current_setting('block_size')::int)
FROM part
JOIN pg_namespace n ON n.oid = part.relnamespace
WHERE NOT starts_with(n.nspname, 'pg_') AND n.nspname <> 'information_schema'
GROUP BY 1, 2, 3
