-- A server's defaults must neither change the text that it prints nor leave a transaction open.
SET SESSION
    autocommit = 1,
    sql_mode = '',
    time_zone = '+00:00',
    sql_quote_show_create = 1,
    sql_select_limit = 18446744073709551615,
    sql_big_selects = 1,
    lock_wait_timeout = 1,
    net_write_timeout = 5
    /*M!100102 , max_statement_time = 60, max_error_count = 65535 */
    /*!50708 , max_execution_time = 60000 */
    /*!80030 , show_gipk_in_create_table_and_information_schema = ON */
