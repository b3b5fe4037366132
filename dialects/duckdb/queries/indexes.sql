-- The indexes behind constraints are not listed.
SELECT schema_oid, table_name, index_name, is_unique, coalesce(comment, ''), coalesce(sql, '')
FROM system.main.duckdb_indexes()
WHERE database_name = $1
