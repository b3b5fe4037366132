-- The current database's oid, which names its folder. Some servers hide pg_database.
SELECT substring(pg_relation_filepath('pg_class') FROM '([0-9]+)/[0-9]+$')::oid
