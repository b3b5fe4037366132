SELECT table_name FROM information_schema.check_constraints WHERE constraint_schema = DATABASE()
