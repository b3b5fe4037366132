-- On MySQL the row estimate alone waits for locks, so it has a query of its own.
SELECT table_name, table_type, COALESCE(engine, ''), COALESCE(/*M! table_rows, */ 0), COALESCE(table_collation, ''),
    COALESCE(create_options, '') <> '', COALESCE(table_comment, '')
FROM information_schema.tables
WHERE table_schema = DATABASE()
