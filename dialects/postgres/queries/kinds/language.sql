SELECT lanname AS name, tableoid AS class, oid AS id, lanowner AS owner, 'l' AS securable, lanacl AS acl,
    concat('CREATE ', CASE WHEN lanpltrusted THEN 'TRUSTED ' END, 'LANGUAGE ', quote_ident(lanname), ' HANDLER ', lanplcallfoid::regproc,
        ' INLINE ' || nullif(laninline, 0::oid)::regproc::text, ' VALIDATOR ' || nullif(lanvalidator, 0::oid)::regproc::text) AS definition
FROM pg_language WHERE oid >= 16384::oid
