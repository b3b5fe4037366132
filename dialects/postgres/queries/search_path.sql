-- The session's search path, or the one in $1 if the target gives its own.
SELECT pg_catalog.current_schemas(false)
FROM pg_catalog.set_config('search_path', COALESCE($1, pg_catalog.current_setting('search_path')), true)
