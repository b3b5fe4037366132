-- The constraints of the relations $1 and the domains $2. Foreign keys are read
-- apart. Newer servers have rows for NOT NULL, which count only if the column or the domain does not say it all.
SELECT conrelid, contypid, oid, conname, contype, conkey, conislocal,
    (SELECT description FROM pg_description WHERE objoid = c.oid AND classoid = 'pg_constraint'::regclass),
    condeferrable
FROM (
    SELECT * FROM pg_constraint WHERE conrelid = ANY ($1::oid[])
    UNION ALL
    SELECT * FROM pg_constraint WHERE contypid = ANY ($2::oid[])
) c
WHERE contype IN ('p', 'u', 'c', 'x') OR contype = 'n' AND (
    connoinherit OR NOT convalidated OR coninhcount > 0
    OR conname::text <> concat_ws('_',
        (SELECT relname FROM pg_class WHERE oid = conrelid), (SELECT typname FROM pg_type WHERE oid = contypid),
        (SELECT attname FROM pg_attribute WHERE attrelid = conrelid AND attnum = conkey[1]), 'not_null')
    OR EXISTS (SELECT FROM pg_description WHERE objoid = c.oid AND classoid = 'pg_constraint'::regclass OFFSET 0))
