SELECT prsnamespace AS namespace, prsname AS name, tableoid AS class, oid AS id,
    format('CREATE TEXT SEARCH PARSER %s.%I (start = %s, gettoken = %s, end = %s, lextypes = %s%s)', prsnamespace::regnamespace, prsname,
        prsstart, prstoken, prsend, prslextype, ', headline = ' || nullif(prsheadline::text, '-')) AS definition
FROM pg_ts_parser WHERE oid >= 16384::oid
