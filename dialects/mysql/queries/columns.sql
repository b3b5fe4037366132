SELECT table_name, ordinal_position, column_name, column_type, is_nullable = 'YES', column_default,
    collation_name, extra, generation_expression, column_comment
FROM information_schema.columns
WHERE table_schema = DATABASE()
