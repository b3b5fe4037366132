-- The connection string is never read. A column that this version of the server lacks is taken from "older".
SELECT subname AS name, 'pg_subscription'::regclass::oid AS class, oid AS id, subowner AS owner,
    format('CREATE SUBSCRIPTION %I CONNECTION '''' PUBLICATION %s WITH (%s)', subname,
        (SELECT string_agg(quote_ident(publication), ', ') FROM unnest(subpublications) AS publication),
        concat_ws(', ', 'connect = false',
            'slot_name = ' || coalesce(quote_literal(subslotname), 'NONE'),
            CASE WHEN s.subbinary THEN 'binary = true' END,
            'streaming = ' || CASE left(s.substream::text, 1) WHEN 't' THEN 'on' WHEN 'p' THEN 'parallel' WHEN 'f' THEN 'off' END,
            CASE WHEN s.subtwophasestate <> 'd' THEN 'two_phase = on' END,
            CASE WHEN s.subdisableonerr THEN 'disable_on_error = true' END,
            CASE WHEN NOT s.subpasswordrequired THEN 'password_required = false' END,
            CASE WHEN s.subrunasowner THEN 'run_as_owner = true' END,
            CASE WHEN s.subfailover THEN 'failover = true' END,
            'synchronous_commit = ' || quote_literal(nullif(subsynccommit, 'off')),
            'origin = ' || quote_literal(nullif(s.suborigin, 'any')))) AS definition
FROM (
        SELECT false AS subbinary, NULL AS substream, 'd' AS subtwophasestate, false AS subdisableonerr,
            true AS subpasswordrequired, false AS subrunasowner, false AS subfailover, NULL AS suborigin
    ) older,
    LATERAL (
        SELECT oid, subsynccommit, subname, subowner, subpublications, subslotname,
            subbinary, substream, subtwophasestate, subdisableonerr, subpasswordrequired, subrunasowner, subfailover, suborigin
        FROM pg_subscription WHERE subdbid = ({{database_oid}})
    ) s
