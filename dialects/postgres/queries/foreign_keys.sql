-- The foreign keys of the tables with the schemas $1 and names $2, without the
-- copies that partitions get. Columns that a server lacks are taken from "older".
SELECT t.schema, 'r', t.relname, NULL, k.conname,
    ARRAY(SELECT (SELECT attname FROM pg_attribute WHERE attrelid = k.conrelid AND attnum = number) FROM (SELECT unnest(k.conkey) AS number) n),
    (SELECT nspname FROM pg_namespace WHERE oid = target.relnamespace), target.relname,
    ARRAY(SELECT (SELECT attname FROM pg_attribute WHERE attrelid = k.confrelid AND attnum = number) FROM (SELECT unnest(k.confkey) AS number) n),
    k.confdeltype, k.confupdtype,
    CASE WHEN k.confdelsetcols IS NOT NULL THEN
        ARRAY(SELECT (SELECT attname FROM pg_attribute WHERE attrelid = k.conrelid AND attnum = number) FROM unnest(k.confdelsetcols) AS number)
    END,
    k.condeferrable, k.condeferred, k.confmatchtype = 'f', k.conenforced AND NOT k.convalidated, NOT k.conenforced, k.conperiod,
    (SELECT description FROM pg_description WHERE objoid = k.oid AND classoid = 'pg_constraint'::regclass)
FROM (
        SELECT wanted.schema, c.oid, c.relname
        FROM (SELECT schema, array_agg(name) AS names FROM unnest($1::name[], $2::name[]) AS ref (schema, name) GROUP BY schema) wanted,
            LATERAL (
                SELECT oid, relname FROM pg_class
                WHERE relname = ANY (wanted.names) AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = wanted.schema)
                OFFSET 0
            ) c
        -- In this order each lookup below finds its pages next to the last one's.
        ORDER BY c.oid
    ) t,
    (SELECT NULL::int2[] AS confdelsetcols, true AS conenforced, false AS conperiod) older,
    LATERAL (
        SELECT oid, conname, conrelid, conkey, confrelid, confkey, confdeltype, confupdtype, confdelsetcols,
            condeferrable, condeferred, confmatchtype, convalidated, conenforced, conperiod
        FROM pg_constraint
        -- The cast keeps the planner off the index on conparentid, where nearly every row is 0.
        WHERE conrelid = t.oid AND contype = 'f' AND conparentid::int8 = 0
        OFFSET 0
    ) k,
    LATERAL (SELECT relname, relnamespace FROM pg_class WHERE oid = k.confrelid OFFSET 0) target
