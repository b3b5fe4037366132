-- One row for each overload, in the order of its definition.
SELECT function_oid, schema_name, function_name, function_type = 'table_macro', coalesce(comment, ''),
       parameters, parameter_types, macro_definition
FROM system.main.duckdb_functions()
WHERE database_name = $1 AND NOT internal AND function_type IN ('macro', 'table_macro')
