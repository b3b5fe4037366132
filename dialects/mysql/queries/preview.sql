-- The server hangs up on a client that has been suspended for a second, which frees its locks.
SET SESSION TRANSACTION READ ONLY;
SET SESSION net_write_timeout = 1, wait_timeout = 1, lock_wait_timeout = 1, time_zone = DEFAULT
    /*M!100207 , tmp_disk_table_size = 33554432 */
