-- The indexes of the relations $1. The last column says that only its columns'
-- order and collations could need a printed definition.
-- A column that this version of the server lacks is taken from "older".
SELECT i.indrelid, i.indexrelid, c.relname,
    CASE c.relam WHEN 403::oid THEN 'btree' ELSE (SELECT amname FROM pg_am WHERE oid = c.relam) END,
    i.indisunique, i.indisprimary, i.indisvalid,
    i.indisprimary OR i.indisexclusion OR c.relispartition
        OR i.indisunique AND (SELECT true FROM pg_constraint WHERE conrelid = i.indrelid AND conindid = i.indexrelid AND contype = 'u'),
    (SELECT description FROM pg_description WHERE objoid = i.indexrelid AND classoid = 'pg_class'::regclass AND objsubid = 0),
    i.indkey, i.indoption, i.indcollation, i.indpred IS NOT NULL,
    c.reloptions IS NULL AND NOT i.indnullsnotdistinct
        AND i.indclass::oid[] <@ ARRAY(SELECT oid FROM pg_opclass WHERE opcdefault AND opcmethod = 403::oid)
FROM (SELECT false AS indnullsnotdistinct) older,
    LATERAL (
        SELECT indrelid, indexrelid, indisunique, indisprimary, indisexclusion, indisvalid,
            indkey, indoption, indcollation, indclass, indpred, indnullsnotdistinct
        FROM pg_index WHERE indrelid = ANY ($1::oid[])
    ) i,
    LATERAL (SELECT relname, relam, reloptions, relispartition FROM pg_class WHERE oid = i.indexrelid OFFSET 0) c
