SELECT name, t.tableoid AS class, oid AS id,
    format('CREATE TRANSFORM FOR %s (%s)', name, concat_ws(', ',
        'FROM SQL WITH FUNCTION ' || nullif(trffromsql::oid, 0::oid)::regprocedure::text,
        'TO SQL WITH FUNCTION ' || nullif(trftosql::oid, 0::oid)::regprocedure::text)) AS definition
FROM pg_transform t, format('%s LANGUAGE %I', trftype::regtype, (SELECT lanname FROM pg_language WHERE oid = trflang)) AS name
