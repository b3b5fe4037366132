-- Those of one schema add to the others, so they start from nothing.
SELECT concat(objects, ' of ', role, ' in ' || place) AS name, defaclrole AS owner, defaclobjtype::text AS securable, defaclacl AS acl,
    CASE WHEN place IS NOT NULL THEN '{}'::aclitem[] END AS initial,
    concat('ALTER DEFAULT PRIVILEGES FOR ROLE ', role, ' IN SCHEMA ' || place) AS definition,
    ARRAY['applies to', upper(objects COLLATE "C")] AS options
FROM pg_default_acl,
    LATERAL (
        SELECT defaclrole::regrole::text, nullif(defaclnamespace, 0::oid)::regnamespace::text,
            CASE defaclobjtype WHEN 'r' THEN 'tables' WHEN 'S' THEN 'sequences' WHEN 'f' THEN 'functions'
                WHEN 'T' THEN 'types' WHEN 'n' THEN 'schemas' ELSE 'large objects' END
    ) AS words (role, place, objects)
