-- The list may not be empty, and storing the type itself changes nothing.
SELECT opcnamespace AS namespace, opcname AS name, method AS signature, holder.tableoid AS class, oid AS id, opcowner AS owner,
    format(E'CREATE OPERATOR CLASS %s.%I %sFOR TYPE %s USING %I FAMILY %s AS\n    %s',
        opcnamespace::regnamespace, opcname, CASE WHEN opcdefault THEN 'DEFAULT ' END, opcintype::regtype, method,
        (SELECT format('%s.%I', opfnamespace::regnamespace, opfname) FROM pg_opfamily WHERE oid = opcfamily),
        coalesce(nullif(concat_ws(E',\n    ', 'STORAGE ' || nullif(opckeytype, 0::oid)::regtype::text, ({{operator_members}})), ''),
            'STORAGE ' || opcintype::regtype::text)) AS definition
FROM pg_opclass holder, LATERAL (SELECT amname::text FROM pg_am WHERE oid = opcmethod OFFSET 0) AS am (method)
WHERE oid >= 16384::oid
