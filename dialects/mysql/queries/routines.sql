SELECT routine_name, REPLACE(LOWER(routine_type), ' ', '_'), COALESCE(dtd_identifier, ''), routine_comment, routine_definition IS NOT NULL
FROM information_schema.routines
WHERE routine_schema = DATABASE() AND routine_type IN ('FUNCTION', 'PROCEDURE', 'PACKAGE', 'PACKAGE BODY')
