SELECT schema_oid, table_name, trigger_name, action_timing, event_manipulation, columns, coalesce(comment, ''), coalesce(sql, '')
FROM system.main.duckdb_triggers()
WHERE database_name = $1
