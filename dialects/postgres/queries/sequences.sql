-- The sequences $1 with their owners, and the sequences of the columns $3 of
-- the tables $2 with their positions in those lists.
WITH wanted (id, position, owner, number, is_identity) AS (
    SELECT id, NULL, d.refobjid, d.refobjsubid, d.deptype = 'i'
    FROM unnest($1::oid[]) AS id
    LEFT JOIN LATERAL (
        SELECT refobjid, refobjsubid, deptype FROM pg_depend
        WHERE classid = 'pg_class'::regclass AND objid = id AND deptype IN ('a', 'i') AND refobjsubid > 0
        LIMIT 1
    ) d ON true
    UNION ALL
    SELECT d.objid, position, NULL, NULL, d.deptype = 'i'
    FROM unnest($2::oid[], $3::int[]) WITH ORDINALITY AS col (owner, number, position),
        LATERAL (
            SELECT classid, objid, deptype FROM pg_depend
            WHERE refclassid = 'pg_class'::regclass AND refobjid = owner AND refobjsubid = number
            OFFSET 0
        ) d
    WHERE d.classid = 'pg_class'::regclass AND d.deptype IN ('a', 'i')
)
SELECT id, position, (SELECT nspname FROM pg_namespace WHERE oid = c.relnamespace), c.relname, quote_literal(id::regclass),
    format_type(s.seqtypid, NULL), s.seqstart, s.seqincrement, s.seqmin, s.seqmax, s.seqcache, s.seqcycle, is_identity,
    (SELECT relname FROM pg_class WHERE oid = owner),
    (SELECT attname FROM pg_attribute WHERE attrelid = owner AND attnum = number),
    -- Before version 15 every sequence is logged.
    (SELECT relpersistence <> c.relpersistence FROM pg_class WHERE oid = owner AND current_setting('server_version_num')::int >= 150000)
FROM wanted,
    LATERAL (SELECT * FROM pg_sequence WHERE seqrelid = id OFFSET 0) s,
    LATERAL (SELECT relname, relnamespace, relpersistence FROM pg_class WHERE oid = s.seqrelid OFFSET 0) c
ORDER BY c.relname
