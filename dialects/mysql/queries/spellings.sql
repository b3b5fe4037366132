SELECT table_schema, table_name, column_name FROM information_schema.columns WHERE TRUE
