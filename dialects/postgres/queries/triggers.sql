-- The triggers of the relations $1. Before version 15 a partition's copy of its
-- parent's trigger counts as internal, like those that enforce keys.
SELECT tgrelid, oid, tgname, tgtype, tgenabled = 'D', tgparentid <> 0::oid,
    (SELECT description FROM pg_description WHERE objoid = t.oid AND classoid = 'pg_trigger'::regclass),
    CASE tgenabled WHEN 'A' THEN 'ALWAYS' WHEN 'R' THEN 'REPLICA' END
FROM pg_trigger t
WHERE tgrelid = ANY ($1::oid[]) AND (NOT tgisinternal OR tgparentid <> 0::oid AND tgconstrindid = 0::oid)
ORDER BY tgname
