SELECT 'table', table_oid, schema_oid, table_name, coalesce(comment, ''), coalesce(estimated_size, 0), sql
FROM system.main.duckdb_tables()
WHERE database_name = $1 AND NOT internal
UNION ALL
SELECT 'view', view_oid, schema_oid, view_name, coalesce(comment, ''), 0, coalesce(sql, '')
FROM system.main.duckdb_views()
WHERE database_name = $1 AND NOT internal
