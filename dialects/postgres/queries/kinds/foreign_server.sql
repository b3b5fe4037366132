SELECT srvname AS name, tableoid AS class, oid AS id, srvowner AS owner, 'F' AS securable, srvacl AS acl,
    concat('CREATE SERVER ', quote_ident(srvname), ' TYPE ' || quote_literal(srvtype), ' VERSION ' || quote_literal(srvversion),
        ' FOREIGN DATA WRAPPER ', (SELECT quote_ident(fdwname) FROM pg_foreign_data_wrapper WHERE oid = srvfdw)) AS definition,
    ARRAY['foreign options', ({{foreign_options}})] AS options
FROM pg_foreign_server, LATERAL (SELECT srvoptions) AS list (given)
