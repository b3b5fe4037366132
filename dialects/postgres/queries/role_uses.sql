-- For each role but the server's own, the objects that it owns or has privileges on.
SELECT refobjid, array_agg(objid)
FROM pg_shdepend
WHERE dbid = ({{database_oid}}) AND deptype <> 't'
GROUP BY refobjid
