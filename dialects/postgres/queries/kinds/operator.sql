-- An operator without a function has only been named, as another's commutator or negator.
SELECT oprnamespace AS namespace, oprname AS name, o.tableoid AS class, oid AS id, oprowner AS owner,
    concat(coalesce(left_type, 'NONE'), ', ', coalesce(right_type, 'NONE')) AS signature,
    format(E'CREATE OPERATOR %s.%s (\n    %s\n)', oprnamespace::regnamespace, oprname, concat_ws(E',\n    ',
        'function = ' || oprcode::text,
        'leftarg = ' || left_type,
        'rightarg = ' || right_type,
        (SELECT format('commutator = OPERATOR(%s.%s)', oprnamespace::regnamespace, oprname) FROM pg_operator WHERE oid = o.oprcom),
        (SELECT format('negator = OPERATOR(%s.%s)', oprnamespace::regnamespace, oprname) FROM pg_operator WHERE oid = o.oprnegate),
        'restrict = ' || nullif(oprrest::text, '-'),
        'join = ' || nullif(oprjoin::text, '-'),
        CASE WHEN oprcanhash THEN 'hashes' END,
        CASE WHEN oprcanmerge THEN 'merges' END)) AS definition
FROM pg_operator o,
    LATERAL (SELECT nullif(oprleft, 0::oid)::regtype::text, nullif(oprright, 0::oid)::regtype::text) AS operands (left_type, right_type)
WHERE oid >= 16384::oid AND oprcode::oid <> 0::oid
