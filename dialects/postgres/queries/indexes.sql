-- The indexes of the relations $1. The last column but one says that only its columns'
-- order and collations could need a printed definition. The last holds settings that are seldom made.
-- A column that this version of the server lacks is taken from "older".
SELECT i.indrelid, i.indexrelid, c.relname,
    CASE c.relam WHEN 403::oid THEN 'btree' ELSE (SELECT amname FROM pg_am WHERE oid = c.relam) END,
    i.indisunique, i.indisprimary, i.indisvalid,
    i.indisprimary OR i.indisexclusion OR c.relispartition
        OR i.indisunique AND (SELECT true FROM pg_constraint WHERE conrelid = i.indrelid AND conindid = i.indexrelid AND contype = 'u'),
    (SELECT description FROM pg_description WHERE objoid = i.indexrelid AND classoid = 'pg_class'::regclass AND objsubid = 0),
    i.indkey, i.indoption, i.indcollation, i.indpred IS NOT NULL,
    c.reloptions IS NULL AND NOT i.indnullsnotdistinct
        AND i.indclass::oid[] <@ ARRAY(SELECT oid FROM pg_opclass WHERE opcdefault AND opcmethod = 403::oid),
    CASE WHEN i.indisclustered OR c.reltablespace <> 0::oid OR c.relispartition OR i.has_expressions THEN ARRAY[
        i.indisclustered::text,
        (SELECT quote_ident(spcname) FROM pg_tablespace WHERE oid = c.reltablespace),
        (SELECT quote_ident(relname) FROM pg_class WHERE oid = (SELECT inhparent FROM pg_inherits WHERE inhrelid = i.indexrelid)),
        (SELECT string_agg(format('ALTER COLUMN %s SET STATISTICS %s', attnum, attstattarget), ', ' ORDER BY attnum)
            FROM pg_attribute WHERE attrelid = i.indexrelid AND attstattarget >= 0)
    ] END
FROM (SELECT false AS indnullsnotdistinct) older,
    LATERAL (
        SELECT indrelid, indexrelid, indisunique, indisprimary, indisexclusion, indisvalid,
            indkey, indoption, indcollation, indclass, indpred, indnullsnotdistinct, indisclustered, indexprs IS NOT NULL AS has_expressions
        FROM pg_index WHERE indrelid = ANY ($1::oid[])
    ) i,
    LATERAL (SELECT relname, relam, reloptions, relispartition, reltablespace FROM pg_class WHERE oid = i.indexrelid OFFSET 0) c
