SELECT connamespace AS namespace, conname AS name, tableoid AS class, oid AS id, conowner AS owner,
    format('CREATE %sCONVERSION %s.%I FOR %L TO %L FROM %s', CASE WHEN condefault THEN 'DEFAULT ' END, connamespace::regnamespace, conname,
        pg_encoding_to_char(conforencoding), pg_encoding_to_char(contoencoding), conproc) AS definition
FROM pg_conversion WHERE oid >= 16384::oid
