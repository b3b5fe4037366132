-- Schema, kind, name, rows and bytes of each table that has been analysed or vacuumed, from what
-- those left in pg_class: the size functions would wait for locks. A partitioned table sums its partitions.
WITH RECURSIVE measured AS MATERIALIZED (
    SELECT oid, reltoastrelid, reltuples, relpages
    FROM pg_class
    -- Until PostgreSQL 14, a table that was never analysed looks like an empty one.
    WHERE relkind IN ('r', 'm', 'f') AND reltuples >= 0
      AND (relpages > 0 OR current_setting('server_version_num')::int >= 140000)
), indexed AS MATERIALIZED (
    SELECT i.indrelid, sum(c.relpages) AS pages
    FROM pg_index i
    JOIN pg_class c ON c.oid = i.indexrelid
    GROUP BY i.indrelid
), part AS (
    SELECT m.oid, m.reltuples::float8,
        m.relpages + coalesce(own.pages, 0) + coalesce(toast.relpages, 0) + coalesce(toasted.pages, 0) AS pages
    FROM measured m
    LEFT JOIN indexed own ON own.indrelid = m.oid
    LEFT JOIN pg_class toast ON toast.oid = m.reltoastrelid AND toast.relkind = 't'
    LEFT JOIN indexed toasted ON toasted.indrelid = m.reltoastrelid
    UNION ALL
    SELECT i.inhparent, part.reltuples, part.pages
    FROM part
    JOIN pg_inherits i ON i.inhrelid = part.oid
    WHERE i.inhparent IN (SELECT oid FROM pg_class WHERE relkind = 'p')
)
SELECT n.nspname, c.relkind, c.relname, NULL, total.reltuples, total.pages * current_setting('block_size')::bigint
FROM (SELECT oid, least(sum(reltuples), 1e18)::bigint AS reltuples, sum(pages)::bigint AS pages FROM part GROUP BY oid) total
JOIN pg_class c ON c.oid = total.oid
JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE NOT starts_with(n.nspname, 'pg_') AND n.nspname <> 'information_schema'
