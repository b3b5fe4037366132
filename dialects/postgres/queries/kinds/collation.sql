-- Each version of the server has other columns for the locale, so they are looked up by name.
SELECT collnamespace AS namespace, collname AS name, c.tableoid AS class, oid AS id, collowner AS owner,
    format('CREATE COLLATION %s.%I (%s)', collnamespace::regnamespace, collname, concat_ws(', ',
        'provider = ' || CASE collprovider WHEN 'i' THEN 'icu' WHEN 'b' THEN 'builtin' ELSE 'libc' END,
        CASE WHEN NOT collisdeterministic THEN 'deterministic = false' END,
        CASE WHEN collcollate <> collctype THEN format('lc_collate = %L, lc_ctype = %L', collcollate, collctype)
            ELSE 'locale = ' || quote_literal(coalesce(fields ->> 'colllocale', fields ->> 'colliculocale', collcollate::text)) END,
        'rules = ' || quote_literal(fields ->> 'collicurules'))) AS definition
FROM pg_collation c, to_jsonb(c) AS fields
WHERE oid >= 16384::oid
