SELECT /*+ MAX_EXECUTION_TIME(250) */ table_name, COALESCE(table_rows, 0), COALESCE(data_length + index_length, 0),
    COALESCE(table_comment, '')
FROM information_schema.tables
WHERE table_schema = DATABASE() AND table_type = 'BASE TABLE'
