SELECT fdwname AS name, tableoid AS class, oid AS id, fdwowner AS owner, 'F' AS securable, fdwacl AS acl,
    concat('CREATE FOREIGN DATA WRAPPER ', quote_ident(fdwname),
        ' HANDLER ' || nullif(fdwhandler, 0::oid)::regproc::text, ' VALIDATOR ' || nullif(fdwvalidator, 0::oid)::regproc::text) AS definition,
    ARRAY['foreign options', ({{foreign_options}})] AS options
FROM pg_foreign_data_wrapper, LATERAL (SELECT fdwoptions) AS list (given)
