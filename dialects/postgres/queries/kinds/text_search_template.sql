SELECT tmplnamespace AS namespace, tmplname AS name, tableoid AS class, oid AS id,
    format('CREATE TEXT SEARCH TEMPLATE %s.%I (lexize = %s%s)', tmplnamespace::regnamespace, tmplname,
        tmpllexize, ', init = ' || nullif(tmplinit::text, '-')) AS definition
FROM pg_ts_template WHERE oid >= 16384::oid
