SELECT COALESCE(view_definition, '') FROM information_schema.views WHERE table_schema IN (?) AND table_name IN (?)
