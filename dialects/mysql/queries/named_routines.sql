SELECT routine_name, COALESCE(routine_definition, '') FROM information_schema.routines WHERE routine_schema IN (?) AND routine_name IN (?)
