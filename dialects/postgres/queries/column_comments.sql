SELECT objoid, objsubid, description
FROM pg_description
WHERE objoid = ANY ($1::oid[]) AND classoid = 'pg_class'::regclass AND objsubid > 0
