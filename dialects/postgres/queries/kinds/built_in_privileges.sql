-- The server's own objects whose privileges may have been changed. A column's name is its signature.
SELECT name, signature, owner, securable, acl, initprivs AS initial
FROM (
        SELECT 'TABLE pg_catalog.' || quote_ident(relname), NULL, tableoid, oid, 0, relowner, 'r', relacl
        FROM pg_class WHERE oid < 16384::oid AND relnamespace = 11::oid AND relacl IS NOT NULL
        UNION ALL
        SELECT 'TABLE pg_catalog.' || quote_ident(relname), attname::text, c.tableoid, c.oid, attnum, relowner, 'c', attacl
        FROM pg_attribute, LATERAL (SELECT tableoid, * FROM pg_class WHERE oid = attrelid AND relnamespace = 11::oid OFFSET 0) c
        WHERE attrelid < 16384::oid AND attacl IS NOT NULL
        UNION ALL
        SELECT format('ROUTINE pg_catalog.%I(%s)', proname, oidvectortypes(proargtypes)), NULL, tableoid, oid, 0, proowner, 'f', proacl
        FROM pg_proc WHERE oid < 16384::oid AND pronamespace = 11::oid AND proacl IS NOT NULL
        UNION ALL
        SELECT 'TYPE pg_catalog.' || quote_ident(typname), NULL, tableoid, oid, 0, typowner, 'T', typacl
        FROM pg_type WHERE oid < 16384::oid AND typnamespace = 11::oid AND typacl IS NOT NULL
        UNION ALL
        SELECT 'SCHEMA pg_catalog', NULL, tableoid, oid, 0, nspowner, 'n', nspacl FROM pg_namespace WHERE oid = 11::oid
        UNION ALL
        SELECT 'LANGUAGE ' || quote_ident(lanname), NULL, tableoid, oid, 0, lanowner, 'l', lanacl
        FROM pg_language WHERE oid < 16384::oid AND lanacl IS NOT NULL
    ) AS secured (name, signature, class, id, part, owner, securable, acl)
    LEFT JOIN pg_init_privs ON objoid = id AND classoid = class AND objsubid = part
WHERE acl IS DISTINCT FROM initprivs
