SELECT cfgnamespace AS namespace, cfgname AS name, c.tableoid AS class, oid AS id, cfgowner AS owner,
    concat('CREATE TEXT SEARCH CONFIGURATION ', identity,
        (SELECT format(' (parser = %s.%I)', prsnamespace::regnamespace, prsname) FROM pg_ts_parser WHERE oid = cfgparser),
        (SELECT string_agg(format(E';\n\nALTER TEXT SEARCH CONFIGURATION %s ADD MAPPING FOR %s WITH %s', identity, tokens, dictionaries), '' ORDER BY first)
            FROM (
                SELECT dictionaries, min(tokid) AS first, string_agg(quote_ident(alias), ', ' ORDER BY tokid) AS tokens
                FROM ts_token_type(cfgparser),
                    LATERAL (
                        SELECT string_agg(mapdict::regdictionary::text, ', ' ORDER BY mapseqno) AS dictionaries
                        FROM pg_ts_config_map WHERE mapcfg = c.oid AND maptokentype = tokid
                    ) mapped
                WHERE dictionaries IS NOT NULL
                GROUP BY dictionaries
            ) mappings)) AS definition
FROM pg_ts_config c, format('%s.%I', cfgnamespace::regnamespace, cfgname) AS identity
WHERE oid >= 16384::oid
