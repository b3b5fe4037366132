-- As find_relations.sql, with every overload, followed by the result type and
-- the definition of an aggregate, which the server cannot print itself.
SELECT wanted.schema, CASE p.prokind WHEN 'p' THEN 'P' ELSE 'F' END, p.proname, oidvectortypes(p.proargtypes), p.oid,
    pg_get_userbyid(p.proowner), p.proacl,
    CASE p.prokind WHEN 'a' THEN ARRAY['category', 'aggregate', 'ordered arguments', (
        SELECT pg_get_function_identity_arguments(p.oid) FROM pg_aggregate WHERE aggfnoid = p.oid::regproc AND aggkind <> 'n')] END,
    pg_get_function_result(p.oid),
    (SELECT format(E'CREATE AGGREGATE %I.%I(%s) (\n    %s\n)', wanted.schema, p.proname,
        coalesce(nullif(pg_get_function_arguments(p.oid), ''), '*'),
        concat_ws(E',\n    ',
            'sfunc = ' || aggtransfn::text,
            'stype = ' || format_type(aggtranstype, NULL),
            'sspace = ' || nullif(aggtransspace, 0)::text,
            'initcond = ' || quote_literal(agginitval),
            'finalfunc = ' || nullif(aggfinalfn::text, '-'),
            CASE WHEN aggfinalextra THEN 'finalfunc_extra' END,
            CASE WHEN aggfinalmodify <> usual THEN 'finalfunc_modify = ' || (modes ->> aggfinalmodify::text) END,
            'combinefunc = ' || nullif(aggcombinefn::text, '-'),
            'serialfunc = ' || nullif(aggserialfn::text, '-'),
            'deserialfunc = ' || nullif(aggdeserialfn::text, '-'),
            'msfunc = ' || nullif(aggmtransfn::text, '-'),
            'minvfunc = ' || nullif(aggminvtransfn::text, '-'),
            'mstype = ' || format_type(nullif(aggmtranstype, 0::oid), NULL),
            'msspace = ' || nullif(aggmtransspace, 0)::text,
            'minitcond = ' || quote_literal(aggminitval),
            'mfinalfunc = ' || nullif(aggmfinalfn::text, '-'),
            CASE WHEN aggmfinalextra THEN 'mfinalfunc_extra' END,
            CASE WHEN aggmfinalmodify <> usual THEN 'mfinalfunc_modify = ' || (modes ->> aggmfinalmodify::text) END,
            (SELECT format('sortop = OPERATOR(%s.%s)', oprnamespace::regnamespace, oprname) FROM pg_operator WHERE oid = aggsortop),
            CASE p.proparallel WHEN 's' THEN 'parallel = safe' WHEN 'r' THEN 'parallel = restricted' END,
            CASE aggkind WHEN 'h' THEN 'hypothetical' END))
    FROM pg_aggregate,
        LATERAL (SELECT CASE aggkind WHEN 'n' THEN 'r' ELSE 'w' END::"char", '{"r": "read_only", "s": "shareable", "w": "read_write"}'::jsonb) AS modify (usual, modes)
    WHERE aggfnoid = p.oid::regproc)
FROM (SELECT DISTINCT * FROM unnest($1::name[], $2::name[])) AS wanted (schema, name),
    LATERAL (
        SELECT oid, proname, prokind, proargtypes, proparallel, proowner, proacl FROM pg_proc
        WHERE proname = wanted.name AND pronamespace = (SELECT oid FROM pg_namespace WHERE nspname = wanted.schema)
        OFFSET 0
    ) p
