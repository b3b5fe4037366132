SELECT specific_name, LOWER(routine_type), ordinal_position, parameter_mode, parameter_name, dtd_identifier
FROM information_schema.parameters
WHERE specific_schema = DATABASE() AND ordinal_position > 0
