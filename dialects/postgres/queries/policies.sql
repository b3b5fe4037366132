-- The row security policies of the relations $1.
SELECT polrelid, oid, polname,
    CASE polcmd WHEN 'r' THEN 'select' WHEN 'a' THEN 'insert' WHEN 'w' THEN 'update' WHEN 'd' THEN 'delete' ELSE 'all' END,
    NOT polpermissive,
    (SELECT description FROM pg_description WHERE objoid = p.oid AND classoid = 'pg_policy'::regclass),
    ARRAY(SELECT DISTINCT pg_get_userbyid(role) FROM unnest(polroles) AS role WHERE role <> 0::oid ORDER BY 1),
    polqual IS NOT NULL, polwithcheck IS NOT NULL
FROM pg_policy p
WHERE polrelid = ANY ($1::oid[])
ORDER BY polname
