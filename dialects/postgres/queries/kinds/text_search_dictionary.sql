SELECT dictnamespace AS namespace, dictname AS name, tableoid AS class, oid AS id, dictowner AS owner,
    format('CREATE TEXT SEARCH DICTIONARY %s.%I (template = %s%s)', dictnamespace::regnamespace, dictname,
        (SELECT format('%s.%I', tmplnamespace::regnamespace, tmplname) FROM pg_ts_template WHERE oid = dicttemplate),
        ', ' || dictinitoption) AS definition
FROM pg_ts_dict WHERE oid >= 16384::oid
