-- Of the options, only these few are known to hold no secret. The view gives none to a role that may not see them.
SELECT name, 'pg_user_mapping'::regclass::oid AS class, umid AS id, 'CREATE USER MAPPING FOR ' || name AS definition,
    ARRAY['foreign options', (
        SELECT string_agg(format('%I %L', option_name,
            CASE WHEN option_name IN ('user', 'username', 'password_required') THEN option_value ELSE '********' END),
            ', ' ORDER BY option_name COLLATE "C")
        FROM pg_options_to_table(umoptions))] AS options
FROM pg_user_mappings, format('%I SERVER %I', usename, srvname) AS name
