-- The advisory locks of this session, or NULL if the role cannot see them.
SELECT pg_catalog.string_agg(lock, '' ORDER BY lock)
FROM (
    SELECT CASE WHEN locktype OPERATOR(pg_catalog.=) 'advisory' THEN pg_catalog.concat(ROW(classid, objid, objsubid, mode)) ELSE '' END
    FROM pg_catalog.pg_locks WHERE pid OPERATOR(pg_catalog.=) pg_catalog.pg_backend_pid()
) AS own (lock)
