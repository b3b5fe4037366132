-- The seven rules, asked of PostgreSQL's own catalog: by numbers, where lint goes by names and printed text.
WITH RECURSIVE own AS (
    SELECT c.*, coalesce(pg_partition_root(c.oid), c.oid) AS root FROM pg_class c
    WHERE c.oid >= 16384 AND relkind IN ('r', 'p', 'm')
        AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = c.oid AND deptype = 'e')
), leaves AS (
    SELECT oid AS top, oid AS leaf FROM own WHERE relkind = 'r'
    UNION SELECT oid, relid FROM own, pg_partition_tree(oid) WHERE isleaf
), keys AS (
    SELECT k.*, ARRAY(SELECT attname FROM pg_attribute WHERE attrelid = conrelid AND attnum = ANY (conkey) ORDER BY 1) AS names
    FROM pg_constraint k WHERE contype = 'f' AND conparentid = 0
), indexes AS (
    SELECT i.*, c.relname, c.relispartition, c.reloptions, amname, pg_get_expr(indpred, indrelid) AS predicate,
        ARRAY(SELECT coalesce(attname, '') FROM generate_series(0, indnkeyatts - 1) n
            LEFT JOIN pg_attribute ON attrelid = indrelid AND attnum = indkey[n] ORDER BY n) AS names,
        ARRAY(SELECT concat_ws(' ', pg_get_indexdef(indexrelid, n + 1, false), indclass[n], indcollation[n], indoption[n] # (indoption[0] & 1) * 3)
            FROM generate_series(0, indnkeyatts - 1) n ORDER BY n) AS parts,
        indisunique OR indisexclusion OR indisclustered OR c.relispartition AS stays
    FROM pg_index i JOIN pg_class c ON c.oid = indexrelid JOIN pg_am ON pg_am.oid = relam
), covers AS (
    SELECT narrow.indexrelid AS narrow, wide.indexrelid AS wide FROM indexes narrow JOIN indexes wide USING (indrelid, amname)
    WHERE narrow.indexrelid <> wide.indexrelid AND narrow.indisvalid AND wide.indisvalid AND NOT narrow.stays
        AND narrow.predicate IS NOT DISTINCT FROM wide.predicate AND narrow.indkey::int2[] <@ wide.indkey::int2[]
        AND CASE amname WHEN 'btree' THEN narrow.parts = wide.parts[1:narrow.indnkeyatts]
            ELSE narrow.parts = wide.parts AND narrow.reloptions IS NOT DISTINCT FROM wide.reloptions END
), based AS (
    SELECT attrelid, attnum, atttypid AS type, atttypmod AS modifier FROM pg_attribute WHERE attrelid >= 16384
    UNION ALL SELECT attrelid, attnum, typbasetype, typtypmod FROM based JOIN pg_type ON oid = type AND typtype = 'd'
), types AS (
    SELECT attrelid, attnum, CASE typname WHEN 'varchar' THEN 'text' ELSE typname END AS type, modifier
    FROM based JOIN pg_type ON oid = type AND typtype <> 'd'
), found (rule, owner, part, likeness) AS (
    SELECT 'unindexed-foreign-key', conrelid, conname, k.names::text || confrelid FROM keys k
    WHERE EXISTS (SELECT FROM leaves WHERE top = conrelid AND NOT EXISTS (
        SELECT FROM indexes i WHERE indrelid = leaf AND indisvalid
            AND (i.names[1:cardinality(k.names)] @> k.names OR indisunique AND i.names <@ k.names OR amname IN ('gin', 'brin') AND i.names @> k.names)
            AND (predicate IS NULL OR string_to_array(translate(predicate, '()', ''), ' AND ') <@ ARRAY(SELECT quote_ident(n) || ' IS NOT NULL' FROM unnest(k.names) n))))
    UNION ALL SELECT 'no-primary-key', oid, NULL, '' FROM own WHERE NOT relispartition
        AND EXISTS (SELECT FROM leaves WHERE top = own.oid AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = leaf AND indisprimary))
    UNION ALL SELECT 'redundant-index', indrelid, relname, parts::text FROM indexes i WHERE EXISTS (
        SELECT FROM covers c JOIN indexes w ON w.indexrelid = c.wide
        WHERE c.narrow = i.indexrelid AND (w.relname < i.relname OR (c.wide, c.narrow) NOT IN (TABLE covers)))
    UNION ALL SELECT 'key-type-mismatch', conrelid, conname, names::text || confrelid FROM keys WHERE EXISTS (
        SELECT FROM unnest(conkey, confkey) pair (ours, theirs), types a, types b
        WHERE (a.attrelid, a.attnum, b.attrelid, b.attnum) = (conrelid, ours, confrelid, theirs) AND (a.type <> b.type OR a.modifier BETWEEN 0 AND b.modifier - 1))
    UNION ALL SELECT 'duplicate-foreign-key', conrelid, conname, names::text || confrelid FROM keys k WHERE EXISTS (
        SELECT FROM keys e WHERE (e.conrelid, e.confrelid) = (k.conrelid, k.confrelid) AND e.conname < k.conname
            AND ARRAY(SELECT p::text FROM unnest(e.conkey, e.confkey) p ORDER BY 1) = ARRAY(SELECT p::text FROM unnest(k.conkey, k.confkey) p ORDER BY 1))
    UNION ALL SELECT 'invalid', indrelid, relname, parts::text FROM indexes WHERE NOT indisvalid AND NOT relispartition
    UNION ALL SELECT 'invalid', conrelid, conname, pg_get_constraintdef(oid) FROM pg_constraint WHERE NOT convalidated AND conislocal
    UNION ALL SELECT 'row-security-off', oid, NULL, '' FROM own WHERE NOT relrowsecurity AND oid IN (SELECT polrelid FROM pg_policy)
)
SELECT concat_ws(' ', rule, relname, part) FROM (
    SELECT *, rank() OVER (PARTITION BY rule, root, relispartition, likeness ORDER BY relname) FROM found JOIN own ON own.oid = owner
) ranked WHERE rank = 1
UNION ALL SELECT concat_ws(' ', 'invalid', typname, conname) FROM pg_constraint JOIN pg_type t ON t.oid = contypid WHERE NOT convalidated
