-- The definition is empty without the SHOW VIEW privilege.
SELECT table_name, COALESCE(view_definition, '')
FROM information_schema.views
WHERE table_schema = DATABASE()
