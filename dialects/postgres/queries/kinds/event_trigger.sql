SELECT evtname AS name, tableoid AS class, oid AS id, evtowner AS owner,
    concat(format('CREATE EVENT TRIGGER %I ON %I', evtname, evtevent),
        (SELECT E'\n    WHEN TAG IN (' || string_agg(quote_literal(tag), ', ') || ')' FROM unnest(evttags) AS tag),
        E'\n    EXECUTE FUNCTION ', evtfoid::regprocedure,
        E';\n\nALTER EVENT TRIGGER ' || quote_ident(evtname) ||
            CASE evtenabled WHEN 'D' THEN ' DISABLE' WHEN 'A' THEN ' ENABLE ALWAYS' WHEN 'R' THEN ' ENABLE REPLICA' END) AS definition
FROM pg_event_trigger
