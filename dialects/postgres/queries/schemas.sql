SELECT n.nspname,
    (SELECT description FROM pg_description WHERE objoid = n.oid AND classoid = 'pg_namespace'::regclass),
    (SELECT extname FROM pg_extension WHERE oid >= 16384::oid AND oid = (
        SELECT refobjid FROM pg_depend WHERE classid = 'pg_namespace'::regclass AND objid = n.oid AND deptype = 'e' LIMIT 1)),
    pg_get_userbyid(nspowner), nspacl,
    (SELECT initprivs FROM pg_init_privs WHERE objoid = n.oid AND classoid = 'pg_namespace'::regclass AND privtype = 'e')
FROM pg_namespace n
WHERE NOT starts_with(n.nspname, 'pg_') AND n.nspname <> 'information_schema'
