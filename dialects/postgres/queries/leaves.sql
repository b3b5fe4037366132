-- Up to $2 of the tables below $1 that may hold rows, with whether the role can read
-- all of each, and how many locks that takes. pg_relation_size keeps no lock.
WITH RECURSIVE below (id) AS (
    SELECT inhrelid FROM pg_inherits WHERE inhparent = $1::oid
    UNION
    SELECT inhrelid FROM below, LATERAL (SELECT inhrelid FROM pg_inherits WHERE inhparent = id OFFSET 0) child
)
SELECT (SELECT nspname FROM pg_namespace WHERE oid = relnamespace), relname, readable,
    1 + (SELECT count(*) FROM pg_index WHERE indrelid = id)
FROM (
    SELECT id, relnamespace, relname, relkind,
        has_table_privilege(id, 'SELECT') AND has_schema_privilege(relnamespace, 'USAGE') AND NOT row_security_active(id) AS readable
    FROM below, LATERAL (SELECT * FROM pg_class WHERE oid = id OFFSET 0) c
    WHERE relkind IN ('r', 'f') AND relpersistence <> 't'
    ORDER BY readable DESC, relkind = 'f', reltuples > 0 DESC, id
    OFFSET 0
) leaf
WHERE relkind = 'f' OR pg_relation_size(id) > 0
LIMIT $2::int8
