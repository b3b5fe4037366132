-- A grant may name its databases by a pattern.
SELECT grantee, table_schema, privilege_type, is_grantable = 'YES'
FROM information_schema.schema_privileges
WHERE table_schema = DATABASE() OR DATABASE() LIKE table_schema
