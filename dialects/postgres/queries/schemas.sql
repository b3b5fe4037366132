SELECT n.nspname,
    (SELECT description FROM pg_description WHERE objoid = n.oid AND classoid = 'pg_namespace'::regclass)
FROM pg_namespace n
WHERE NOT starts_with(n.nspname, 'pg_') AND n.nspname <> 'information_schema'
