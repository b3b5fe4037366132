SELECT user, host, db, REPLACE(LOWER(routine_type), ' ', '_'), routine_name, proc_priv
FROM mysql.procs_priv
WHERE db = DATABASE()
