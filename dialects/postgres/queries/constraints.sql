-- The constraints of the relations $1 and the domains $2. Foreign keys are read
-- apart, and from version 18 on NOT NULL has rows here that the columns cover.
SELECT conrelid, contypid, oid, conname, contype, conkey, conislocal,
    (SELECT description FROM pg_description WHERE objoid = c.oid AND classoid = 'pg_constraint'::regclass),
    condeferrable
FROM (
    SELECT * FROM pg_constraint WHERE conrelid = ANY ($1::oid[])
    UNION ALL
    SELECT * FROM pg_constraint WHERE contypid = ANY ($2::oid[])
) c
WHERE contype IN ('p', 'u', 'c', 'x')
