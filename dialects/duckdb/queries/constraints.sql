-- A foreign key's target comes without its schema, and all names as they were typed.
SELECT table_oid, constraint_type, constraint_name, coalesce(expression, ''), constraint_column_names,
       coalesce(referenced_table, ''), referenced_column_names
FROM system.main.duckdb_constraints()
WHERE database_name = $1 AND constraint_type <> 'NOT NULL'
