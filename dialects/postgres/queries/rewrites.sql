-- The row security policies and the rewrite rules of the relations $1, but for a view's own query.
SELECT polrelid, oid, 'policy', polname FROM pg_policy WHERE polrelid = ANY ($1::oid[])
UNION ALL
SELECT ev_class, oid, 'rule', rulename FROM pg_rewrite WHERE ev_class = ANY ($1::oid[]) AND ev_type <> '1'
ORDER BY 3, 4
