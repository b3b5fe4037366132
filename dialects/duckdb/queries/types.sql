SELECT schema_oid, type_name, coalesce(comment, '')
FROM system.main.duckdb_types()
WHERE database_name = $1 AND NOT internal
