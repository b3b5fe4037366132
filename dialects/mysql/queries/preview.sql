-- The server hangs up on a client that has been suspended for a second, which frees its locks.
-- It sorts by the start of a long value only, which must cover that of any key.
SET SESSION TRANSACTION READ ONLY;
SET SESSION net_write_timeout = 1, wait_timeout = 1, lock_wait_timeout = 1, max_sort_length = 8192
    /*M!100207 , tmp_disk_table_size = 33554432 */
