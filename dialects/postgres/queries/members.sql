-- The relations, types and routines that belong to an extension, but for the server's own.
SELECT classid, objid, (SELECT extname FROM pg_extension WHERE oid = refobjid)
FROM pg_depend
WHERE refclassid = 'pg_extension'::regclass AND refobjid >= 16384::oid AND deptype = 'e'
