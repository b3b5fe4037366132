-- The start is left out: the file keeps only the next value, which is data.
SELECT schema_oid, sequence_name, coalesce(comment, ''), increment_by, min_value, max_value, cycle
FROM system.main.duckdb_sequences()
WHERE database_name = $1
