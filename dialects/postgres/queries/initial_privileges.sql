-- The privileges that extensions have given their members, and those members' columns.
SELECT classoid, objoid, objsubid, initprivs FROM pg_init_privs WHERE objoid >= 16384::oid
