-- On MySQL the estimates alone wait for locks, so they have a query of their own.
SELECT table_name, table_type, COALESCE(engine, ''), COALESCE(/*M! table_rows, */ 0),
    COALESCE(/*M! data_length + index_length, */ 0), COALESCE(table_collation, ''),
    COALESCE(create_options, '') <> '', COALESCE(table_comment, '')
FROM information_schema.tables
WHERE table_schema = DATABASE()
