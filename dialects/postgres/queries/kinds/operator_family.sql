SELECT opfnamespace AS namespace, opfname AS name, method AS signature, holder.tableoid AS class, oid AS id, opfowner AS owner,
    concat('CREATE OPERATOR FAMILY ', identity, E';\n\nALTER OPERATOR FAMILY ' || identity || E' ADD\n    ' || ({{operator_members}})) AS definition
FROM pg_opfamily holder, LATERAL (SELECT amname::text FROM pg_am WHERE oid = opfmethod OFFSET 0) AS am (method),
    format('%s.%I USING %I', opfnamespace::regnamespace, opfname, method) AS identity
WHERE oid >= 16384::oid
