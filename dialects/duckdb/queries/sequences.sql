-- Once a sequence has been used, its start_value is the next value.
SELECT schema_oid, sequence_name, coalesce(comment, ''), increment_by, min_value, max_value, cycle,
       coalesce(last_value, start_value), last_value IS NOT NULL
FROM system.main.duckdb_sequences()
WHERE database_name = $1
