SELECT amname AS name, tableoid AS class, oid AS id,
    format('CREATE ACCESS METHOD %I TYPE %s HANDLER %s', amname, CASE amtype WHEN 'i' THEN 'INDEX' ELSE 'TABLE' END, amhandler) AS definition
FROM pg_am WHERE oid >= 16384::oid
