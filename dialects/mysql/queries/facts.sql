SELECT VERSION() LIKE '%MariaDB%', @@lower_case_table_names <> 0, COALESCE(DATABASE(), ''), CONNECTION_ID()
