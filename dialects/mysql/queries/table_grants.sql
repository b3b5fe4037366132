SELECT grantee, table_schema, privilege_type, is_grantable = 'YES', table_name, ''
FROM information_schema.table_privileges
WHERE table_schema = DATABASE()
UNION ALL
SELECT grantee, table_schema, privilege_type, is_grantable = 'YES', table_name, column_name
FROM information_schema.column_privileges
WHERE table_schema = DATABASE()
