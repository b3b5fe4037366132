-- A generated column repeats its expression as its default.
SELECT table_oid, coalesce(column_name, ''), coalesce(data_type, ''), coalesce(is_nullable, true),
       coalesce(column_default, ''), coalesce(is_generated, false), coalesce(comment, '')
FROM system.main.duckdb_columns()
WHERE database_name = $1 AND NOT internal
ORDER BY table_oid, column_index
