-- Schemas nest. The file's own "main" counts as internal.
SELECT oid, coalesce(parent_schema_oid, 0), schema_name, coalesce(comment, '')
FROM system.main.duckdb_schemas()
WHERE database_name = $1
ORDER BY schema_name, oid
