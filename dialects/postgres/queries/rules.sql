-- The rewrite rules of the relations $1, but for a view's own query.
SELECT ev_class, oid, rulename, CASE ev_type WHEN '2' THEN 'update' WHEN '3' THEN 'insert' ELSE 'delete' END, is_instead, ev_enabled = 'D',
    (SELECT description FROM pg_description WHERE objoid = r.oid AND classoid = 'pg_rewrite'::regclass),
    CASE ev_enabled WHEN 'A' THEN 'ALWAYS' WHEN 'R' THEN 'REPLICA' END
FROM pg_rewrite r
WHERE ev_class = ANY ($1::oid[]) AND ev_type <> '1'
ORDER BY rulename
